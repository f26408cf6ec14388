//! What a runner is told to do with its listing.

use std::collections::{HashMap, HashSet};

use crate::Listing;

/// The tests to run, as positions in [`Listing::tests`]. A test that it lacks is left out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Schedule {
    /// The order, cut into batches that are each best run by one worker.
    pub batches: Vec<Vec<usize>>,
}

impl Schedule {
    /// Those of `ids` that are listed, in that order and on one worker. Each comes after the tests
    /// that are listed before it and that a marker ties to it.
    pub fn trial(ids: &[&str], listing: &Listing) -> Self {
        let positions: HashMap<&str, usize> =
            listing.ids().map(|id| id.text.as_str()).zip(0..).collect();
        let (mut tests, mut placed) = (Vec::new(), HashSet::new());
        for &test in ids.iter().filter_map(|id| positions.get(id)) {
            let tie = &listing.tests[test].tie;
            let earlier = if tie.is_some() { 0..test } else { 0..0 };
            let tied = earlier.filter(|&other| listing.tests[other].tie == *tie);
            tests.extend(tied.chain([test]).filter(|&it| placed.insert(it)));
        }
        Self { batches: if tests.is_empty() { Vec::new() } else { vec![tests] } }
    }

    /// The tests in order.
    pub fn order(&self) -> impl Iterator<Item = usize> {
        self.batches.iter().flatten().copied()
    }

    /// The ids of the tests, in order.
    pub fn ids<'a>(&self, listing: &'a Listing) -> Vec<&'a str> {
        self.order().map(|test| listing.tests[test].id.text.as_str()).collect()
    }

    /// The ids of the tests that are left out.
    pub fn left_out<'a>(&self, listing: &'a Listing) -> Vec<&'a str> {
        let mut ids: Vec<_> = listing.ids().map(|id| Some(id.text.as_str())).collect();
        self.order().for_each(|test| ids[test] = None);
        ids.into_iter().flatten().collect()
    }
}
