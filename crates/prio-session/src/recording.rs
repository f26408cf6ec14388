//! Makes records of what ran, and hands them to their destination.

use std::mem;
use std::time::Instant;

use prio_formats::CoverageReport;
use prio_repo::Job;
use prio_runners::SuiteRun;
use prio_store::Batch;

use crate::attempt::{AttemptedSuite, SuiteKey, SuitePlan};
use crate::confirm::Confirmed;
use crate::context::RunContext;
use crate::destination::{FilesAfterRun, Recorded, Results, SuiteRecord};
use crate::known::interpreter_of;
use crate::vouching::what_vouches;
use crate::warning::Warning;

/// What the runs of all the command's suites have in common.
struct Stamp {
    was_dirty: bool,
    was_interrupted: bool,
}

pub(crate) fn record(
    context: &RunContext,
    confirmed: Confirmed,
    job: Job,
    was_dirty: bool,
    warnings: &mut Vec<Warning>,
) -> Recorded {
    let began = Instant::now();
    let Confirmed { attempt, mut lessons, .. } = confirmed;
    let stamp = Stamp { was_dirty, was_interrupted: attempt.interrupted };
    let mut files = FilesAfterRun { workspace: &context.workspace, tree: None };

    let is_timed = attempt.suites.len() == 1 && attempt.code == 0 && !context.options.coverage;
    let mut records = Vec::new();
    for (number, AttemptedSuite { outcome, mut run }) in attempt.suites.into_iter().enumerate() {
        let planned = outcome.as_ref().and_then(|outcome| outcome.planned.as_ref());
        let mut batch = batch_of(context, &mut run, planned, number, &stamp);
        let mut observed = None;
        let mut own_seconds = 0.0;
        if let Some(outcome) = &outcome {
            if let Some(lessons) = lessons.remove(&outcome.key) {
                batch.findings = lessons.findings;
                batch.pairs = lessons.pairs;
            }
            let checked = Instant::now();
            observed = what_vouches(context, &mut run, &batch, &mut files, warnings);
            own_seconds = outcome.seconds + checked.elapsed().as_secs_f64();
        }
        let mut whole_seconds = None;
        if is_timed && !batch.partial {
            whole_seconds = outcome.as_ref().map(|outcome| attempt.seconds - outcome.seconds);
        }
        let fingerprint =
            planned.map(|planned| planned.plan.fingerprint.clone()).unwrap_or_default();
        let interpreter = interpreter_of(batch.listing.as_ref());
        let key = outcome.as_ref().map(|outcome| {
            let SuiteKey { scope, number } = &outcome.key;
            format!("{scope} {number} {} {fingerprint}", interpreter.unwrap_or_default())
        });
        records.push(SuiteRecord {
            whole_seconds,
            scope: context.scope_of(batch.listing.as_ref()),
            batch,
            fingerprint,
            key,
            has_failed_test: run.has_failed_test(),
            is_slowed: is_slowed(context, &run),
            setup_costs: mem::take(&mut run.setups),
            observed,
            own_seconds,
        });
    }
    let results = Results {
        suites: records,
        job,
        started: context.clock,
        files,
        known: context.opened_store(),
        sharing: context.sharing.as_ref(),
    };
    let recorded = context.destination.save(results, warnings);
    tracing::debug!(?recorded, took = ?began.elapsed(), "recorded");
    recorded
}

/// The run of the command's suite with this `number`. It takes the listing and the coverage of `run`.
fn batch_of(
    context: &RunContext,
    run: &mut SuiteRun,
    planned: Option<&SuitePlan>,
    number: usize,
    stamp: &Stamp,
) -> Batch {
    let mut id = context.id();
    if number > 0 {
        id = format!("{id}-{number}");
    }
    let mut batch = prio_repo::batch_of(context.repo, &id, &run.cases, stamp.was_dirty);
    let recorded = &mut batch.history.runs[0];
    recorded.time = Some(context.timestamp().as_millisecond());
    for (result, case) in recorded.results.iter_mut().zip(&run.cases) {
        result.inflated = is_slowed(context, run) || run.warmed_up.contains(&case.id);
    }

    let mut in_other_shards = 0;
    if let Some(planned) = planned {
        batch.deleted = planned.deleted.clone();
        in_other_shards = planned.plan.other_shards.len();
    }
    batch.partial = stamp.was_interrupted;
    if let Some((listing, _)) = run.listed.take() {
        batch.partial |=
            listing.filtered || run.cases.len() + in_other_shards < listing.tests.len();
        batch.listing = Some(listing);
    }
    if let Some(report) = run.coverage.take() {
        let report = of_whole_passes(report, run);
        batch.coverage.push(prio_repo::snapshot(context.repo, report, context.repo.root()));
    }
    batch
}

fn is_slowed(context: &RunContext, run: &SuiteRun) -> bool {
    let options = context.options;
    run.is_slowed || options.coverage && options.runner.description().measures_coverage()
}

/// A test that failed or was cut short has not shown all that it reaches.
fn of_whole_passes(mut report: CoverageReport, run: &SuiteRun) -> CoverageReport {
    let passed = run.whole_passes();
    report.tests.retain(|test, _| passed.contains(test.as_str()));
    report
}
