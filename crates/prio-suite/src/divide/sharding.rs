//! Deals units out to shards. Each shard does that alone, from its own listing, and all must come
//! to the same answer. So nothing here may depend on the order of the listing.

use std::collections::{BTreeMap, HashMap};

use prio_core::{Costs, Evidence, MAX_AMOUNT, Order, TestResult};
use prio_techniques::{Limits, Omission, Plan, Shard};

use super::ranked_units::{RankedUnits, Ranking};
use crate::digest::hex_digest;
use crate::grouped::GroupedListing;
use crate::id::without_changing_digits;

/// A set-up that takes less than this share of a shard's time may be paid in every shard.
const SLOW_SETUP: f64 = 0.01;
/// The tests of a slower one stay together up to this share of a shard's time, or until they take
/// as long as the set-up again. Larger bundles would leave the shards unequal.
const LARGEST_BUNDLE: f64 = 0.25;

/// Units that go to one shard.
struct Bundle {
    units: Vec<usize>,
    cost: f64,
}

impl Bundle {
    fn append(&mut self, other: Self) {
        self.units.extend(other.units);
        self.cost += other.cost;
    }
}

/// The slower is the greater, and the name decides between equals.
#[derive(PartialEq, PartialOrd)]
struct TimedSetup<'a> {
    seconds: f64,
    name: &'a str,
}

pub(super) struct Sharding<'a> {
    pub(super) shard: Shard,
    pub(super) grouped: &'a GroupedListing<'a>,
    pub(super) units: &'a RankedUnits<'a>,
    pub(super) ranking: Ranking<'a>,
}

impl Sharding<'_> {
    /// Those of `units` that another shard has.
    pub(super) fn elsewhere(&self, units: &Order) -> HashMap<usize, Omission> {
        let bundles = self.bundles(units);
        let costs = Costs::new(bundles.iter().map(|bundle| bundle.cost.min(MAX_AMOUNT)));
        let evidence = Evidence::new(costs.expect("they are sums of costs"));
        let mut limits = Limits::default();
        limits.shard = Some(self.shard);
        let plan = Plan::new(&Order::original(bundles.len()), &evidence, &limits);

        let mut elsewhere = HashMap::new();
        for (bundle, omission) in plan.left_out {
            for &unit in &bundles[bundle].units {
                elsewhere.insert(unit, omission);
            }
        }
        elsewhere
    }

    /// The same in all shards that divide `kept` alike.
    pub(super) fn fingerprint(&self, kept: &Order) -> String {
        let mut parts = Vec::new();
        for bundle in self.bundles(kept) {
            let tests = self.units.tests(&bundle.units);
            let mut names: Vec<String> = tests.map(|test| self.steady_name(test)).collect();
            names.sort_unstable();
            parts.push(format!("{names:?} {}", bundle.cost.to_bits()));
        }
        parts.push(self.shard.count().to_string());
        hex_digest(parts)
    }

    /// Joins the bundles of each name further, where they share a slow set-up.
    fn bundles(&self, units: &Order) -> Vec<Bundle> {
        let by_name = self.bundles_by_name(units);
        let total: f64 = by_name.iter().map(|bundle| bundle.cost).sum();
        let shard_time = total / self.shard.count() as f64;

        let mut bundles: Vec<Bundle> = Vec::new();
        let mut latest_of_setup: HashMap<&str, usize> = HashMap::new();
        for bundle in by_name {
            if let Some(setup) = self.slowest_setup(&bundle)
                && setup.seconds >= SLOW_SETUP * shard_time
            {
                let largest = (LARGEST_BUNDLE * shard_time).max(2.0 * setup.seconds);
                if let Some(&latest) = latest_of_setup.get(setup.name)
                    && bundles[latest].cost <= largest - bundle.cost
                {
                    bundles[latest].append(bundle);
                    continue;
                }
                latest_of_setup.insert(setup.name, bundles.len());
            }
            bundles.push(bundle);
        }
        bundles
    }

    /// One bundle for each steady name, sorted by that. A unit has the least name of its tests.
    fn bundles_by_name(&self, units: &Order) -> Vec<Bundle> {
        let mut by_name: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for &unit in units.iter() {
            let names = self.units.members[unit].iter().map(|&test| self.steady_name(test));
            by_name.entry(names.min().unwrap_or_default()).or_default().push(unit);
        }
        by_name.into_values().map(|units| Bundle { cost: self.cost(&units), units }).collect()
    }

    /// Tests that were never seen, and differ only in digits that may change, cannot be told apart
    /// and so share a name.
    fn steady_name(&self, test: usize) -> String {
        if let Some(file) = self.grouped.file_as_unit(test) {
            return file.into();
        }
        let id = &self.grouped.listing.tests[test].id.text;
        let records = self.ranking.evidence.track_records();
        let is_unseen = records.is_none_or(|records| records[test].usual_cost().is_none());
        if is_unseen && let Some(name) = without_changing_digits(id) {
            return name;
        }
        id.clone()
    }

    fn cost(&self, units: &[usize]) -> f64 {
        let mut costs = Vec::new();
        for test in self.units.tests(units) {
            // A test that the runner skipped last time will most likely be skipped again.
            if self.ranking.skipped_last[test] {
                costs.push(TestResult::OVERHEAD_SECONDS);
            } else {
                costs.push(self.ranking.evidence.costs()[test]);
            }
        }
        // Each shard must add up the same numbers in the same order.
        costs.sort_by(f64::total_cmp);
        costs.iter().sum()
    }

    fn slowest_setup(&self, bundle: &Bundle) -> Option<TimedSetup<'_>> {
        let mut slowest = None;
        for test in self.units.tests(&bundle.units) {
            for name in &self.grouped.listing.tests[test].setups {
                let Some(&seconds) = self.grouped.setup_costs.get(name) else { continue };
                let setup = TimedSetup { seconds, name };
                if slowest.as_ref().is_none_or(|slowest| setup > *slowest) {
                    slowest = Some(setup);
                }
            }
        }
        slowest
    }
}
