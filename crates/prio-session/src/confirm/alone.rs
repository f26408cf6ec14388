//! Runs a failed test's file alone, which is how most real failures are confirmed.
//!
//! A test that needs one of another file fails there too. So a repeat is believed only if something
//! explains it, and the earlier tests that are known to alter what it uses run before the file.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use prio_impact::{Reach, tests_that_alter_what_is_used};
use prio_plan::{Extent, PlannedTest};
use prio_repo::StoredTraces;
use prio_runners::{Ran, Tracing};
use prio_suite::{Finding, Granularity, GroupedListing, Listing, SetupCosts};

use super::progress::Progress;
use super::state::{AloneResults, Confirming, EditedFiles, uses_any};
use crate::attempt::{Attempt, PlannedSuite};
use crate::context::RunContext;
use crate::error::Error;
use crate::trials::{Reruns, outcomes_of};

/// With more files than this that pass alone, the order is the likelier cause.
const MAX_FILES: usize = 3;

/// What would explain a failure, the most convincing first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    /// Its last failure was confirmed, an edit reaches it, or it cannot need another file.
    Known,
    /// It has no trace that tells, and it may use a file that has changed.
    Possible,
}

/// A file with failures that have a cause.
struct Suspect<'a> {
    suite: PlannedSuite<'a>,
    file: &'a str,
    cause: Cause,
    /// The failed tests that have this cause.
    tests: Vec<&'a str>,
    seconds: f64,
    edited: EditedFiles,
}

pub(super) fn a_failure_repeats_alone(
    confirming: &mut Confirming,
    attempt: &Attempt,
) -> Result<bool, Error> {
    let mut all = Vec::new();
    for suite in attempt.planned_suites() {
        if suite.plan().extent == Extent::Planned && !suite.failed().is_empty() {
            all.append(&mut suspects(confirming, suite));
        }
    }
    all.sort_by(|a, b| a.cause.cmp(&b.cause).then(a.seconds.total_cmp(&b.seconds)));
    for suspect in all.iter().take(MAX_FILES) {
        let ran = run_alone(confirming, suspect)?;
        let results = confirming.alone.entry(suspect.suite.key.clone()).or_default();
        add_results(results, suspect, &ran);
        if !results.explained.is_empty() {
            return Ok(true);
        }
        if !results.failed.is_empty() {
            break;
        }
    }
    Ok(false)
}

fn suspects<'a>(confirming: &Confirming, suite: PlannedSuite<'a>) -> Vec<Suspect<'a>> {
    let failed = suite.failed();
    let edited = edited_since_last_run(confirming, suite).unwrap_or_default();
    let mut by_file: BTreeMap<&str, Vec<&PlannedTest>> = BTreeMap::new();
    for test in suite.plan().all_tests() {
        let file = suite.listing.tests[test.position].file_or_package();
        by_file.entry(file).or_default().push(test);
    }

    let mut suspects = Vec::new();
    for (file, tests) in by_file {
        let mut by_cause: BTreeMap<Cause, Vec<&str>> = BTreeMap::new();
        for test in &tests {
            if failed.contains(test.id.as_str())
                && let Some(cause) = cause_of(test, suite, &edited)
            {
                by_cause.entry(cause).or_default().push(&test.id);
            }
        }
        let seconds = tests.iter().map(|test| test.cost).sum();
        if let Some((cause, tests)) = by_cause.pop_first() {
            suspects.push(Suspect { suite, file, cause, tests, seconds, edited: edited.clone() });
        }
    }
    suspects
}

fn edited_since_last_run(
    confirming: &Confirming,
    suite: PlannedSuite,
) -> Result<EditedFiles, Error> {
    match confirming.context.store()?.latest_run(&suite.key.scope)? {
        Some(run) => Ok(confirming.edited_since(&run)),
        None => Ok(EditedFiles::default()),
    }
}

fn cause_of(test: &PlannedTest, suite: PlannedSuite, edited: &EditedFiles) -> Option<Cause> {
    // A failure with no finding comes from a report, and so from the plain command.
    let last_failure = suite.findings().failure_of(&test.id).map(|past| past.finding);
    let was_confirmed = test.failed_last && last_failure != Some(Finding::FailsUnconfirmed);
    // Under the plain command too, any other file may go to another worker.
    let cannot_rely_on_other_files = suite.listing.shares_processes && suite.listing.workers > 1;
    if was_confirmed || cannot_rely_on_other_files {
        return Some(Cause::Known);
    }
    match test.reach {
        Reach::Reached => Some(Cause::Known),
        Reach::Unknown if uses_any(&test.id, suite.run.traced.as_ref(), edited) => {
            Some(Cause::Possible)
        }
        Reach::Unknown | Reach::Unreached => None,
    }
}

