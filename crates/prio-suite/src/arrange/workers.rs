//! Lets the workers of a parallel run finish together.

use std::collections::VecDeque;

use super::Block;

/// Work of at least this many seconds, and this share of a worker's time, is long.
const LONG: (f64, f64) = (0.05, 0.02);

/// Cuts the order into batches for `workers`, such that they finish at about the same time.
pub(super) fn share_out(units: Vec<Block>, workers: f64) -> Vec<Block> {
    let each = units.iter().map(|unit| unit.cost).sum::<f64>() / workers;
    let long = LONG.0.max(LONG.1 * each);

    // A set-up's tests stay with one worker, unless they are a large part of its time.
    let blocks = merge(units, |block, next| {
        let shared = !next.setups.is_empty() && block.setups.first() == next.setups.first();
        shared && block.urgent == next.urgent && block.cost + next.cost <= each / 2.0
    });
    let mut blocks = long_ones_in_time(blocks, each, workers, long);

    // Each worker holds one test in reserve. Behind a long test, that should be a trivial one.
    let is_long = |block: &Block| block.cost >= long;
    let is_trivial = |block: &Block| !is_long(block) && !block.urgent && block.setups.is_empty();
    let mut spares: VecDeque<usize> =
        (0..blocks.len()).filter(|&at| is_trivial(&blocks[at])).collect();
    for at in 0..blocks.len() {
        if is_long(&blocks[at])
            && let Some(spare) = spares.pop_back().filter(|&spare| spare > at)
        {
            let spare = std::mem::take(&mut blocks[spare]);
            blocks[at].append(spare);
        }
    }

    // Short tests go one by one at first, and later in batches, which saves round trips.
    let mut elapsed = 0.0;
    merge(blocks, |batch, next| {
        elapsed += next.cost;
        batch.cost + next.cost <= long.min(elapsed / workers / 8.0)
    })
}

/// Starts each long block while at least twice its time is left for every worker.
fn long_ones_in_time(blocks: Vec<Block>, each: f64, workers: f64, long: f64) -> Vec<Block> {
    let mut longest: Vec<usize> = (0..blocks.len()).filter(|&at| blocks[at].cost >= long).collect();
    longest.sort_by(|&a, &b| blocks[b].cost.total_cmp(&blocks[a].cost));
    let mut longest = longest.into_iter().peekable();
    let mut waiting: Vec<Option<Block>> = blocks.into_iter().map(Some).collect();
    let (mut placed, mut left) = (Vec::new(), each);
    let urgent = waiting.iter().flatten().take_while(|block| block.urgent).count();
    for at in 0..waiting.len() {
        // When every test is urgent, none is.
        while (at >= urgent || urgent == waiting.len())
            && let Some(due) = longest
                .next_if(|&due| waiting[due].as_ref().is_none_or(|block| 2.0 * block.cost >= left))
        {
            left -= waiting[due].as_ref().map_or(0.0, |block| block.cost / workers);
            placed.extend(waiting[due].take());
        }
        left -= waiting[at].as_ref().map_or(0.0, |block| block.cost / workers);
        placed.extend(waiting[at].take());
    }
    placed
}

fn merge(blocks: Vec<Block>, mut joins: impl FnMut(&Block, &Block) -> bool) -> Vec<Block> {
    let mut merged: Vec<Block> = Vec::new();
    for block in blocks.into_iter().filter(|block| !block.tests.is_empty()) {
        match merged.last_mut() {
            Some(last) if joins(last, &block) => last.append(block),
            _ => merged.push(block),
        }
    }
    merged
}
