//! Deals units out to shards. Each shard does that alone, from its own listing, and all must come
//! to the same answer. So nothing here may depend on the order of the listing.

use std::collections::{BTreeMap, HashMap};

use prio_core::{Costs, Evidence, MAX_AMOUNT, Order, TestResult};
use prio_techniques::{Limits, Omission, Plan, Shard};

use super::units::Units;
use crate::Survey;
use crate::digest::hex_digest;

/// A set-up that takes less than this share of a shard's time may be paid in every shard.
const SLOW_SETUP: f64 = 0.01;
/// The tests of a slower one stay together up to this share of a shard's time, or until they take
/// as long as the set-up again. Larger bundles would leave the shards unequal.
const LARGEST_BUNDLE: f64 = 0.25;

/// Units that go to one shard.
#[derive(Default)]
struct Bundle {
    name: String,
    units: Vec<usize>,
    cost: f64,
}

impl Bundle {
    fn append(&mut self, other: Self) {
        self.name += &other.name;
        self.units.extend(other.units);
        self.cost += other.cost;
    }
}

pub(super) struct Sharding<'a> {
    pub(super) shard: Shard,
    pub(super) units: &'a Units<'a>,
    pub(super) survey: &'a Survey,
    /// By test, its slowest shared set-up and the seconds that it takes.
    pub(super) setups: &'a [Option<(&'a str, f64)>],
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
        let part = |Bundle { name, units, cost }: Bundle| {
            let tests: usize = units.iter().map(|&unit| self.units.members[unit].len()).sum();
            format!("{name} {tests} {}", cost.to_bits())
        };
        hex_digest(self.bundles(kept).into_iter().map(part).chain([self.shard.count().to_string()]))
    }

    fn bundles(&self, units: &Order) -> Vec<Bundle> {
        let mut by_name: BTreeMap<String, Bundle> = BTreeMap::new();
        for &unit in units.iter() {
            let name = self.steady_name(unit);
            let bundle =
                by_name.entry(name.clone()).or_insert(Bundle { name, ..Bundle::default() });
            bundle.units.push(unit);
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

    /// Parameters that hold the time, an address or a UUID are new in every process. Tests that
    /// were never seen, and differ only in such digits, cannot be told apart and so share a name.
    fn steady_name(&self, unit: usize) -> String {
        let name = self.units.names[unit];
        let records = self.units.evidence.track_records().unwrap_or_default();
        let is_unseen = records[unit].usual_cost().is_none();
        match name.split_once('[').filter(|(_, rest)| is_unseen && may_change(rest)) {
            Some((bare, parameters)) => {
                format!("{bare}[{}", parameters.replace(|c: char| c.is_ascii_hexdigit(), ""))
            }
            None => name.into(),
        }
    }

    /// A test that the runner skipped last time will most likely be skipped again.
    fn cost(&self, units: &[usize]) -> f64 {
        let cost = |test: usize| match self.survey.skipped_last[test] {
            true => TestResult::OVERHEAD_SECONDS,
            false => self.survey.evidence.costs()[test],
        };
        let mut costs: Vec<f64> = self.tests(units).map(cost).collect();
        // Each shard must add up the same numbers in the same order.
        costs.sort_by(f64::total_cmp);
        costs.iter().sum()
    }

    fn slowest_setup(&self, bundle: &Bundle) -> Option<(&str, f64)> {
        let setups = self.tests(&bundle.units).filter_map(|test| *self.setups.get(test)?);
        setups.max_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(b.0)))
    }

    fn tests(&self, units: &[usize]) -> impl Iterator<Item = usize> {
        units.iter().flat_map(|&unit| self.units.members[unit].iter().copied())
    }
}

/// Whether `parameters` hold a time of day, or as many digits in a row as an address or a UUID has.
fn may_change(parameters: &str) -> bool {
    let bytes = parameters.as_bytes();
    let is_time = |it: &[u8]| it[0].is_ascii_digit() && it[1] == b':' && it[2].is_ascii_digit();
    bytes.windows(3).any(is_time) || bytes.windows(6).any(|it| it.iter().all(u8::is_ascii_hexdigit))
}