fn run_alone(confirming: &mut Confirming, suspect: &Suspect) -> Result<Ran, Error> {
    let context = confirming.context;
    let suite = suspect.suite;
    let mut reruns = Reruns::of_suite(context, suite.key);
    let needs_a_trace = suspect.cause == Cause::Possible && suite.run.traced.is_none();
    if needs_a_trace && !context.options.without_traces {
        reruns.tracing = Tracing::Always;
    }
    let helpers = helpers_of(context, suspect).unwrap_or_default();
    let with_helpers = file_after_helpers(suspect, &helpers, suite.listing).len();
    let earlier_tests = with_helpers.saturating_sub(tests_in_file(suspect, suite.listing).len());
    (confirming.tell)(Progress::RunningAlone { file: suspect.file.into(), earlier_tests });
    reruns.run_chosen(&|listing| file_after_helpers(suspect, &helpers, listing))
}

/// The tests that alter what the suspect uses, by the stored traces and by those of the run that failed.
fn helpers_of(context: &RunContext, suspect: &Suspect) -> Result<BTreeSet<String>, Error> {
    let PlannedSuite { key, listing, run, .. } = suspect.suite;
    let Some(traced) = &run.traced else { return Ok(BTreeSet::new()) };
    if !listing.shares_processes {
        return Ok(BTreeSet::new());
    }
    let interpreter = Some(traced.observed.interpreter.as_str());
    let stored =
        StoredTraces::load(&context.workspace, context.store()?, &key.scope, interpreter, None)?;
    let rules = context.workspace.rules()?;
    let latest =
        traced.observed.clone().into_traces(&context.workspace.tree(), &rules, stored.found());
    let mut all_traces = Vec::from_iter(stored.found());
    all_traces.push(&latest);

    let mut earlier_in_file = Vec::new();
    for test in tests_in_file(suspect, listing) {
        let id = listing.tests[test].id.text.as_str();
        if suspect.tests.contains(&id) {
            break;
        }
        earlier_in_file.push(id);
    }
    let mut tests = tests_that_alter_what_is_used(&all_traces, &suspect.tests, &earlier_in_file);
    for test in &suspect.tests {
        let used = traced.observed.files_used_by(test).unwrap_or_default();
        for (writer, files) in &traced.written_by {
            if files.iter().any(|file| used.contains(file.as_str())) {
                tests.insert(writer.clone());
            }
        }
    }
    Ok(tests)
}

/// The positions of the tests of the suspect's file.
fn tests_in_file(suspect: &Suspect, listing: &Listing) -> Vec<usize> {
    let all = 0..listing.tests.len();
    all.filter(|&test| listing.tests[test].file_or_package() == suspect.file).collect()
}

/// The suspect's file, after those of `helpers` that the runner puts before it.
fn file_after_helpers(
    suspect: &Suspect,
    helpers: &BTreeSet<String>,
    listing: &Listing,
) -> Vec<String> {
    let no_costs = SetupCosts::new();
    let pairs = &suspect.suite.planned.pairs;
    let grouped = GroupedListing::new(listing, &no_costs, pairs, Granularity::Test);
    let mut to_come: HashSet<usize> =
        grouped.whole_files(tests_in_file(suspect, listing)).order().collect();

    let mut chosen = Vec::new();
    for test in listing.own_order() {
        if to_come.is_empty() {
            break;
        }
        let id = &listing.tests[test].id.text;
        if to_come.remove(&test) || helpers.contains(id) {
            chosen.push(id.clone());
        }
    }
    chosen
}

fn add_results(results: &mut AloneResults, suspect: &Suspect, ran: &Ran) {
    let failed_before = suspect.suite.failed();
    let traced = ran.suites.iter().find_map(|suite| suite.traced.as_ref());
    for (test, has_failed) in outcomes_of(ran) {
        if !failed_before.contains(test.as_str()) {
            continue;
        }
        if !has_failed {
            results.passed.insert(test);
            continue;
        }
        let has_cause = suspect.tests.contains(&test.as_str())
            && (suspect.cause == Cause::Known || uses_any(&test, traced, &suspect.edited));
        if has_cause {
            results.explained.insert(test.clone());
        }
        results.failed.insert(test);
    }
}
