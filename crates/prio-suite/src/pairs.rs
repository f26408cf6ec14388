//! Two tests that pass in only one order.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::{Listing, RankedTest};

/// Two tests, in the order that works.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pair {
    /// The id of the test that has to run first.
    pub first: String,
    /// The id of the other.
    pub second: String,
    /// What goes wrong in the other order.
    pub reason: PairReason,
}

/// Why the order of a [`Pair`] matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PairReason {
    /// The second leaves something behind that fails the first.
    SecondBreaksFirst,
    /// The second fails without something that the first leaves behind.
    SecondNeedsFirst,
}

/// The pairs of which both tests are listed, by their positions.
pub(crate) struct ListedPairs(Vec<(usize, usize, PairReason)>);

impl ListedPairs {
    pub(crate) fn new(pairs: &[Pair], listing: &Listing) -> Self {
        if pairs.is_empty() {
            return Self(Vec::new());
        }
        let mut positions = HashMap::new();
        for (at, test) in listing.tests.iter().enumerate() {
            positions.extend(test.former.iter().chain([&test.id.text]).map(|id| (id, at)));
        }
        let listed = |pair: &Pair| {
            Some((*positions.get(&pair.first)?, *positions.get(&pair.second)?, pair.reason))
        };
        Self(pairs.iter().filter_map(listed).collect())
    }

    /// Each test that another needs, and that other.
    pub(crate) fn needs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.with(PairReason::SecondNeedsFirst)
    }

    fn with(&self, reason: PairReason) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().filter(move |pair| pair.2 == reason).map(|pair| (pair.0, pair.1))
    }

    /// What one test breaks, others mostly break too. So a test that can be broken goes before all
    /// that are not urgent.
    pub(crate) fn advance_victims(&self, ranked: &mut [RankedTest]) {
        let victims: HashSet<usize> =
            self.with(PairReason::SecondBreaksFirst).map(|it| it.0).collect();
        if victims.is_empty() {
            return;
        }
        let urgent = ranked.iter().take_while(|it| it.urgent).count();
        ranked[urgent..].sort_by_key(|it| !victims.contains(&it.test));
        ranked.iter_mut().for_each(|it| it.urgent |= victims.contains(&it.test));
    }

    /// Moves each pair's first test to just before its second, where it comes later.
    pub(crate) fn enforce(&self, batches: &mut Vec<Vec<usize>>) {
        // A move can upset another pair. Pairs that form a circle never settle.
        for _ in 0..self.0.len() {
            let mut has_moved = false;
            for &(first, second, _) in &self.0 {
                let Some((from, to)) = find(batches, first).zip(find(batches, second)) else {
                    continue;
                };
                if from > to {
                    batches[from.0].remove(from.1);
                    batches[to.0].insert(to.1, first);
                    has_moved = true;
                }
            }
            if !has_moved {
                break;
            }
        }
        batches.retain(|batch| !batch.is_empty());
    }
}

/// The batch that has `test`, and its place in that.
fn find(batches: &[Vec<usize>], test: usize) -> Option<(usize, usize)> {
    let place = |batch: &Vec<usize>| batch.iter().position(|&it| it == test);
    batches.iter().enumerate().find_map(|(number, batch)| Some((number, place(batch)?)))
}
