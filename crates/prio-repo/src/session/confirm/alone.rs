//! Runs a failed test's file alone, which is how most real failures are confirmed.
//!
//! A test that needs one of another file fails there too. So a repeat is believed only if something
//! explains it, and the earlier tests that are known to alter what it uses run before the file.

use std::collections::{BTreeMap, HashSet};

use prio_impact::{Traces, tests_that_alter_what_is_used};
use prio_runners::{Ran, Tracing};
use prio_store::Store;
use prio_suite::{Finding, Granularity, GroupedListing, Listing, SetupCosts};

use super::changes::{ChangedFiles, uses_any};
use super::{Confirming, Progress};
use crate::session::attempt::{Attempt, PlannedSuite};
use crate::session::retry::Extent;
use crate::session::trials::{Reruns, outcomes_of};
use crate::traces::{self, WorkTree};
use crate::{Error, PlannedTest, Reach};

/// With more files than this that pass alone, the order is the likelier cause.
const MAX_FILES: usize = 3;

/// How the failed tests of one suite ended with their files alone.
#[derive(Default)]
pub(super) struct Results {
    pub(super) passed: HashSet<String>,
    pub(super) failed: HashSet<String>,
    /// Those of the failed for which there is a cause.
    pub(super) explained: HashSet<String>,
}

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
    changed: ChangedFiles,
}

impl Confirming<'_> {
    pub(super) fn a_failure_repeats_alone(&mut self, attempt: &Attempt) -> Result<bool, Error> {
        let mut suspects = Vec::new();
        for suite in attempt.planned_suites() {
            if suite.decision.extent == Extent::Planned && !suite.failed().is_empty() {
                suspects.append(&mut self.suspects(suite));
            }
        }
        suspects.sort_by(|a, b| a.cause.cmp(&b.cause).then(a.seconds.total_cmp(&b.seconds)));
        for suspect in suspects.iter().take(MAX_FILES) {
            let ran = self.run_alone(suspect)?;
            let results = self.alone.entry(suspect.suite.key.clone()).or_default();
            results.add(suspect, &ran);
            if !results.explained.is_empty() {
                return Ok(true);
            }
            if !results.failed.is_empty() {
                break;
            }
        }
        Ok(false)
    }

    fn suspects<'a>(&self, suite: PlannedSuite<'a>) -> Vec<Suspect<'a>> {
        let failed = suite.failed();
        let changed = self.changed_since_last_run(suite).unwrap_or_default();
        let mut by_file: BTreeMap<&str, Vec<&PlannedTest>> = BTreeMap::new();
        for test in suite.decision.planned.all() {
            let file = suite.listing.tests[test.index].file_or_package();
            by_file.entry(file).or_default().push(test);
        }

        let mut suspects = Vec::new();
        for (file, tests) in by_file {
            let mut by_cause: BTreeMap<Cause, Vec<&str>> = BTreeMap::new();
            for test in tests.iter().filter(|it| failed.contains(it.test.as_str())) {
                if let Some(cause) = cause_of(test, suite, &changed) {
                    by_cause.entry(cause).or_default().push(&test.test);
                }
            }
            let seconds = tests.iter().map(|test| test.cost).sum();
            if let Some((cause, tests)) = by_cause.pop_first() {
                let changed = changed.clone();
                suspects.push(Suspect { suite, file, cause, tests, seconds, changed });
            }
        }
        suspects
    }

    fn changed_since_last_run(&self, suite: PlannedSuite) -> Result<ChangedFiles, Error> {
        match Store::open_read_only(&self.session.store)?.latest_run(&suite.key.scope)? {
            Some(run) => self.changed_since(&run),
            None => Ok(ChangedFiles::new()),
        }
    }

    fn run_alone(&mut self, suspect: &Suspect) -> Result<Ran, Error> {
        let suite = suspect.suite;
        let mut reruns = Reruns::of_suite(self.session, suite.key);
        if suspect.cause == Cause::Possible && suite.run.traced.is_none() {
            reruns.tracing =
                if self.session.without_traces { Tracing::Never } else { Tracing::Always };
        }
        let helpers = self.tests_that_alter_what_it_uses(suspect).unwrap_or_default();
        let first_try = file_after_helpers(suspect, &helpers, suite.listing);
        let file = suite.listing.tests.iter().filter(|test| test.file_or_package() == suspect.file);
        let earlier_tests = first_try.len().saturating_sub(file.count());
        (self.tell)(Progress::RunningAlone { file: suspect.file.into(), earlier_tests });
        reruns.run_chosen(&|listing| file_after_helpers(suspect, &helpers, listing))
    }

    /// By the stored traces, and by those of the run that failed.
    fn tests_that_alter_what_it_uses(&self, suspect: &Suspect) -> Result<HashSet<String>, Error> {
        let PlannedSuite { key, listing, run, .. } = suspect.suite;
        let Some(traced) = run.traced.as_ref().filter(|_| listing.shares_processes) else {
            return Ok(HashSet::new());
        };
        let store = Store::open_read_only(&self.session.store)?;
        let interpreter = Some(traced.observed.interpreter.as_str());
        let stored = traces::load(&store, &key.scope, interpreter)?.and_then(Result::ok);
        let policy = self.session.repo.policy(&self.session.store)?;
        let tree = WorkTree::new(self.session.repo, &policy);
        let latest = traced.observed.clone().into_traces(&tree, &policy, stored.as_ref());

        let in_file = listing.tests.iter().filter(|test| test.file_or_package() == suspect.file);
        let ids = in_file.map(|test| test.id.text.as_str());
        let company: Vec<&str> = ids.take_while(|test| !suspect.tests.contains(test)).collect();
        let all_traces: Vec<&Traces> = stored.iter().chain([&latest]).collect();
        let mut tests = HashSet::from_iter(tests_that_alter_what_is_used(
            &all_traces,
            &suspect.tests,
            &company,
        ));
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
}

