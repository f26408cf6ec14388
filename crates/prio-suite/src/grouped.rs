//! A listing, grouped into the units that stay together.

use std::collections::{BTreeMap, HashSet};

use crate::findings::Findings;
use crate::listing::{Granularity, Listing};
use crate::pairs::{ListedPairs, Pair};
use crate::schedule::Schedule;
use crate::units::Units;

/// The seconds that each shared set-up took the last time.
pub type SetupCosts = BTreeMap<String, f64>;

/// A listing, with all that limits how its tests may be moved.
pub struct GroupedListing<'a> {
    pub(crate) listing: &'a Listing,
    pub(crate) setup_costs: &'a SetupCosts,
    pub(crate) units: Units,
    pub(crate) pairs: ListedPairs,
    /// The files that run whole, and before every test that the runner puts after them.
    pub(crate) fragile_files: HashSet<&'a str>,
    smallest: Granularity,
}

impl<'a> GroupedListing<'a> {
    /// `smallest` is the least that may be moved, kept or sharded by itself.
    pub fn new(
        listing: &'a Listing,
        setup_costs: &'a SetupCosts,
        pairs: &[Pair],
        smallest: Granularity,
    ) -> Self {
        let pairs = ListedPairs::new(pairs, listing);
        let units = Units::new(listing, &pairs, smallest);
        Self { listing, setup_costs, units, pairs, fragile_files: HashSet::new(), smallest }
    }

    /// Also keeps clear of the orders that have failed before.
    pub fn with_findings(mut self, findings: &Findings) -> Self {
        if !findings.limit_the_order() {
            return self;
        }
        for test in &self.listing.tests {
            if findings.asks_for_own_order() || findings.is_order_dependent(&test.id.text) {
                self.fragile_files.insert(test.file_or_package());
            }
        }
        self.units.join_files(self.listing, &self.fragile_files);
        self
    }

    /// Exactly this order, with a batch for each unit.
    pub fn one_by_one(&self, tests: &[usize]) -> Schedule {
        let batches = tests.chunk_by(|&a, &b| self.units.of(a) == self.units.of(b));
        Schedule { batches: batches.map(Vec::from).collect() }
    }

    /// `tests` in the runner's own order, with the rest of their files and all that those need.
    pub fn whole_files(&self, tests: impl IntoIterator<Item = usize>) -> Schedule {
        let listed = &self.listing.tests;
        let mut files = HashSet::new();
        for test in tests {
            files.insert(listed[test].file_or_package());
        }
        let mut units = HashSet::new();
        for (position, test) in listed.iter().enumerate() {
            if files.contains(test.file_or_package()) {
                units.insert(self.units.of(position));
            }
        }
        let mut order = self.listing.own_order();
        order.retain(|&test| units.contains(&self.units.of(test)));
        // A batch for each file keeps that on one worker.
        let by_file =
            order.chunk_by(|&a, &b| listed[a].file_or_package() == listed[b].file_or_package());
        Schedule { batches: by_file.map(Vec::from).collect() }
    }

    /// The file that stands for `test`, if only whole files may be moved.
    pub(crate) fn file_as_unit(&self, test: usize) -> Option<&'a str> {
        match self.smallest {
            Granularity::File => self.listing.tests[test].id.file.as_deref(),
            Granularity::Test => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::id::TestId;
    use crate::pairs::PairReason;

    /// Each id's letter is its file.
    fn id(text: &str) -> TestId {
        TestId { file: Some(text[..1].into()), ..TestId::new(text) }
    }

    #[test]
    fn a_test_is_widened_to_its_file_and_to_the_tests_that_this_needs() {
        let listing = Listing::of(["a1", "a2", "b1", "b2", "c1", "c2"].map(id));
        let costs = SetupCosts::new();
        let reason = PairReason::SecondNeedsFirst;
        let needs = [Pair { first: "a2".into(), second: "c1".into(), reason }];
        let grouped = GroupedListing::new(&listing, &costs, &needs, Granularity::Test);
        assert_eq!(grouped.whole_files([3]).ids(&listing), ["b1", "b2"]);
        assert_eq!(grouped.whole_files([5]).ids(&listing), ["a2", "c1", "c2"]);
    }
}
