use std::collections::BTreeMap;

use crate::pairs::ListedPairs;
use crate::units::Units;
use crate::{Granularity, Listing, Pair, Schedule};

/// The seconds that each shared set-up took the last time.
pub type SetupCosts = BTreeMap<String, f64>;

/// A listing, with all that limits how its tests may be moved.
pub struct Suite<'a> {
    pub(crate) listing: &'a Listing,
    pub(crate) setup_costs: &'a SetupCosts,
    pub(crate) units: Units,
    pub(crate) pairs: ListedPairs,
}

impl<'a> Suite<'a> {
    /// `smallest` is the least that may be moved, kept or sharded by itself.
    pub fn new(
        listing: &'a Listing,
        setup_costs: &'a SetupCosts,
        pairs: &[Pair],
        smallest: Granularity,
    ) -> Self {
        let pairs = ListedPairs::new(pairs, listing);
        Self { listing, setup_costs, units: Units::new(listing, &pairs, smallest), pairs }
    }

    /// Exactly this order, with a batch for each unit.
    pub fn one_by_one(&self, tests: &[usize]) -> Schedule {
        let batches = tests.chunk_by(|&a, &b| self.units.of(a) == self.units.of(b));
        Schedule { batches: batches.map(Vec::from).collect() }
    }
}
