//! Which tests are best run first.

use prio_core::Order;
use prio_impact::Reach;

use crate::inputs::{Options, PlanInputs};
use crate::messages::Error;
use crate::plan::PlannedTest;

/// The last run's failures go first for as long as they take no more than this many seconds.
const NO_WAIT: f64 = 2.0;
/// A test that has passed so often since it failed is as good as any other.
const PASSES_TO_FORGET: usize = 10;

pub(crate) fn rank(inputs: &PlanInputs, options: &Options) -> Result<Order, Error> {
    let technique = options.technique;
    match technique.order(inputs.evidence, options.seed) {
        Ok(order) if options.is_by_risk() => Ok(quick_failures_first(&order, inputs)),
        Ok(order) => Ok(order),
        Err(missing) => Err(Error::Missing { technique: technique.name().into(), missing }),
    }
}

/// `risk` puts a failure behind tests that are much quicker. Whoever has just seen it fail expects
/// it first, and where it is quick itself, that keeps nobody waiting.
fn quick_failures_first(order: &Order, inputs: &PlanInputs) -> Order {
    let evidence = inputs.evidence;
    let mut first = Vec::new();
    let mut others = Vec::new();
    let mut spent = 0.0;
    for &test in order.iter() {
        let cost = evidence.costs()[test];
        if evidence.hints(test).edited {
            first.push(test);
        } else if inputs.track_record(test).failed_last() && spent + cost <= NO_WAIT {
            first.push(test);
            spent += cost;
        } else {
            others.push(test);
        }
    }
    first.append(&mut others);
    Order::new(first, evidence.test_count()).expect("they are those of an order")
}

/// What the change cannot reach goes last and keeps the runner's own order, which disturbs less.
pub(crate) fn keep_own_order_where_unreached(tests: &mut Vec<PlannedTest>, inputs: &PlanInputs) {
    let mut settled: Vec<PlannedTest> =
        tests.extract_if(.., |test| is_settled(test.position, inputs)).collect();
    settled.sort_unstable_by_key(|test| test.position);
    tests.append(&mut settled);
}

/// Whether traces show that the change cannot reach `test`, and nothing else speaks for it.
fn is_settled(test: usize, inputs: &PlanInputs) -> bool {
    let selection = inputs.selection;
    if !selection.keeps_all().is_empty() || !selection.places_of(test).is_empty() {
        return false;
    }
    // A test that the runner skips never gets a trace.
    if selection.reach(test) != Reach::Unreached && !inputs.skipped_last[test] {
        return false;
    }
    let record = inputs.track_record(test);
    let has_failed_of_late = record.failures() > 0 && record.passes_in_a_row() < PASSES_TO_FORGET;
    let hints = inputs.evidence.hints(test);
    !has_failed_of_late && !hints.edited && hints.severity == 1.0
}
