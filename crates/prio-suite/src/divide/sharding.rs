//! Deals units out to shards. Each shard does that alone, from its own listing, and all must come
//! to the same answer. So nothing here may depend on the order of the listing.

use std::collections::{BTreeMap, HashMap};

use prio_core::{Costs, Evidence, MAX_AMOUNT, Order, TestResult};
use prio_techniques::{Limits, Omission, Plan, Shard};

use super::Ranking;
use super::ranked_units::RankedUnits;
use crate::id::without_changing_digits;
use crate::{GroupedListing, hex_digest};

/// A set-up that takes less than this share of a shard's time may be paid in every shard.
const SLOW_SETUP: f64 = 0.01;
/// The tests of a slower one stay together up to this share of a shard's time, or until they take
/// as long as the set-up again. Larger bundles would leave the shards unequal.
const LARGEST_BUNDLE: f64 = 0.25;

/// Units that go to one shard.
#[derive(Default)]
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

pub(super) struct Sharding<'a> {
    pub(super) shard: Shard,
    pub(super) suite: &'a GroupedListing<'a>,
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
        let spread = |(bundle, omission): (usize, Omission)| {
            bundles[bundle].units.iter().map(move |&unit| (unit, omission))
        };
        plan.left_out.into_iter().flat_map(spread).collect()
    }

    /// The same in all shards that divide `kept` alike.
    pub(super) fn fingerprint(&self, kept: &Order) -> String {
        let part = |bundle: Bundle| {
            let tests = self.units.tests(&bundle.units);
            let mut names: Vec<String> = tests.map(|test| self.steady_name(test)).collect();
            names.sort_unstable();
            format!("{names:?} {}", bundle.cost.to_bits())
        };
        hex_digest(self.bundles(kept).into_iter().map(part).chain([self.shard.count().to_string()]))
    }

    fn bundles(&self, units: &Order) -> Vec<Bundle> {
        let mut by_name: BTreeMap<String, Bundle> = BTreeMap::new();
        for &unit in units.iter() {
            let names = self.units.members[unit].iter().map(|&test| self.steady_name(test));
            by_name.entry(names.min().unwrap_or_default()).or_default().units.push(unit);
        }
        by_name.values_mut().for_each(|bundle| bundle.cost = self.cost(&bundle.units));
        let shard_time =
            by_name.values().map(|it| it.cost).sum::<f64>() / self.shard.count() as f64;

        let (mut bundles, mut open) = (Vec::<Bundle>::new(), HashMap::<&str, usize>::new());
        for bundle in by_name.into_values() {
            let slow = self.slowest_setup(&bundle).filter(|it| it.1 >= SLOW_SETUP * shard_time);
            if let Some((setup, seconds)) = slow {
                let room = (LARGEST_BUNDLE * shard_time).max(2.0 * seconds) - bundle.cost;
                if let Some(&at) = open.get(setup).filter(|&&at| bundles[at].cost <= room) {
                    bundles[at].append(bundle);
                    continue;
                }
                open.insert(setup, bundles.len());
            }
            bundles.push(bundle);
        }
        bundles
    }

    /// Tests that were never seen, and differ only in digits that may change, cannot be told apart
    /// and so share a name.
    fn steady_name(&self, test: usize) -> String {
        let id = &self.suite.listing.tests[test].id;
        if let Some(file) = id.file.as_ref().filter(|_| self.suite.units.are_whole_files) {
            return file.clone();
        }
        let records = self.ranking.evidence.track_records();
        let is_unseen = records.is_none_or(|records| records[test].usual_cost().is_none());
        let steady = without_changing_digits(&id.text).filter(|_| is_unseen);
        steady.unwrap_or_else(|| id.text.clone())
    }

    /// A test that the runner skipped last time will most likely be skipped again.
    fn cost(&self, units: &[usize]) -> f64 {
        let cost = |test: usize| match self.ranking.skipped_last[test] {
            true => TestResult::OVERHEAD_SECONDS,
            false => self.ranking.evidence.costs()[test],
        };
        let mut costs: Vec<f64> = self.units.tests(units).map(cost).collect();
        // Each shard must add up the same numbers in the same order.
        costs.sort_by(f64::total_cmp);
        costs.iter().sum()
    }

    fn slowest_setup(&self, bundle: &Bundle) -> Option<(&str, f64)> {
        let tests = self.units.tests(&bundle.units);
        let setups = tests.flat_map(|test| &self.suite.listing.tests[test].setups);
        let timed = setups.filter_map(|it| Some((it.as_str(), *self.suite.setup_costs.get(it)?)));
        timed.max_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(b.0)))
    }
}
