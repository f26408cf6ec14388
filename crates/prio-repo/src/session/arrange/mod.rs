//! Turns the best order into one that is also cheap to run.
//!
//! A plan ranks tests one by one. Followed blindly, it would set a module's fixtures up again at
//! each return to it, and leave the longest tests for when the other workers have nothing to do.

mod gathering;
#[cfg(test)]
mod tests;
mod workers;

use std::collections::{BTreeMap, HashMap};

use prio_runners::{Listing, Place, Schedule};

use self::gathering::gather;
use self::workers::share_out;

/// A set-up below this many seconds costs no more than any change of file.
const CHEAP_SETUP: f64 = 0.002;

/// A test that the plan keeps.
#[derive(Debug, Clone, Copy)]
pub(super) struct Ranked {
    /// Its position in the listing.
    pub(super) test: usize,
    pub(super) cost: f64,
    /// It failed last time, or is new or edited.
    pub(super) urgent: bool,
}

/// Tests that run in a row on one worker.
#[derive(Debug, Default)]
struct Block {
    tests: Vec<usize>,
    cost: f64,
    urgent: bool,
    /// The set-ups of its first test that are dear, or not yet timed. Widest first.
    setups: Vec<String>,
}

impl Block {
    fn append(&mut self, other: Block) {
        self.tests.extend(other.tests);
        self.cost += other.cost;
        self.urgent |= other.urgent;
    }
}

/// The schedule for `ranked`, given the seconds that set-ups have taken before.
pub(super) fn arrange(
    ranked: &[Ranked],
    listing: &Listing,
    setups: &BTreeMap<String, f64>,
) -> Schedule {
    let pinned = |place| {
        let mut tests: Vec<usize> = ranked.iter().map(|ranked| ranked.test).collect();
        tests.retain(|&test| listing.tests[test].place == place);
        tests.sort_unstable();
        tests
    };
    let (first, last) = (pinned(Place::First), pinned(Place::Last));
    let mut free = ranked.to_vec();
    free.retain(|ranked| listing.tests[ranked.test].place == Place::Anywhere);

    let units = units(&free, listing, setups);
    let mut blocks = gather(units, listing, setups);
    if listing.workers > 1 {
        blocks = share_out(blocks, listing.workers as f64);
    }
    let middle = blocks.into_iter().map(|block| block.tests);
    let batches = [first].into_iter().chain(middle).chain([last]);
    Schedule { batches: batches.filter(|batch| !batch.is_empty()).collect() }
}

/// One block for each unit, at the place of its best test.
fn units(ranked: &[Ranked], listing: &Listing, setups: &BTreeMap<String, f64>) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut places = HashMap::new();
    for &Ranked { test, cost, urgent } in ranked {
        let listed = &listing.tests[test];
        let mut dear = listed.setups.clone();
        dear.retain(|setup| setups.get(setup).is_none_or(|&seconds| seconds >= CHEAP_SETUP));
        let block = Block { tests: vec![test], cost, urgent, setups: dear };
        let next = blocks.len();
        match listed.unit.as_ref().map_or(next, |unit| *places.entry(unit).or_insert(next)) {
            at if at < next => blocks[at].append(block),
            _ => blocks.push(block),
        }
    }
    blocks.iter_mut().for_each(|block| block.tests.sort_unstable());
    blocks
}
