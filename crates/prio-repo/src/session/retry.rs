//! What a second try runs of a suite that has run before.

use std::collections::{HashMap, HashSet};

use prio_suite::{GroupedListing, Listing, Schedule};

use super::attempt::{PlannedSuite, SuiteKey};

/// How much of a suite an attempt runs, and in whose order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// The plan's tests, in prio's order.
    Planned,
    /// Their files, whole and in the runner's own order.
    WholeFiles,
    /// What the plain command runs.
    Everything,
}

pub(super) struct Retry {
    pub(super) extent: Extent,
    /// The tests that it ran the first time.
    tests: HashSet<String>,
    /// The runner's own order at that time, if it goes by a cache which the first try has changed.
    own_order: Option<HashMap<String, usize>>,
}

pub(super) type Retries = HashMap<SuiteKey, Retry>;

impl Retry {
    /// A suite that is not in doubt runs as before, so that the command's reports have all its tests.
    pub(super) fn as_before(suite: PlannedSuite) -> Self {
        let listing = suite.listing;
        // With files left unloaded, the listing does not tell where their tests belong.
        let follows_a_flag = listing.ordered_by.is_some() && suite.decision.skippable.is_none();
        let mut own_order = None;
        if listing.cached_order.is_some() || follows_a_flag {
            let ids = listing.ids().map(|id| id.text.clone());
            own_order = Some(ids.zip(listing.own_places()).collect());
        }
        let tests = suite.scheduled().into_iter().map(String::from).collect();
        Self { extent: Extent::Planned, tests, own_order }
    }

    pub(super) fn restore_own_order(&self, listing: &mut Listing) {
        let Some(places) = &self.own_order else { return };
        let mut order = listing.own_order();
        order.sort_by_key(|&test| places.get(&listing.tests[test].id.text));
        listing.cached_order = Some(order);
    }

    /// What runs, where the plan alone would run `planned`.
    pub(super) fn widen(
        &self,
        planned: Schedule,
        suite: &GroupedListing,
        listing: &Listing,
    ) -> (Extent, Schedule) {
        let all = 0..listing.tests.len();
        let tests: Vec<usize> = match self.extent {
            Extent::Planned => return (Extent::Planned, planned),
            // Ids may differ from one listing to the next, and so may a budget's choice among equals.
            Extent::WholeFiles => {
                let ran_before =
                    all.filter(|&test| self.tests.contains(&listing.tests[test].id.text));
                ran_before.chain(planned.order()).collect()
            }
            Extent::Everything => all.collect(),
        };
        let schedule = suite.whole_files(tests);
        let is_everything = schedule.order().count() == listing.tests.len();
        (if is_everything { Extent::Everything } else { Extent::WholeFiles }, schedule)
    }
}
