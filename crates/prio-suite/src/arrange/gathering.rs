//! Keeps the tests of a slow set-up together, as far as that delays no likely failure.

use std::collections::{HashMap, VecDeque};

use super::Block;
use crate::{Listing, SetupCosts};

/// The share of the run's time that may go to setting fixtures up again.
const SETUP_ALLOWANCE: f64 = 0.02;
/// So many tests go exactly as ranked. From there on, a test brings along those of its file that
/// rank within twice its place, which keeps the runner's line-per-file output short.
const EXACT_HEAD: usize = 64;

/// Walks the ranking, and lets each unit bring along later ones that share its set-up or its file.
pub(super) fn gather(units: Vec<Block>, listing: &Listing, setups: &SetupCosts) -> Vec<Block> {
    Gathering::new(units, listing, setups).run()
}

struct Gathering<'a> {
    /// By rank. A unit is taken out when it is placed.
    units: Vec<Option<Block>>,
    /// The ranks of each set-up's units, and of each file's.
    users: HashMap<String, VecDeque<usize>>,
    files: HashMap<Option<&'a str>, VecDeque<usize>>,
    listing: &'a Listing,
    setups: &'a SetupCosts,
    allowance: f64,
    /// How many units at the head of the ranking are urgent.
    urgent: usize,
    placed: Vec<Block>,
}

impl<'a> Gathering<'a> {
    fn new(units: Vec<Block>, listing: &'a Listing, setups: &'a SetupCosts) -> Self {
        let mut users = HashMap::<_, VecDeque<_>>::new();
        let mut files = HashMap::<_, VecDeque<_>>::new();
        for (rank, unit) in units.iter().enumerate() {
            files
                .entry(listing.tests[unit.tests[0]].id.file.as_deref())
                .or_default()
                .push_back(rank);
            for setup in &unit.setups {
                users.entry(setup.clone()).or_default().push_back(rank);
            }
        }
        Self {
            allowance: SETUP_ALLOWANCE * units.iter().map(|unit| unit.cost).sum::<f64>(),
            urgent: units.iter().take_while(|unit| unit.urgent).count(),
            units: units.into_iter().map(Some).collect(),
            placed: Vec::new(),
            users,
            files,
            listing,
            setups,
        }
    }

    fn run(mut self) -> Vec<Block> {
        for rank in 0..self.units.len() {
            let Some(unit) = &self.units[rank] else { continue };
            let listed = &self.listing.tests[unit.tests[0]];
            // Only runners that share fixtures within a process gain from a file's tests in a row.
            let brings_its_file = rank >= EXACT_HEAD && self.listing.shares_processes;
            let horizon = self.within_tier(rank, if brings_its_file { 2 * rank } else { rank + 1 });
            let file = self.files.get_mut(&listed.id.file.as_deref());
            for neighbour in file.map(|ranks| take_below(ranks, horizon)).unwrap_or_default() {
                self.place(neighbour, 0, self.units.len());
            }
        }
        self.placed
    }

    /// Urgent units never wait for others, whatever that costs.
    fn within_tier(&self, rank: usize, horizon: usize) -> usize {
        if rank < self.urgent { horizon.min(self.urgent) } else { horizon }
    }

    /// Places the unit at `rank`, whose first `depth` set-ups are up, and those that it brings.
    fn place(&mut self, rank: usize, depth: usize, limit: usize) {
        let Some(unit) = &self.units[rank] else { return };
        let Some(setup) = unit.setups.get(depth).cloned() else {
            self.placed.extend(self.units[rank].take());
            return;
        };
        let again = self.setups.get(&setup).copied().unwrap_or(f64::INFINITY);
        let can_return = rank >= self.urgent && again <= self.allowance;
        let horizon = self.within_tier(rank, if can_return { 2 * rank + 1 } else { limit });
        let users = self.users.entry(setup).or_default();
        let brought = take_below(users, horizon.min(limit));
        if can_return && !users.is_empty() {
            self.allowance -= again;
        }
        for user in [rank].into_iter().chain(brought) {
            self.place(user, depth + 1, horizon.min(limit));
        }
    }
}

fn take_below(ranks: &mut VecDeque<usize>, horizon: usize) -> Vec<usize> {
    ranks.drain(..ranks.partition_point(|&rank| rank < horizon)).collect()
}
