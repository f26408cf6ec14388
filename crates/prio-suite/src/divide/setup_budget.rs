//! Makes a budget hold when tests share fixtures.
//!
//! A test's cost includes an even share of its set-ups. A budget that keeps a few tests of many
//! modules pays for each set-up in full, and so costs more than its tests' sum.

use std::collections::HashMap;

use prio_techniques::{Limits, Plan};

use super::ranked_units::RankedUnits;
use crate::GroupedListing;

/// By this share set-ups may overrun a budget, as durations vary that much anyway.
const SLACK: f64 = 0.05;
const BISECTIONS: usize = 6;

/// The plan for the largest budget whose tests, with their whole set-ups, fit in that of `limits`.
pub(super) fn plan_within(suite: &GroupedListing, units: &RankedUnits, mut limits: Limits) -> Plan {
    let mut best = Plan::new(&units.all(), &units.evidence, &limits);
    let costs = units.evidence.costs();
    let Some(amount) = limits.budget.map(|budget| budget.amount(costs)) else { return best };
    let fits = |plan: &Plan| {
        let unpaid = unpaid_setups(suite, units.tests(&plan.order));
        unpaid <= SLACK * amount || costs.total_of(&plan.order) + unpaid <= amount
    };
    if fits(&best) {
        return best;
    }
    let warnings = std::mem::take(&mut best.warnings);
    let (mut low, mut high) = (0.0, amount);
    for _ in 0..BISECTIONS {
        let middle = (low + high) / 2.0;
        limits.budget = middle.to_string().parse().ok();
        let plan = Plan::new(&units.all(), &units.evidence, &limits);
        if fits(&plan) {
            (low, best) = (middle, plan);
        } else {
            high = middle;
            if low == 0.0 {
                best = plan;
            }
        }
    }
    best.warnings = warnings;
    best
}

/// The seconds of the set-ups of `kept` that are in the costs of other tests.
fn unpaid_setups(suite: &GroupedListing, kept: impl Iterator<Item = usize>) -> f64 {
    let tests = &suite.listing.tests;
    let mut users: HashMap<&String, (f64, f64)> = HashMap::new();
    for setup in tests.iter().flat_map(|test| &test.setups) {
        users.entry(setup).or_default().1 += 1.0;
    }
    for setup in kept.flat_map(|test| &tests[test].setups) {
        users.entry(setup).or_default().0 += 1.0;
    }
    let unpaid = suite.setup_costs.iter().filter_map(|(setup, seconds)| {
        let (kept, all) = users.get(setup).filter(|(kept, _)| *kept > 0.0)?;
        Some(seconds * (1.0 - kept / all))
    });
    unpaid.sum()
}
