//! Turns the best order into one that is also cheap to run.
//!
//! A plan ranks tests one by one. Followed blindly, it would set a module's fixtures up again at
//! each return to it, and leave the longest tests for when the other workers have nothing to do.

mod fragile;
mod gathering;
#[cfg(test)]
mod tests;
mod workers;

use std::collections::HashMap;

use self::fragile::guard_fragile;
use self::gathering::gather;
use self::workers::share_out;
use crate::{GroupedListing, Pin, Schedule};

/// A set-up below this many seconds costs no more than any change of file.
const CHEAP_SETUP: f64 = 0.002;

/// A test that the plan keeps.
#[derive(Debug, Clone, Copy)]
pub struct RankedTest {
    /// Its position in the listing.
    pub test: usize,
    /// What it is expected to take, in seconds.
    pub cost: f64,
    /// It failed last time, or is new or edited.
    pub urgent: bool,
    /// Traces show that an edit reaches it.
    pub is_reached: bool,
}

/// Tests that run in a row on one worker.
#[derive(Debug, Default)]
struct Block {
    tests: Vec<usize>,
    cost: f64,
    urgent: bool,
    is_reached: bool,
    is_fragile: bool,
    /// The set-ups of its first test that are slow, or not yet timed. Widest first.
    setups: Vec<String>,
}

impl Block {
    fn append(&mut self, other: Block) {
        self.tests.extend(other.tests);
        self.cost += other.cost;
        self.urgent |= other.urgent;
        self.is_reached |= other.is_reached;
        self.is_fragile |= other.is_fragile;
    }
}

impl GroupedListing<'_> {
    /// The schedule for `ranked`, which is best first.
    pub fn arrange(&self, ranked: &[RankedTest]) -> Schedule {
        let listing = self.listing;
        let pinned = |pin| {
            let mut tests: Vec<usize> = ranked.iter().map(|ranked| ranked.test).collect();
            tests.retain(|&test| listing.tests[test].pin == pin);
            tests.sort_unstable();
            tests
        };
        let (first, last) = (pinned(Pin::First), pinned(Pin::Last));
        let mut free = ranked.to_vec();
        free.retain(|ranked| listing.tests[ranked.test].pin == Pin::Anywhere);
        self.pairs.advance_victims(&mut free);

        let mut blocks = gather(self.blocks(&free), listing, self.setup_costs);
        if !self.fragile_files.is_empty() {
            blocks = guard_fragile(blocks, &listing.own_places());
        }
        if listing.workers > 1 {
            blocks = share_out(blocks, listing.workers as f64);
        }
        let middle = blocks.into_iter().map(|block| block.tests);
        let mut batches = [first].into_iter().chain(middle).chain([last]).collect();
        self.pairs.enforce(&mut batches);
        Schedule { batches }
    }

    /// One block for each unit, at the place of its best test.
    fn blocks(&self, ranked: &[RankedTest]) -> Vec<Block> {
        let is_slow = |setup: &&String| {
            self.setup_costs.get(*setup).is_none_or(|&seconds| seconds >= CHEAP_SETUP)
        };
        let mut blocks: Vec<Block> = Vec::new();
        let mut places = HashMap::new();
        for &RankedTest { test, cost, urgent, is_reached } in ranked {
            let listed = &self.listing.tests[test];
            let setups = listed.setups.iter().filter(is_slow).cloned().collect();
            let is_fragile = self.fragile_files.contains(listed.file_or_package());
            let block = Block { tests: vec![test], cost, urgent, is_reached, is_fragile, setups };
            let place = *places.entry(self.units.of(test)).or_insert(blocks.len());
            match blocks.get_mut(place) {
                Some(begun) => begun.append(block),
                None => blocks.push(block),
            }
        }
        blocks.iter_mut().for_each(|block| block.tests.sort_unstable());
        blocks
    }
}
