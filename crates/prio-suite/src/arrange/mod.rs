//! Turns the best order into one that is also cheap to run.
//!
//! A plan ranks tests one by one. Followed blindly, it would set a module's fixtures up again at
//! each return to it, and leave the longest tests for when the other workers have nothing to do.

mod block;
mod fragile;
mod gathering;
#[cfg(test)]
mod tests;
mod workers;

use std::collections::{HashMap, HashSet};

use self::block::Block;
use self::fragile::guard_fragile;
use self::gathering::gather;
use self::workers::share_out;
use crate::grouped::GroupedListing;
use crate::listing::Pin;
use crate::schedule::Schedule;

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

impl GroupedListing<'_> {
    /// The schedule for `ranking`, which is best first.
    pub fn arrange(&self, ranking: &[RankedTest]) -> Schedule {
        let mut first = Vec::new();
        let mut free = Vec::new();
        let mut last = Vec::new();
        for &ranked in ranking {
            match self.listing.tests[ranked.test].pin {
                Pin::First => first.push(ranked.test),
                Pin::Anywhere => free.push(ranked),
                Pin::Last => last.push(ranked.test),
            }
        }
        // Tests that are pinned keep their listed order.
        first.sort_unstable();
        last.sort_unstable();
        advance_victims(&mut free, &self.pairs.victims());

        let mut blocks = gather(self.blocks(&free), self.listing, self.setup_costs);
        if !self.fragile_files.is_empty() {
            blocks = guard_fragile(blocks, &self.listing.own_places());
        }
        if self.listing.workers > 1 {
            blocks = share_out(blocks, self.listing.workers);
        }

        let mut batches = vec![first];
        batches.extend(blocks.into_iter().map(|block| block.tests));
        batches.push(last);
        self.pairs.enforce(&mut batches);
        batches.retain(|batch| !batch.is_empty());
        Schedule { batches }
    }

    /// One block for each unit, at the place of its best test.
    fn blocks(&self, ranking: &[RankedTest]) -> Vec<Block> {
        let mut blocks: Vec<Block> = Vec::new();
        let mut place_of_unit = HashMap::new();
        for &ranked in ranking {
            let place = *place_of_unit.entry(self.units.of(ranked.test)).or_insert(blocks.len());
            match blocks.get_mut(place) {
                Some(begun) => begun.append(self.block_of(ranked)),
                None => blocks.push(self.block_of(ranked)),
            }
        }
        for block in &mut blocks {
            block.tests.sort_unstable();
        }
        blocks
    }

    fn block_of(&self, ranked: RankedTest) -> Block {
        let listed = &self.listing.tests[ranked.test];
        Block {
            tests: vec![ranked.test],
            cost: ranked.cost,
            urgent: ranked.urgent,
            is_reached: ranked.is_reached,
            is_fragile: self.fragile_files.contains(listed.file_or_package()),
            setups: listed.setups.iter().filter(|setup| self.may_be_slow(setup)).cloned().collect(),
        }
    }

    fn may_be_slow(&self, setup: &str) -> bool {
        self.setup_costs.get(setup).is_none_or(|&seconds| seconds >= CHEAP_SETUP)
    }
}

/// What one test breaks, others mostly break too. So a test that can be broken goes before all that
/// are not urgent.
fn advance_victims(ranking: &mut [RankedTest], victims: &HashSet<usize>) {
    if victims.is_empty() {
        return;
    }
    let urgent_count = ranking.iter().take_while(|ranked| ranked.urgent).count();
    ranking[urgent_count..].sort_by_key(|ranked| !victims.contains(&ranked.test));
    for ranked in ranking {
        ranked.urgent |= victims.contains(&ranked.test);
    }
}
