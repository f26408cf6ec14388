//! The debug log of what plugins have said. It has paths and names, and no setting's value.

use prio_impact::{Input, Observed, Owner, Use};
use prio_suite::Listing;
use tracing::{Level, debug, enabled};

use crate::observer::EVERYONE;
use crate::ran::SuiteRun;

pub(super) fn listing(listing: &Listing) {
    if !enabled!(Level::DEBUG) {
        return;
    }
    debug!(
        runner = listing.runner,
        project = listing.project,
        tests = listing.tests.len(),
        workers = listing.workers,
        filtered = listing.filtered,
        ordered_by = listing.ordered_by,
        "the runner has listed its tests"
    );
    for tests in listing.tests.chunk_by(|one, next| one.id.file == next.id.file) {
        debug!(file = tests[0].id.file, tests = tests.len(), "listed");
    }
}

pub(super) fn run(run: &SuiteRun) {
    if !enabled!(Level::DEBUG) {
        return;
    }
    debug!(
        finished = run.cases.len(),
        seconds = run.cases.iter().map(|case| case.seconds).sum::<f64>(),
        unowned_failure = ?run.unowned_failure,
        has_lost_results = run.has_lost_results,
        is_traced = run.traced.is_some(),
        "read a suite's events"
    );
    if let Some(traced) = &run.traced {
        traces(&traced.observed);
    }
}

fn traces(observed: &Observed) {
    debug!(uses = ?uses_of(observed, EVERYONE), "the tracer saw this outside all tests");
    for (number, context) in (0..).zip(&observed.contexts) {
        if !matches!(context.owner, Owner::Tests | Owner::Everyone) {
            let uses = uses_of(observed, number);
            debug!(code = ?context.owner, ?uses, "the tracer saw what code used");
        }
    }
    for (test, contexts) in &observed.tests {
        let mut uses = Vec::new();
        for &context in contexts {
            if context != EVERYONE {
                uses.extend(uses_of(observed, context));
            }
        }
        debug!(test, ?uses, "the tracer saw what a test used");
    }
}

fn uses_of(observed: &Observed, context: u32) -> Vec<&Use<u32>> {
    let mut uses = Vec::new();
    for &number in &observed.contexts[context as usize].uses {
        let used = &observed.uses[number as usize];
        // A test may ask for a package by any text, so only a key that exists is shown.
        if let Use::Reads(Input::Setting(key)) = used
            && !observed.environment.contains_key(key)
        {
            continue;
        }
        uses.push(used);
    }
    uses
}
