//! The schedule for the tests that run.

use std::collections::HashMap;

use prio_impact::Reach;
use prio_suite::{GroupedListing, RankedTest, Schedule};

use crate::inputs::{Options, PlanInputs};
use crate::messages::{Note, Warning};
use crate::plan::{Extent, Plan, PlannedTest};

/// Gives `plan` its schedule, and has its lists agree with that.
pub(crate) fn arrange(
    plan: &mut Plan,
    grouped: &GroupedListing,
    inputs: &PlanInputs,
    options: &Options,
) {
    let listing = inputs.listing;
    plan.schedule = match inputs.last_order {
        Some(order) if options.again => repeat(order, plan, grouped),
        _ => new_schedule(plan, grouped, inputs, options),
    };
    if let Some(retry) = options.retry {
        retry.widen(plan, grouped, listing);
    }
    account_for_added_tests(plan, listing.tests.len(), options);
    plan.tests_in_own_place = if plan.extent == Extent::Everything {
        listing.tests.len()
    } else if options.has_unloaded_files {
        // A test may rely on what a file that is not loaded does as it loads.
        0
    } else {
        plan.schedule.tests_in_own_place(listing)
    };
}

fn new_schedule(
    plan: &mut Plan,
    grouped: &GroupedListing,
    inputs: &PlanInputs,
    options: &Options,
) -> Schedule {
    let PlanInputs { listing, findings, .. } = *inputs;
    if options.again {
        plan.warnings.push(Warning::NoOrderToRepeat);
    }
    if let Some(flag) = &listing.ordered_by {
        plan.notes.push(Note::OrderedBy(flag.clone()));
    }
    if findings.asks_for_own_order() {
        plan.notes.push(Note::KeepsOwnOrder);
    }

    let mut ranked: Vec<RankedTest> = plan.tests.iter().map(PlannedTest::ranked).collect();
    if options.shadow {
        ranked.append(&mut shadowed(&plan.left_out));
    }
    let keeps_own_order = inputs.is_safer_unmoved && options.is_by_risk();
    let mut schedule = if keeps_own_order || listing.ordered_by.is_some() {
        let mut tests: Vec<usize> = ranked.iter().map(|ranked| ranked.test).collect();
        tests.sort_unstable();
        grouped.one_by_one(&tests)
    } else {
        grouped.arrange(&ranked)
    };
    if findings.limit_the_order() {
        let bound = plan.all_tests().filter(|test| findings.needs_its_place(&test.id));
        let bound: Vec<usize> = bound.map(|test| test.position).collect();
        schedule.start_in_own_order(&bound, listing);
    }
    schedule
}

/// What no edit reaches goes last and keeps the runner's own order, which disturbs less.
fn shadowed(left_out: &[PlannedTest]) -> Vec<RankedTest> {
    let mut tests = Vec::new();
    let mut unreached = Vec::new();
    for test in left_out {
        if test.reach == Reach::Unreached {
            unreached.push(test.ranked());
        } else {
            tests.push(test.ranked());
        }
    }
    unreached.sort_unstable_by_key(|ranked| ranked.test);
    tests.append(&mut unreached);
    tests
}

/// The tests of `order` that are still listed. The others are left out.
fn repeat(order: &[String], plan: &mut Plan, grouped: &GroupedListing) -> Schedule {
    let places: HashMap<&str, usize> = order.iter().map(String::as_str).zip(0..).collect();
    for mut test in plan.tests.extract_if(.., |test| !places.contains_key(test.id.as_str())) {
        test.reason = "was not in the last run".into();
        plan.left_out.push(test);
    }
    plan.tests.sort_by_key(|test| places[test.id.as_str()]);
    if order.len() > plan.tests.len() {
        plan.warnings.push(Warning::LacksTests(order.len() - plan.tests.len()));
    }
    let tests: Vec<usize> = plan.tests.iter().map(|test| test.position).collect();
    grouped.one_by_one(&tests)
}

/// A schedule may run more than the limits keep, for what a test needs before it.
fn account_for_added_tests(plan: &mut Plan, count: usize, options: &Options) {
    let mut runs = vec![false; count];
    for test in plan.schedule.order() {
        runs[test] = true;
    }
    if !options.shadow {
        plan.tests.extend(plan.left_out.extract_if(.., |test| runs[test.position]));
    }
    for test in &plan.other_shards {
        if runs[test.position] {
            plan.borrowed.insert(test.id.clone());
        }
    }
    if !plan.borrowed.is_empty() {
        plan.notes.push(Note::Borrowed(plan.borrowed.len()));
    }
}
