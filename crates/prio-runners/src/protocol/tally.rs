//! Adds up the logs of one suite to a case for each test.

use std::collections::BTreeMap;
use std::mem;

use foldhash::{HashMap, HashSet};
use prio_core::{MAX_AMOUNT, Outcome};
use prio_formats::Case;

use super::events::{Event, Finished, SetupTime};
use crate::ending::Ending;
use crate::ran::{SuiteRun, UnownedFailure};

#[derive(Default)]
pub(super) struct Tally {
    /// What the plugin itself said.
    pub(super) warnings: Vec<String>,
    /// How many processes owe a file of traces.
    pub(super) tracers: usize,
    run: SuiteRun,
    results: Vec<LoggedResult>,
    unfinished: Vec<Unfinished>,
    logs: usize,
    named_first: Option<Vec<String>>,
    /// The tests that are to run more than once.
    repeated: HashMap<String, usize>,
    cut: HashSet<String>,
    /// By set-up, and then by its part.
    setup_times: BTreeMap<String, BTreeMap<String, Vec<f64>>>,
    is_green: bool,
    has_stopped: bool,
    has_recovered: bool,
    exit_code: Option<i32>,
}

struct LoggedResult {
    finished: Finished,
    log: usize,
}

/// A test that was running when its log ended.
struct Unfinished {
    test: String,
    log: usize,
}

impl Tally {
    pub(super) fn add_log(&mut self, events: Vec<Event>) {
        self.run.warmed_up.extend(first_to_run(&events));
        let mut running = Vec::new();
        for event in events {
            self.add(event, &mut running);
        }
        for test in running {
            self.unfinished.push(Unfinished { test, log: self.logs });
        }
        self.logs += 1;
    }

    fn add(&mut self, event: Event, running: &mut Vec<String>) {
        match event {
            Event::First(tests) => self.named_first.get_or_insert_default().extend(tests),
            Event::Repeated(counts) => self.repeated.extend(counts),
            Event::Started(test) => running.push(test),
            Event::Finished(finished) => {
                remove_once(running, &finished.test);
                self.results.push(LoggedResult { finished, log: self.logs });
            }
            Event::Abandoned(test) => remove_once(running, &test),
            Event::Skips(test) => {
                self.run.ran_in_part.insert(test);
            }
            Event::Cut(test) => {
                self.cut.insert(test);
            }
            Event::Setup(SetupTime { setup, part, seconds }) => {
                let times = self.setup_times.entry(setup).or_default().entry(part).or_default();
                times.push(seconds.clamp(0.0, MAX_AMOUNT));
            }
            Event::Ended(()) => running.clear(),
            Event::Stopped(()) => self.has_stopped = true,
            Event::Recovered(()) => self.has_recovered = true,
            Event::Unowned(failure) => self.run.add_unowned_failure(failure),
            Event::Green(()) => self.is_green = true,
            Event::Exited(code) => self.exit_code = Some(code),
            Event::Interactive(()) => self.run.is_interactive = true,
            Event::Tracing { is_slow } => {
                self.tracers += 1;
                self.run.is_slowed |= is_slow;
            }
            Event::Warning(text) => self.warnings.push(text),
        }
    }

    pub(super) fn has_results(&self) -> bool {
        !self.results.is_empty()
    }

    /// How often each of the tests that were to run more than once has finished.
    pub(super) fn runs_of_repeated(&self) -> HashMap<String, usize> {
        let mut runs = HashMap::default();
        for LoggedResult { finished, .. } in &self.results {
            if self.repeated.contains_key(&finished.test) {
                *runs.entry(finished.test.clone()).or_default() += 1;
            }
        }
        runs
    }

    /// Finds the failures that no event tells of. Only for whole logs of a run that the user let
    /// come to its end.
    pub(super) fn infer_failures(&mut self, command_code: i32, has_tests: bool) {
        // A runner may take a test whose process died for skipped, and so the run for green.
        self.recover();
        // A runner may set its code only after the plugin has logged it.
        let has_exited_green = self.exit_code == Some(0) && command_code == 0;
        let was_stopped = self.has_stopped && self.results.iter().any(LoggedResult::has_failed);
        if !has_exited_green && !was_stopped {
            self.fail_the_unfinished();
        }
        let has_failed_test = self.results.iter().any(LoggedResult::has_failed);
        if self.exit_code.is_some_and(|code| code != 0) && !has_failed_test {
            let kind = if has_tests { UnownedFailure::Running } else { UnownedFailure::Loading };
            self.run.unowned_failure.get_or_insert(kind);
        }
    }

