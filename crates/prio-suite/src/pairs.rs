//! Two tests that pass in only one order.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::listing::Listing;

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

/// A [`Pair`] by its tests' positions in a listing.
pub(crate) struct ListedPair {
    pub(crate) first: usize,
    pub(crate) second: usize,
    reason: PairReason,
}

/// The pairs of which both tests are listed.
pub(crate) struct ListedPairs(Vec<ListedPair>);

impl ListedPairs {
    pub(crate) fn new(pairs: &[Pair], listing: &Listing) -> Self {
        // Most suites have none, and need no index of their ids.
        if pairs.is_empty() {
            return Self(Vec::new());
        }
        let mut positions = HashMap::new();
        for (position, test) in listing.tests.iter().enumerate() {
            if let Some(former) = &test.former {
                positions.insert(former, position);
            }
            positions.insert(&test.id.text, position);
        }
        let mut listed = Vec::new();
        for pair in pairs {
            let Some(&first) = positions.get(&pair.first) else { continue };
            let Some(&second) = positions.get(&pair.second) else { continue };
            listed.push(ListedPair { first, second, reason: pair.reason });
        }
        Self(listed)
    }

    pub(crate) fn with_reason(&self, reason: PairReason) -> impl Iterator<Item = &ListedPair> {
        self.0.iter().filter(move |pair| pair.reason == reason)
    }

    /// The tests that another is known to break.
    pub(crate) fn victims(&self) -> HashSet<usize> {
        self.with_reason(PairReason::SecondBreaksFirst).map(|pair| pair.first).collect()
    }

    /// Moves each pair's first test to just before its second, where it comes later. That may
    /// leave a batch empty.
    pub(crate) fn enforce(&self, batches: &mut [Vec<usize>]) {
        // A move can upset another pair. Pairs that form a circle never settle.
        for _ in 0..self.0.len() {
            let mut has_moved = false;
            for pair in &self.0 {
                let Some(from) = Slot::of(pair.first, batches) else { continue };
                let Some(to) = Slot::of(pair.second, batches) else { continue };
                if from > to {
                    batches[from.batch].remove(from.place);
                    batches[to.batch].insert(to.place, pair.first);
                    has_moved = true;
                }
            }
            if !has_moved {
                return;
            }
        }
    }
}

/// Where a test is among batches. An earlier slot is the lesser.
#[derive(PartialEq, PartialOrd)]
struct Slot {
    batch: usize,
    place: usize,
}

impl Slot {
    fn of(test: usize, batches: &[Vec<usize>]) -> Option<Self> {
        for (batch, tests) in batches.iter().enumerate() {
            if let Some(place) = tests.iter().position(|&other| other == test) {
                return Some(Self { batch, place });
            }
        }
        None
    }
}
