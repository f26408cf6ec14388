//! Keeps the tests of a slow set-up together, as far as that delays no likely failure.

use std::collections::{HashMap, VecDeque};

use super::block::{Block, total_cost, urgent_count};
use crate::grouped::SetupCosts;
use crate::listing::Listing;

/// The share of the run's time that may go to setting fixtures up again.
const SETUP_ALLOWANCE: f64 = 0.02;
/// So many tests go exactly as ranked. From there on, a test brings along those of its file that
/// rank within twice its place, which keeps the runner's line-per-file output short.
const EXACT_HEAD: usize = 64;

/// Walks the ranking, and lets each unit bring along later ones that share its set-up or its file.
pub(super) fn gather(units: Vec<Block>, listing: &Listing, costs: &SetupCosts) -> Vec<Block> {
    Gathering::new(units, listing, costs).run()
}

struct Gathering<'a> {
    /// By rank. A unit is taken out when it is placed.
    units: Vec<Option<Block>>,
    ranks_of_setup: HashMap<String, VecDeque<usize>>,
    ranks_of_file: HashMap<Option<&'a str>, VecDeque<usize>>,
    listing: &'a Listing,
    setup_costs: &'a SetupCosts,
    /// The seconds that are left for setting fixtures up again.
    allowance: f64,
    /// How many units at the head of the ranking are urgent.
    urgent_count: usize,
    placed: Vec<Block>,
}

impl<'a> Gathering<'a> {
    fn new(units: Vec<Block>, listing: &'a Listing, setup_costs: &'a SetupCosts) -> Self {
        let mut ranks_of_setup = HashMap::<_, VecDeque<_>>::new();
        let mut ranks_of_file = HashMap::<_, VecDeque<_>>::new();
        for (rank, unit) in units.iter().enumerate() {
            ranks_of_file.entry(file_of(unit, listing)).or_default().push_back(rank);
            for setup in &unit.setups {
                ranks_of_setup.entry(setup.clone()).or_default().push_back(rank);
            }
        }
        Self {
            allowance: SETUP_ALLOWANCE * total_cost(&units),
            urgent_count: urgent_count(&units),
            units: units.into_iter().map(Some).collect(),
            placed: Vec::new(),
            ranks_of_setup,
            ranks_of_file,
            listing,
            setup_costs,
        }
    }

    fn run(mut self) -> Vec<Block> {
        for rank in 0..self.units.len() {
            let Some(unit) = &self.units[rank] else { continue };
            let file = file_of(unit, self.listing);
            // Only runners that share fixtures within a process gain from a file's tests in a row.
            let brings_its_file = rank >= EXACT_HEAD && self.listing.shares_processes;
            let horizon = if brings_its_file { 2 * rank } else { rank + 1 };
            let horizon = self.within_tier(rank, horizon);
            let of_file = self.ranks_of_file.entry(file).or_default();
            for neighbour in take_below(of_file, horizon) {
                self.place(neighbour, 0, self.units.len());
            }
        }
        self.placed
    }

    /// Urgent units never wait for others, whatever that costs.
    fn within_tier(&self, rank: usize, horizon: usize) -> usize {
        if rank < self.urgent_count { horizon.min(self.urgent_count) } else { horizon }
    }

    /// Places the unit at `rank`, whose first `depth` set-ups are up, and those that it brings from
    /// the ranks below `limit`.
    fn place(&mut self, rank: usize, depth: usize, limit: usize) {
        let Some(unit) = &self.units[rank] else { return };
        let Some(setup) = unit.setups.get(depth).cloned() else {
            self.placed.extend(self.units[rank].take());
            return;
        };
        // If the set-up can be paid for again, only its near users come along. Else all do.
        let seconds = self.setup_costs.get(&setup).copied().unwrap_or(f64::INFINITY);
        let can_return = rank >= self.urgent_count && seconds <= self.allowance;
        let horizon = if can_return { 2 * rank + 1 } else { limit };
        let horizon = self.within_tier(rank, horizon).min(limit);

        let users = self.ranks_of_setup.entry(setup).or_default();
        let brought = take_below(users, horizon);
        if can_return && !users.is_empty() {
            self.allowance -= seconds;
        }
        self.place(rank, depth + 1, horizon);
        for user in brought {
            self.place(user, depth + 1, horizon);
        }
    }
}

fn file_of<'a>(unit: &Block, listing: &'a Listing) -> Option<&'a str> {
    listing.tests[unit.tests[0]].id.file.as_deref()
}

fn take_below(ranks: &mut VecDeque<usize>, horizon: usize) -> Vec<usize> {
    let count = ranks.partition_point(|&rank| rank < horizon);
    ranks.drain(..count).collect()
}
