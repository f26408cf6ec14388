//! Adds the events of `go test -json` up to cases.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Instant;

use indexmap::IndexMap;
use jiff::Timestamp;
use prio_core::{MAX_AMOUNT, Outcome};
use prio_formats::Case;
use prio_suite::Listing;

use super::event::{Action, Event};
use super::failures::{FailureSigns, is_build_failure};
use crate::ending::Ending;
use crate::{Ran, SuiteRun, UnownedFailure};

/// Go does not say how long it links a package's tests, so each gets a share of the time in which
/// none ran. More than this is taken for compiling, which its cache saves next time.
const MAX_LINK_SECONDS: f64 = 0.5;

pub(super) struct Tally<'a> {
    started: Instant,
    workers: usize,
    listed: HashSet<&'a str>,
    packages: BTreeMap<String, PackageRun>,
    suite: SuiteRun,
}

impl<'a> Tally<'a> {
    pub(super) fn new(listing: &'a Listing) -> Self {
        Self {
            started: Instant::now(),
            workers: listing.workers,
            listed: listing.ids().map(|id| id.text.as_str()).collect(),
            packages: BTreeMap::new(),
            suite: SuiteRun::default(),
        }
    }

    /// Before 1.24, Go tells of a failed build outside its events.
    pub(super) fn add_plain(&mut self, line: &str) {
        if is_build_failure(line) {
            self.suite.add_unowned_failure(UnownedFailure::Loading);
        }
    }

    pub(super) fn add(&mut self, event: &Event) {
        let package = self.packages.entry(event.package.clone()).or_default();
        let Some(test) = &event.test else {
            package.add_own(event);
            self.add_plain(&event.output);
            return;
        };
        package.signs.read_of_test(&event.output);
        if event.action == Action::Skip
            && let Some((top, _)) = test.split_once('/')
        {
            self.suite.ran_in_part.insert(format!("{} {top}", event.package));
        }
        // Subtests are not listed.
        let id = format!("{} {test}", event.package);
        if self.listed.contains(id.as_str()) {
            package.add_of_test(id, event);
        }
    }

    pub(super) fn finish(mut self, ran: &Ran) -> SuiteRun {
        let link_seconds = self.link_seconds();
        for (name, mut package) in self.packages {
            let end = package.end.unwrap_or_default();
            if end.has_failed && !ran.interrupted {
                if !package.has_failed_test() || !package.signs.blame_tests_alone() {
                    self.suite.add_unowned_failure(UnownedFailure::Running);
                }
                package.blame();
            }
            if end.seconds > 0.0 && !package.is_cached && !package.cases.is_empty() {
                let outside_tests = package.fit_cases_into(end.seconds);
                self.suite.setups.insert(name, outside_tests + link_seconds);
            }
            self.suite.cases.extend(package.cases.into_values());
        }
        self.suite
    }

    /// Each package's share of the time in which the workers ran no tests.
    fn link_seconds(&self) -> f64 {
        let mut ended = 0;
        let mut busy = 0.0;
        for end in self.packages.values().filter_map(|package| package.end) {
            ended += 1;
            busy += end.seconds;
        }
        let available = self.started.elapsed().as_secs_f64() * self.workers.min(ended) as f64;
        let idle = (available - busy) / ended.max(1) as f64;
        idle.clamp(0.0, MAX_LINK_SECONDS)
    }
}

/// What has become of one package so far.
#[derive(Default)]
struct PackageRun {
    /// When each test that has not ended last started or went on, if Go said.
    running: HashMap<String, Option<Timestamp>>,
    cases: IndexMap<String, Case>,
    is_cached: bool,
    signs: FailureSigns,
    end: Option<PackageEnd>,
}

#[derive(Clone, Copy, Default)]
struct PackageEnd {
    has_failed: bool,
    seconds: f64,
}

impl PackageRun {
    fn add_own(&mut self, event: &Event) {
        self.signs.read_of_package(&event.output);
        self.is_cached |= event.output.contains("\t(cached)");
        if matches!(event.action, Action::Pass | Action::Fail) {
            self.end = Some(PackageEnd {
                has_failed: event.action == Action::Fail,
                seconds: event.elapsed.clamp(0.0, MAX_AMOUNT),
            });
        }
    }

    fn add_of_test(&mut self, id: String, event: &Event) {
        match event.action {
            Action::Run | Action::Continue => {
                self.running.insert(id, event.time());
            }
            Action::Pause => {
                self.running.remove(&id);
            }
            Action::Pass => self.end_test(id, Ending::Passed, event),
            Action::Fail => self.end_test(id, Ending::Failed, event),
            Action::Skip => self.end_test(id, Ending::Skipped, event),
            Action::Output | Action::BuildOutput | Action::Other => {}
        }
    }

    fn end_test(&mut self, id: String, ending: Ending, event: &Event) {
        // Go rounds to hundredths, and leaves parallel subtests out of their test's time.
        let mut measured = 0.0;
        if let Some(since) = self.running.remove(&id).flatten()
            && let Some(now) = event.time()
        {
            measured = now.duration_since(since).as_secs_f64();
        }
        let case = ending.case(&id, event.elapsed.max(measured));
        let Some(earlier) = self.cases.get_mut(&id) else {
            self.cases.insert(id, case);
            return;
        };
        // `-count` and `-cpu` repeat a test.
        earlier.seconds += case.seconds;
        if case.outcome == Outcome::Failed {
            earlier.outcome = Outcome::Failed;
        }
    }

