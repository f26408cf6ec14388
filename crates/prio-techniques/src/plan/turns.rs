//! Keeps a budget from passing over the same tests forever.

use std::cmp::Reverse;

use prio_core::{Evidence, Order};

use super::budget::Spending;

/// A test is overdue once this many runs have gone by without it.
const OVERDUE_RUNS: usize = 10;
/// The share of the budget that goes to overdue tests. The first of them may take more.
const OVERDUE_SHARE: f64 = 0.1;

pub(super) fn pay_for_overdue(spending: &mut Spending<'_>, order: &Order, evidence: &Evidence) {
    let Some(records) = evidence.track_records() else { return };
    let mut overdue = order
        .filter(|test| records[test].runs_waited() >= OVERDUE_RUNS && !spending.has_paid(test))
        .to_vec();
    if overdue.is_empty() {
        return;
    }
    // A turn never comes at the cost of a test that is red or that the change touches.
    let urgent = order.filter(|test| records[test].failed_last() || evidence.hints(test).edited);
    urgent.iter().for_each(|&test| _ = spending.pay_if_it_fits(test));

    overdue.sort_by_key(|&test| Reverse(records[test].runs_waited()));
    let mut spent = 0.0;
    for test in overdue {
        let cost = evidence.costs()[test];
        let has_room = spent == 0.0 || spent + cost <= OVERDUE_SHARE * spending.size();
        if has_room && !spending.has_paid(test) && spending.pay_if_it_fits(test) {
            spent += cost;
        }
    }
}
