//! Tests that are moved, kept and sharded as one. They are grouped here and nowhere else.

use std::collections::{HashMap, HashSet};

use crate::listing::{Granularity, Listing};
use crate::pairs::{ListedPairs, PairReason};

/// A union-find over the tests. A unit is known by the position of one of them, its leader, and
/// most tests are a unit by themselves.
pub(crate) struct Units {
    leaders: Vec<usize>,
}

impl Units {
    /// Joins the tests that share a tie, that need each other, or under [`Granularity::File`] that
    /// share a file.
    pub(crate) fn new(listing: &Listing, pairs: &ListedPairs, smallest: Granularity) -> Self {
        let mut units = Self { leaders: (0..listing.tests.len()).collect() };
        let mut first_of_tie = HashMap::new();
        let mut first_of_file = HashMap::new();
        for (position, test) in listing.tests.iter().enumerate() {
            if let Some(tie) = &test.tie {
                units.join(position, *first_of_tie.entry(tie).or_insert(position));
            }
            if smallest == Granularity::File
                && let Some(file) = &test.id.file
            {
                units.join(position, *first_of_file.entry(file).or_insert(position));
            }
        }
        for pair in pairs.with_reason(PairReason::SecondNeedsFirst) {
            units.join(pair.first, pair.second);
        }
        units.point_at_leaders();
        units
    }

    /// Also joins the tests of each of `files`.
    pub(crate) fn join_files(&mut self, listing: &Listing, files: &HashSet<&str>) {
        let mut first_of_file = HashMap::new();
        for (position, test) in listing.tests.iter().enumerate() {
            let file = test.file_or_package();
            if files.contains(file) {
                self.join(position, *first_of_file.entry(file).or_insert(position));
            }
        }
        self.point_at_leaders();
    }

    /// The unit of `test`.
    pub(crate) fn of(&self, test: usize) -> usize {
        self.leaders[test]
    }

    /// Makes [`Self::of`] one look-up, after the last join.
    fn point_at_leaders(&mut self) {
        for test in 0..self.leaders.len() {
            self.leaders[test] = self.find_leader(test);
        }
    }

    fn join(&mut self, one: usize, other: usize) {
        let one = self.find_leader(one);
        let other = self.find_leader(other);
        self.leaders[one] = other;
    }

    fn find_leader(&mut self, mut test: usize) -> usize {
        while self.leaders[test] != test {
            // Halves the way for the next search.
            self.leaders[test] = self.leaders[self.leaders[test]];
            test = self.leaders[test];
        }
        test
    }
}