    fn has_failed_test(&self) -> bool {
        self.cases.values().any(|case| case.outcome == Outcome::Failed)
    }

    /// A package failed, so the tests that were running have. If none was and none has failed, as
    /// when `TestMain` finds a leak, none of them can be said to have passed.
    fn blame(&mut self) {
        // Neither another test's panic nor a full disk says anything of a test.
        if self.signs.has_full_disk || (self.signs.has_own_panic && self.has_failed_test()) {
            return;
        }
        let mut running = Vec::from_iter(self.running.keys());
        running.sort();
        for id in running {
            self.cases.insert(id.clone(), Ending::Failed.case(id, 0.0));
        }
        if !self.has_failed_test() {
            for case in self.cases.values_mut() {
                case.outcome = Outcome::Failed;
            }
        }
    }

    /// Parallel tests overlap, so together they get no more than the `seconds` that the package
    /// took. Returns what is left of those.
    fn fit_cases_into(&mut self, seconds: f64) -> f64 {
        let in_tests: f64 = self.cases.values().map(|case| case.seconds).sum();
        if in_tests <= seconds {
            return seconds - in_tests;
        }
        for case in self.cases.values_mut() {
            case.seconds *= seconds / in_tests;
        }
        0.0
    }
}

#[cfg(test)]
mod tests {
    use prio_core::Outcome::{self, Failed, Passed};
    use prio_suite::{Listing, TestId};
    use serde_json::json;

    use crate::SuiteRun;
    use crate::UnownedFailure::{Loading, Running};

    /// Each step is an action, then its test or `-`, and then its output.
    fn tally(steps: &str) -> SuiteRun {
        let listing = Listing::of(["m A", "m B"].map(TestId::new));
        let mut tally = super::Tally::new(&listing);
        for step in steps.split("; ") {
            let words = Vec::from_iter(step.splitn(3, ' '));
            let test = (words[1] != "-").then_some(words[1]);
            let output = words.get(2).unwrap_or(&"");
            let event = json!({"Action": words[0], "Package": "m", "Test": test, "Output": output});
            tally.add(&serde_json::from_value(event).unwrap());
        }
        tally.finish(&Default::default())
    }

    #[test]
    fn a_failure_has_an_owner_only_if_go_blames_one_test_for_certain() {
        let table: [(&str, _, &[Outcome]); 8] = [
            ("pass A; fail B; output - FAIL", None, &[Passed, Failed]),
            ("run A; output B panic: no [recovered]; fail B", None, &[Failed]),
            ("pass A; run B; output B panic: late", Some(Running), &[Passed, Failed]),
            ("fail A; pass B; output - panic: late", Some(Running), &[Failed, Passed]),
            ("output B WARNING: DATA RACE; fail B; output - FAIL", Some(Running), &[Failed]),
            ("pass A; output - PASS; output - a leak", Some(Running), &[Failed]),
            ("pass A; output - testing: no space left on device", Some(Running), &[Passed]),
            ("output - FAIL\tm [build failed]", Some(Loading), &[]),
        ];
        for (steps, unowned, outcomes) in table {
            let run = tally(&format!("{steps}; fail -"));
            assert_eq!(run.unowned_failure, unowned, "{steps}");
            assert_eq!(
                Vec::from_iter(run.cases.iter().map(|case| case.outcome)),
                outcomes,
                "{steps}"
            );
        }
    }

    #[test]
    fn a_test_with_a_skipped_subtest_has_run_in_part() {
        let run = tally("skip A/x/y; pass A/x; pass A; pass B/x; pass B; pass -");
        assert_eq!(Vec::from_iter(run.ran_in_part), ["m A"]);
    }

    #[test]
    fn a_repeated_test_is_one_case_that_fails_if_any_try_does() {
        let run = tally("pass A; pass B; fail A; pass B; pass A; output - FAIL; fail -");
        assert_eq!(Vec::from_iter(run.cases.iter().map(|case| case.outcome)), [Failed, Passed]);
    }

    #[test]
    fn any_elapsed_time_gives_seconds_that_can_be_recorded() {
        let listing = Listing::of([TestId::new("m TestA")]);
        for (test, package) in [("-0.0", "0.5"), ("-1", "-1"), ("1e300", "1e300")] {
            let mut tally = super::Tally::new(&listing);
            for fields in
                [format!(r#""Test":"TestA","Elapsed":{test}"#), format!(r#""Elapsed":{package}"#)]
            {
                let event = format!(r#"{{"Action":"pass","Package":"m",{fields}}}"#);
                tally.add(&serde_json::from_str(&event).unwrap());
            }
            let run = tally.finish(&Default::default());
            let mut seconds = run.setups.into_values().chain([run.cases[0].seconds]);
            assert!(
                seconds.all(|amount| prio_core::check_amount(amount).is_ok()),
                "{test} {package}"
            );
        }
    }
}
