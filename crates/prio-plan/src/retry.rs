//! What a second try runs of a suite that has run before.

use std::collections::{HashMap, HashSet};

use prio_suite::{GroupedListing, Listing};

use crate::plan::{Extent, Plan};

/// What a second try runs.
#[derive(Debug)]
pub struct Retry {
    /// How far it is widened.
    pub extent: Extent,
    /// The tests that ran the first time.
    tests: HashSet<String>,
    /// The runner's own order at that time, if it goes by a cache which the first try has changed.
    own_order: Option<HashMap<String, usize>>,
}

impl Retry {
    /// A try that runs what `first` did, until it is given a wider extent.
    pub fn as_before(listing: &Listing, first: &Plan, had_unloaded_files: bool) -> Self {
        // With files left unloaded, the listing does not tell where their tests belong.
        let follows_a_flag = listing.ordered_by.is_some() && !had_unloaded_files;
        let mut own_order = None;
        if listing.cached_order.is_some() || follows_a_flag {
            let ids = listing.ids().map(|id| id.text.clone());
            own_order = Some(ids.zip(listing.own_places()).collect());
        }
        let tests = first.schedule.ids(listing).into_iter().map(String::from).collect();
        Self { extent: Extent::Planned, tests, own_order }
    }

    /// Gives `listing` the runner's own order of the first try.
    pub fn restore_own_order(&self, listing: &mut Listing) {
        let Some(places) = &self.own_order else { return };
        let mut order = listing.own_order();
        order.sort_by_key(|&test| places.get(&listing.tests[test].id.text));
        listing.cached_order = Some(order);
    }

    pub(crate) fn widen(&self, plan: &mut Plan, grouped: &GroupedListing, listing: &Listing) {
        let mut tests: Vec<usize> = (0..listing.tests.len()).collect();
        match self.extent {
            Extent::Planned => return,
            // Ids may differ from one listing to the next, and so may a budget's choice among equals.
            Extent::WholeFiles => {
                tests.retain(|&test| self.tests.contains(&listing.tests[test].id.text));
                tests.extend(plan.schedule.order());
            }
            Extent::Everything => {}
        }
        plan.schedule = grouped.whole_files(tests);
        let is_everything = plan.schedule.order().count() == listing.tests.len();
        plan.extent = if is_everything { Extent::Everything } else { Extent::WholeFiles };
    }
}