    /// It acts once, on the failures that were logged.
    fn recover(&mut self) {
        if !mem::take(&mut self.has_recovered) {
            return;
        }
        for result in self.results.iter_mut().filter(|result| result.has_failed()) {
            result.finished.ending = Ending::Flaky;
        }
    }

    /// A test that was running when its process died has failed, unless another took it over.
    fn fail_the_unfinished(&mut self) {
        let mut unfinished = mem::take(&mut self.unfinished);
        unfinished.retain(|test| !self.has_finished_elsewhere(test));
        for Unfinished { test, log } in unfinished {
            let finished = Finished { test, ending: Ending::Failed, seconds: 0.0, clock: u64::MAX };
            self.results.push(LoggedResult { finished, log });
        }
    }

    fn has_finished_elsewhere(&self, Unfinished { test, log }: &Unfinished) -> bool {
        self.results.iter().any(|result| result.log != *log && result.finished.test == *test)
    }

    pub(super) fn finish(mut self) -> SuiteRun {
        self.cut_those_that_lack_a_run();
        self.recover();
        self.run.exit_code = self.exit_code;
        let mut run = self.run;
        self.results.sort_by_key(|result| result.finished.clock);
        run.cases = one_case_for_each_test(&self.results);
        // What did not run may be what failed last time, so such a pass must not clear that failure.
        for case in &mut run.cases {
            if self.cut.contains(&case.id) {
                run.ran_in_part.insert(case.id.clone());
                take_back_pass(case);
            }
        }
        for (setup, parts) in self.setup_times {
            let seconds: f64 = parts.values().map(|times| mean(times)).sum();
            run.setups.insert(setup, seconds.min(MAX_AMOUNT));
        }
        if let Some(tests) = self.named_first {
            run.warmed_up = tests.into_iter().collect();
        }
        if self.is_green {
            run.unowned_failure = None;
        }
        run
    }

    fn cut_those_that_lack_a_run(&mut self) {
        for (test, runs) in self.runs_of_repeated() {
            if runs < self.repeated[&test] {
                self.cut.insert(test);
            }
        }
    }
}

impl LoggedResult {
    fn has_failed(&self) -> bool {
        self.finished.has_failed()
    }
}

/// The test that paid for the warm-up of the process that logged `events`.
fn first_to_run(events: &[Event]) -> Option<String> {
    for event in events {
        if let Event::Finished(finished) = event
            && !matches!(finished.ending, Ending::Skipped)
        {
            return Some(finished.test.clone());
        }
    }
    None
}

fn remove_once(running: &mut Vec<String>, test: &str) {
    if let Some(position) = running.iter().position(|other| other == test) {
        running.remove(position);
    }
}

/// A test may run in several projects, and a file may fail after its tests have passed.
fn one_case_for_each_test(results: &[LoggedResult]) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::with_capacity(results.len());
    let mut positions: HashMap<&str, usize> = HashMap::default();
    for LoggedResult { finished, .. } in results {
        let case = finished.ending.case(&finished.test, finished.seconds);
        let position = *positions.entry(&finished.test).or_insert(cases.len());
        match cases.get_mut(position) {
            Some(whole) => add_part(whole, &case),
            None => cases.push(case),
        }
    }
    cases
}

fn add_part(whole: &mut Case, part: &Case) {
    whole.seconds = (whole.seconds + part.seconds).min(MAX_AMOUNT);
    whole.flaky |= part.flaky;
    if whole.outcome != Outcome::Failed && part.outcome != Outcome::Skipped {
        whole.outcome = part.outcome;
    }
}

fn take_back_pass(case: &mut Case) {
    if case.outcome == Outcome::Passed {
        case.outcome = Outcome::Skipped;
        case.flaky = false;
    }
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}
