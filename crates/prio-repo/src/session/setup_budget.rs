//! Makes a budget hold when tests share fixtures.
//!
//! A test's cost includes an even share of its set-ups. A budget that keeps a few tests of many
//! modules pays for each set-up in full, and so costs more than its tests' sum.

use std::collections::{BTreeMap, HashMap};

use prio_core::Costs;
use prio_runners::Listing;
use prio_techniques::Budget;

use super::planning::runs_in_some_shard;
use crate::{Error, Planned};

/// By this share set-ups may overrun a budget, as durations vary that much anyway.
const SLACK: f64 = 0.05;
const BISECTIONS: usize = 6;

/// The plan for the largest budget whose tests, with their whole set-ups, fit in `budget`.
pub(super) fn plan_within(
    budget: Option<Budget>,
    listing: &Listing,
    setups: &BTreeMap<String, f64>,
    plan: impl Fn(Option<Budget>) -> Result<Planned, Error>,
) -> Result<Planned, Error> {
    let mut whole = plan(budget)?;
    let all = whole.tests.iter().chain(&whole.other_shards).chain(&whole.left_out);
    let (Some(budget), Ok(costs)) = (budget, Costs::new(all.map(|test| test.cost))) else {
        return Ok(whole);
    };
    let amount = budget.amount(&costs);
    let fits = |planned: &Planned| match costs_of(planned, listing, setups) {
        (_, unpaid) if unpaid <= SLACK * amount => true,
        (tests, unpaid) => tests + unpaid <= amount,
    };
    if fits(&whole) {
        return Ok(whole);
    }
    let warnings = std::mem::take(&mut whole.warnings);
    let (mut low, mut high, mut best) = (0.0, amount, whole);
    for _ in 0..BISECTIONS {
        let middle = (low + high) / 2.0;
        let planned = plan(middle.to_string().parse().ok())?;
        if fits(&planned) {
            (low, best) = (middle, planned);
        } else {
            high = middle;
            if low == 0.0 {
                best = planned;
            }
        }
    }
    Ok(Planned { warnings, ..best })
}

/// What the kept tests of all shards cost, and the part of their set-ups that this leaves unpaid.
fn costs_of(planned: &Planned, listing: &Listing, setups: &BTreeMap<String, f64>) -> (f64, f64) {
    let mut kept: Vec<_> = planned.tests.iter().chain(&planned.other_shards).collect();
    // Each shard must add up the same numbers in the same order.
    kept.retain(|test| runs_in_some_shard(test));
    kept.sort_by_key(|test| test.index);
    let mut users: HashMap<&String, (f64, f64)> = HashMap::new();
    for setup in listing.tests.iter().flat_map(|test| &test.setups) {
        users.entry(setup).or_default().1 += 1.0;
    }
    for setup in kept.iter().flat_map(|test| &listing.tests[test.index].setups) {
        users.entry(setup).or_default().0 += 1.0;
    }
    let unpaid = setups.iter().filter_map(|(setup, seconds)| {
        let (kept, all) = users.get(setup).filter(|(kept, _)| *kept > 0.0)?;
        Some(seconds * (1.0 - kept / all))
    });
    (kept.iter().map(|test| test.cost).sum(), unpaid.sum())
}