fn cause_of(test: &PlannedTest, suite: PlannedSuite, changed: &ChangedFiles) -> Option<Cause> {
    // A failure with no finding comes from a report, and so from the plain command.
    let last_failure = suite.decision.findings.failure_of(&test.test).map(|past| past.finding);
    let was_confirmed = test.failed_last && last_failure != Some(Finding::FailsUnconfirmed);
    // Under the plain command too, any other file may go to another worker.
    let cannot_rely_on_other_files = suite.listing.shares_processes && suite.listing.workers > 1;
    match test.reach {
        _ if was_confirmed || cannot_rely_on_other_files => Some(Cause::Known),
        Reach::Reached => Some(Cause::Known),
        Reach::Unknown if uses_any(&test.test, suite.run.traced.as_ref(), changed) => {
            Some(Cause::Possible)
        }
        Reach::Unknown | Reach::Unreached => None,
    }
}

/// The suspect's file, after those of `helpers` that the runner puts before it.
fn file_after_helpers(
    suspect: &Suspect,
    helpers: &HashSet<String>,
    listing: &Listing,
) -> Vec<String> {
    let no_costs = SetupCosts::new();
    let suite =
        GroupedListing::new(listing, &no_costs, &suspect.suite.decision.pairs, Granularity::Test);
    let is_in_file = |&test: &usize| listing.tests[test].file_or_package() == suspect.file;
    let file = suite.whole_files((0..listing.tests.len()).filter(is_in_file));
    let mut to_come: HashSet<usize> = file.order().collect();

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

impl Results {
    fn add(&mut self, suspect: &Suspect, ran: &Ran) {
        let failed_before = suspect.suite.failed();
        let traced = ran.suites.iter().find_map(|suite| suite.traced.as_ref());
        for (test, has_failed) in outcomes_of(ran) {
            if !failed_before.contains(test.as_str()) {
                continue;
            }
            if !has_failed {
                self.passed.insert(test);
                continue;
            }
            let has_cause = suspect.tests.contains(&test.as_str())
                && (suspect.cause == Cause::Known || uses_any(&test, traced, &suspect.changed));
            if has_cause {
                self.explained.insert(test.clone());
            }
            self.failed.insert(test);
        }
    }
}
