//! Makes a budget hold when tests share fixtures.
//!
//! A test's cost includes an even share of its set-ups. A budget that keeps a few tests of many
//! modules pays for each set-up in full, and so costs more than its tests' sum.

use std::collections::HashMap;

use prio_techniques::{Limits, Plan};

use super::ranked_units::RankedUnits;
use crate::grouped::GroupedListing;
use crate::listing::Listing;

/// By this share set-ups may overrun a budget, as durations vary that much anyway.
const SLACK: f64 = 0.05;
const BISECTIONS: usize = 6;

/// The plan for the largest budget whose tests, with their whole set-ups, fit in that of `limits`.
pub(super) fn plan_within(
    grouped: &GroupedListing,
    units: &RankedUnits,
    mut limits: Limits,
) -> Plan {
    let mut best = Plan::new(&units.all(), &units.evidence, &limits);
    let Some(budget) = limits.budget else { return best };
    let amount = budget.amount(units.evidence.costs());
    if fits(&best, amount, grouped, units) {
        return best;
    }

    // The warnings are about the user's budget, and not about the smaller ones that are tried.
    let warnings = std::mem::take(&mut best.warnings);
    let mut fitting = 0.0;
    let mut too_large = amount;
    for _ in 0..BISECTIONS {
        let middle = (fitting + too_large) / 2.0;
        // A budget is only ever made from text.
        limits.budget = middle.to_string().parse().ok();
        let plan = Plan::new(&units.all(), &units.evidence, &limits);
        if fits(&plan, amount, grouped, units) {
            fitting = middle;
            best = plan;
        } else {
            too_large = middle;
            // While none fits, the smallest overruns the least.
            if fitting == 0.0 {
                best = plan;
            }
        }
    }
    best.warnings = warnings;
    best
}

fn fits(plan: &Plan, amount: f64, grouped: &GroupedListing, units: &RankedUnits) -> bool {
    let unpaid = unpaid_setups(grouped, units.tests(&plan.order));
    let paid = units.evidence.costs().total_of(&plan.order);
    unpaid <= SLACK * amount || paid + unpaid <= amount
}

/// The seconds of the set-ups of `kept` that are in the costs of other tests.
fn unpaid_setups(grouped: &GroupedListing, kept: impl Iterator<Item = usize>) -> f64 {
    let listing = grouped.listing;
    let all_users = count_users(listing, 0..listing.tests.len());
    let kept_users = count_users(listing, kept);
    let mut unpaid = 0.0;
    for (setup, seconds) in grouped.setup_costs {
        if let Some(kept) = kept_users.get(setup) {
            unpaid += seconds * (1.0 - kept / all_users[setup]);
        }
    }
    unpaid
}

/// How many of `tests` use each set-up.
fn count_users(listing: &Listing, tests: impl Iterator<Item = usize>) -> HashMap<&String, f64> {
    let mut users = HashMap::new();
    for test in tests {
        for setup in &listing.tests[test].setups {
            *users.entry(setup).or_default() += 1.0;
        }
    }
    users
}
