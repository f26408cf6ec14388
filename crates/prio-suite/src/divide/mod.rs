//! Which tests run here, under a selection, a budget and a shard.

mod agreement;
mod ranked_units;
mod setup_budget;
mod sharding;
mod warning;

use std::collections::HashMap;

use prio_techniques::{Limits, Omission};

pub use self::agreement::{Agreement, Homes};
use self::ranked_units::RankedUnits;
pub use self::ranked_units::Ranking;
use self::sharding::Sharding;
pub use self::warning::DivisionWarning;
use crate::grouped::GroupedListing;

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
    /// How many tests no agreement gives to any shard, and are therefore this one's.
    pub unclaimed: usize,
}

impl GroupedListing<'_> {
    /// Applies `limits`, which speak of tests, to whole units. Each unit is one shard's to run or to
    /// leave out.
    pub fn divide(
        &self,
        ranking: Ranking<'_>,
        limits: &Limits,
        agreement: Option<&dyn Agreement>,
    ) -> Division {
        let units = RankedUnits::new(self, ranking);
        let plan = setup_budget::plan_within(self, &units, units.unsharded_limits(limits));
        let mut division = Division::default();
        for warning in &plan.warnings {
            division.warnings.push(units.with_names(warning));
        }

        let left_out: HashMap<usize, Omission> = plan.left_out.iter().copied().collect();
        let mut elsewhere = HashMap::new();
        if let Some(shard) = limits.shard {
            let sharding = Sharding { shard, grouped: self, units: &units, ranking };
            let dealt = match agreement {
                Some(agreement) => sharding.deal_as_agreed(agreement, &plan.order),
                None => sharding.deal_alone(),
            };
            division.fingerprint = dealt.fingerprint;
            division.unclaimed = dealt.unclaimed;
            elsewhere = dealt.elsewhere;
        }

        for (unit, members) in units.members.iter().enumerate() {
            let omission = left_out.get(&unit).or(elsewhere.get(&unit)).copied();
            let is_elsewhere = elsewhere.contains_key(&unit);
            for &test in members {
                division.placements.push(Placement { test, omission, is_elsewhere });
            }
        }
        division
    }
}
