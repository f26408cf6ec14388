//! What a plugin logged, as the cases and the traces of one run.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use prio_core::Outcome;
use prio_formats::Case;
use serde::Deserialize;

use super::traces::{Logged, Shared, Trace};
use crate::ending::Ending;
use crate::exchange::Suite;
use crate::{Ran, SuiteRun, UnownedFailure, Warning};

/// The file that a plugin takes out of its folder when it cannot log an event.
pub(super) const INTACT: &str = "intact";

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    /// The file that each worker begins with.
    First(Vec<String>),
    /// How often each file is to run that is to run more than once, as in several projects.
    Repeated(Vec<(String, usize)>),
    Started(String),
    /// The file's own code has skipped a test, which it may not do next time.
    Skips(String),
    /// The user has picked only some of the file's tests.
    Cut(String),
    /// A file, its ending and its seconds.
    Finished(String, Ending, f64),
    /// The runner has ended the run itself, perhaps with files unfinished.
    Ended(()),
    Unowned(UnownedFailure),
    Interactive(()),
    /// The code that the runner's process ends with.
    Exited(i32),
    Warning(String),
    Traced(Box<Trace>),
    Shared(Shared),
}

#[derive(Default)]
struct Tally {
    run: SuiteRun,
    logged: Logged,
    cases: IndexMap<String, Case>,
    running: Vec<String>,
    repeated: HashMap<String, usize>,
    cut: HashSet<String>,
    has_exited_red: bool,
}

/// A case for each file, which may run in several projects, and may fail after its tests have passed.
pub(super) fn tally(suite: &Suite, ran: &mut Ran) -> (SuiteRun, Logged) {
    let mut tally = Tally::default();
    for event in suite.logs().into_iter().flatten() {
        tally.add(event, ran);
    }
    tally.run.has_lost_results = !suite.folder.join(INTACT).exists();
    if !ran.interrupted && !tally.run.has_lost_results {
        if ran.code != 0 {
            tally.fail_the_unfinished();
        }
        let has_tests = suite.listed.as_ref().is_some_and(|(listing, _)| !listing.tests.is_empty());
        tally.explain_exit(has_tests);
    }
    tally.take_back_partial_passes();
    tally.run.cases = tally.cases.into_values().collect();
    (tally.run, tally.logged)
}

impl Tally {
    fn add(&mut self, event: Event, ran: &mut Ran) {
        match event {
            Event::First(files) => self.run.warmed_up.extend(files),
            Event::Repeated(counts) => self.repeated.extend(counts),
            Event::Started(file) => self.running.push(file),
            Event::Skips(file) => _ = self.run.ran_in_part.insert(file),
            Event::Cut(file) => _ = self.cut.insert(file),
            Event::Finished(file, ending, seconds) => {
                if let Some(at) = self.running.iter().position(|it| *it == file) {
                    self.running.remove(at);
                }
                *self.logged.runs.entry(file.clone()).or_default() += 1;
                self.add_result(ending.case(file, seconds));
            }
            Event::Ended(()) => self.running.clear(),
            Event::Unowned(failure) => self.run.add_unowned_failure(failure),
            Event::Interactive(()) => self.run.is_interactive = true,
            Event::Exited(code) => self.has_exited_red = code != 0,
            Event::Warning(text) => ran.warn(Warning::FromPlugin(text)),
            Event::Traced(trace) => self.logged.traces.push(*trace),
            Event::Shared(shared) => self.logged.shared = Some(shared),
        }
    }

    fn add_result(&mut self, part: Case) {
        let whole = self.cases.entry(part.id.clone());
        let whole = whole.or_insert_with_key(|id| Ending::Skipped.case(id, 0.0));
        whole.seconds += part.seconds;
        whole.flaky |= part.flaky;
        if whole.outcome != Outcome::Failed && part.outcome != Outcome::Skipped {
            whole.outcome = part.outcome;
        }
    }

    /// A file that was running when its process died has failed.
    fn fail_the_unfinished(&mut self) {
        for file in std::mem::take(&mut self.running) {
            self.add_result(Ending::Failed.case(file, 0.0));
        }
    }

    fn explain_exit(&mut self, has_tests: bool) {
        let has_failed_test = self.cases.values().any(|case| case.outcome == Outcome::Failed);
        if self.has_exited_red && !has_failed_test {
            let kind = if has_tests { UnownedFailure::Running } else { UnownedFailure::Loading };
            self.run.unowned_failure.get_or_insert(kind);
        }
    }

    /// What did not run may be what failed last time, so such a pass must not clear that failure.
    fn take_back_partial_passes(&mut self) {
        for (id, case) in &mut self.cases {
            let runs = self.logged.runs.get(id).copied().unwrap_or(0);
            let lacks_a_run = self.repeated.get(id).is_some_and(|&wanted| runs < wanted);
            if !lacks_a_run && !self.cut.contains(id) {
                continue;
            }
            self.run.ran_in_part.insert(id.clone());
            if case.outcome == Outcome::Passed {
                case.outcome = Outcome::Skipped;
                case.flaky = false;
            }
        }
    }
}
