use std::collections::{BTreeMap, HashSet};

use crate::pairs::ListedPairs;
use crate::units::Units;
use crate::{Findings, Granularity, Listing, Pair, Schedule};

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
        Self { listing, setup_costs, units, pairs, fragile_files: HashSet::new() }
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
}
