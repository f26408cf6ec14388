//! Deals units out to shards. Without an agreement each shard does that alone, from its own listing,
//! and all must come to the same answer. So nothing here may depend on the order of the listing.

use std::collections::{BTreeMap, HashMap};

use prio_core::{Costs, Evidence, MAX_AMOUNT, Order, TestResult};
use prio_techniques::{Limits, Omission, Plan, Shard};

use super::agreement::{Agreement, Homes, home_of};
use super::ranked_units::{RankedUnits, Ranking};
use crate::digest::hex_digest;
use crate::grouped::GroupedListing;
use crate::id::without_changing_digits;

/// A set-up that takes less than this share of a shard's time may be paid in every shard.
const SLOW_SETUP: f64 = 0.01;
/// The tests of a slower one stay together up to this share of a shard's time, or until they take
/// as long as the set-up again. Larger bundles would leave the shards unequal.
const LARGEST_BUNDLE: f64 = 0.25;
/// Each further suite of one scope and commit takes a round of agreeing.
const MOST_ROUNDS: usize = 8;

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

/// Which units are other shards'.
#[derive(Default)]
pub(super) struct Dealt {
    pub(super) elsewhere: HashMap<usize, Omission>,
    pub(super) fingerprint: String,
    pub(super) unclaimed: usize,
}

impl Sharding<'_> {
    /// What is kept may differ from one machine to the next, so every unit is dealt alike.
    pub(super) fn deal_alone(&self) -> Dealt {
        let mut dealt = Dealt::default();
        let mut parts = Vec::new();
        let bundles = self.bundles(&self.units.all());
        for (bundle, home) in bundles.iter().zip(self.homes(&bundles)) {
            let tests = self.units.tests(&bundle.units);
            let mut names: Vec<String> = tests.map(|test| self.steady_name(test)).collect();
            names.sort_unstable();
            parts.push(format!("{names:?} {}", bundle.cost.to_bits()));
            if home != self.shard.index() {
                let omission = Omission::OtherShard(home);
                dealt.elsewhere.extend(bundle.units.iter().map(|&unit| (unit, omission)));
            }
        }
        parts.push(self.shard.count().to_string());
        Dealt { fingerprint: hex_digest(parts), ..dealt }
    }

    /// A unit is another shard's only if each of its tests is.
    pub(super) fn deal_as_agreed(&self, agreement: &dyn Agreement, kept: &Order) -> Dealt {
        let rounds = self.agree(agreement, kept);
        let mut dealt = Dealt::default();
        let mut first_round = None;
        for (unit, members) in self.units.members.iter().enumerate() {
            let mut is_here = false;
            let mut other_shard = None;
            for &test in members {
                match home_of(&self.grouped.listing.tests[test], &rounds) {
                    Some((round, shard)) => {
                        first_round = Some(first_round.unwrap_or(round).min(round));
                        is_here |= shard == self.shard.index();
                        other_shard = Some(shard);
                    }
                    None => {
                        is_here = true;
                        dealt.unclaimed += 1;
                    }
                }
            }
            if !is_here && let Some(shard) = other_shard {
                dealt.elsewhere.insert(unit, Omission::OtherShard(shard));
            }
        }
        // Two suites of one scope, such as the unit tests and the rest, start in different rounds.
        if let Some(round @ 1..) = first_round {
            dealt.fingerprint = format!("round {round}");
        }
        dealt
    }

    fn agree(&self, agreement: &dyn Agreement, kept: &Order) -> Vec<Homes> {
        let mut rounds: Vec<Homes> = Vec::new();
        while rounds.len() < MOST_ROUNDS {
            let open = self.units.all().filter(|unit| self.is_open(unit, &rounds));
            if open.is_empty() {
                break;
            }
            let Some(mut agreed) = agreement.agree(rounds.len(), &self.propose(&open, kept)) else {
                break;
            };
            agreed.retain(|_, shard| (1..=self.shard.count()).contains(shard));
            rounds.push(agreed);
        }
        rounds
    }

    /// Whether `unit` is to be dealt in the next round. An id that neither the first round nor the
    /// history knows may be new in every process. Each shard would deal out its own, and run only a
    /// part of them.
    fn is_open(&self, unit: usize, rounds: &[Homes]) -> bool {
        self.units.members[unit].iter().any(|&test| {
            let is_steady = rounds.is_empty() || !self.is_unseen(test);
            is_steady && home_of(&self.grouped.listing.tests[test], rounds).is_none()
        })
    }

    /// The kept units are dealt by themselves, so that the shards take equally long.
    fn propose(&self, open: &Order, kept: &Order) -> Homes {
        let kept = kept.subset();
        let mut proposal = Homes::new();
        for is_kept in [false, true] {
            let bundles = self.bundles(&open.filter(|unit| kept.contains(unit) == is_kept));
            for (bundle, home) in bundles.iter().zip(self.homes(&bundles)) {
                // Under `--shadow` both kinds run, so they start from opposite ends.
                let home = if is_kept { home } else { self.shard.count() + 1 - home };
                for test in self.units.tests(&bundle.units) {
                    proposal.insert(self.steady_name(test), home);
                }
            }
        }
        proposal
    }

    /// The shard of each bundle.
    fn homes(&self, bundles: &[Bundle]) -> Vec<usize> {
        let costs = Costs::new(bundles.iter().map(|bundle| bundle.cost.min(MAX_AMOUNT)));
        let evidence = Evidence::new(costs.expect("they are sums of costs"));
        let mut limits = Limits::default();
        limits.shard = Some(self.shard);
        let plan = Plan::new(&Order::original(bundles.len()), &evidence, &limits);

        let mut homes = vec![self.shard.index(); bundles.len()];
        for (bundle, omission) in plan.left_out {
            if let Omission::OtherShard(home) = omission {
                homes[bundle] = home;
            }
        }
        homes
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
        if self.is_unseen(test)
            && let Some(name) = without_changing_digits(id)
        {
            return name;
        }
        id.clone()
    }

    fn is_unseen(&self, test: usize) -> bool {
        let records = self.ranking.evidence.track_records();
        records.is_none_or(|records| records[test].usual_cost().is_none())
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
