//! Which tests run here, under a selection, a budget and a shard.

mod ranked_units;
mod setup_budget;
mod sharding;
mod warning;

use std::collections::HashMap;

use prio_core::{Evidence, Order, Subset};
use prio_techniques::{Limits, Omission};

use self::ranked_units::RankedUnits;
use self::sharding::Sharding;
pub use self::warning::DivisionWarning;
use crate::GroupedListing;

/// What a technique has made of the tests, by their positions in the listing.
#[derive(Clone, Copy)]
pub struct Ranking<'a> {
    /// The tests, best first. Those that it lacks go last.
    pub order: &'a Order,
    /// Their costs and track records.
    pub evidence: &'a Evidence,
    /// For each test, whether the runner itself skipped it the last time.
    pub skipped_last: &'a [bool],
}

/// What becomes of one test.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placement {
    /// Its position in the listing.
    pub test: usize,
    /// Why it does not run here.
    pub omission: Option<Omission>,
    /// Whether another shard runs it or leaves it out.
    pub is_elsewhere: bool,
}

/// A suite under its limits.
#[derive(Debug, Default)]
pub struct Division {
    /// Every test, best unit first.
    pub placements: Vec<Placement>,
    /// What the budget could not do.
    pub warnings: Vec<DivisionWarning>,
    /// The same for all shards of one plan, and different if they do not partition one set of tests.
    /// It is empty without shards.
    pub fingerprint: String,
}

impl GroupedListing<'_> {
    /// Applies `limits`, which speak of tests, to whole units.
    pub fn divide(&self, ranking: Ranking<'_>, limits: &Limits) -> Division {
        let units = RankedUnits::new(self, ranking);
        let mut of_units = Limits::default();
        of_units.budget = limits.budget;
        of_units.always = limits.always.iter().map(|&test| units.of_test[test]).collect();
        of_units.selection = limits.selection.as_ref().map(|selected| {
            let is_kept = |unit: usize| units.members[unit].iter().any(|&it| selected.contains(it));
            Subset::from_fn(units.members.len(), is_kept)
        });
        let plan = setup_budget::plan_within(self, &units, of_units);
        let warnings = plan.warnings.iter().map(|it| units.warning(it));
        let mut division = Division { warnings: warnings.collect(), ..Division::default() };

        let omissions: HashMap<usize, Omission> = plan.left_out.iter().copied().collect();
        let mut elsewhere = HashMap::new();
        if let Some(shard) = limits.shard {
            let sharding = Sharding { shard, suite: self, units: &units, ranking };
            division.fingerprint = sharding.fingerprint(&plan.order);
            elsewhere.extend(sharding.elsewhere(&plan.order));
            // Each test that is left out is named by one shard.
            elsewhere
                .extend(sharding.elsewhere(&units.all().filter(|it| omissions.contains_key(&it))));
        }
        for (unit, members) in units.members.iter().enumerate() {
            let omission = omissions.get(&unit).or(elsewhere.get(&unit)).copied();
            let is_elsewhere = elsewhere.contains_key(&unit);
            let placements = members.iter().map(|&test| Placement { test, omission, is_elsewhere });
            division.placements.extend(placements);
        }
        division
    }
}
