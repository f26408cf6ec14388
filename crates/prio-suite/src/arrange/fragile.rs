//! Lets no test overtake a file that prio's order has broken.
//!
//! Which test broke it is not known, only that it is one which the runner puts later.

use std::collections::VecDeque;

use super::block::Block;

/// `blocks`, with each fragile one before all that the runner puts after it. `places` has each
/// test's place in the runner's own order.
pub(super) fn guard_fragile(mut blocks: Vec<Block>, places: &[usize]) -> Vec<Block> {
    let mut barriers = Vec::new();
    for block in blocks.iter().filter(|block| block.is_fragile) {
        barriers.push(first_place(block, places));
    }
    barriers.sort_unstable();

    // Nor does a fragile file overtake a test that the change reaches. If that test now breaks it,
    // the plain command is red, and this run must be too.
    if let Some(last_reached) = blocks.iter().rposition(|block| block.is_reached) {
        blocks[..=last_reached].sort_by_key(|block| {
            let place = first_place(block, places);
            let barriers_before = barriers.partition_point(|&barrier| barrier < place);
            (barriers_before, block.is_fragile)
        });
    }

    let mut turns = Vec::new();
    let mut waiting = Vec::new();
    for block in blocks {
        let place = first_place(&block, places);
        if block.is_fragile {
            turns.push(Turn { place, block: None });
            waiting.push(block);
        } else {
            turns.push(Turn { place, block: Some(block) });
        }
    }
    waiting.sort_by_key(|block| first_place(block, places));
    let mut waiting = VecDeque::from(waiting);

    let mut guarded = Vec::new();
    for turn in turns {
        let due = waiting.partition_point(|fragile| first_place(fragile, places) <= turn.place);
        guarded.extend(waiting.drain(..due));
        guarded.extend(turn.block);
    }
    guarded
}

/// A block's turn in the ranking, which first lets all fragile ones up to its own place run.
struct Turn {
    place: usize,
    /// `None` for a fragile block, which waits with the others of its kind.
    block: Option<Block>,
}

fn first_place(block: &Block, places: &[usize]) -> usize {
    block.tests.iter().map(|&test| places[test]).min().unwrap_or(0)
}
