//! The events of `go test -json`, as cases.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use indexmap::IndexMap;
use jiff::Timestamp;
use prio_core::Outcome;
use prio_formats::Case;
use prio_suite::Listing;
use serde::Deserialize;

use super::failures::{Signs, is_build_failure};
use crate::ending::Ending;
use crate::{Ran, SuiteRun, UnownedFailure};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Event {
    time: Option<String>,
    pub(super) action: String,
    #[serde(default)]
    pub(super) package: String,
    pub(super) test: Option<String>,
    #[serde(default)]
    elapsed: f64,
    #[serde(default)]
    pub(super) output: String,
}

/// Go does not say how long it links a package's tests, so each gets a share of the time in which
/// none ran. More than this is taken for compiling, which its cache saves next time.
const MAX_LINK_SECONDS: f64 = 0.5;

pub(super) struct Tally<'a> {
    started: Instant,
    workers: usize,
    listed: HashSet<&'a str>,
    packages: HashMap<String, Package>,
    suite: SuiteRun,
}

#[derive(Default)]
struct Package {
    /// When each test that has not ended last started or went on.
    running: HashMap<String, Option<Timestamp>>,
    cases: IndexMap<String, Case>,
    is_cached: bool,
    signs: Signs,
    /// Whether it failed, and its seconds.
    end: Option<(bool, f64)>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(listing: &'a Listing) -> Self {
        Self {
            started: Instant::now(),
            workers: listing.workers,
            listed: listing.ids().map(|id| id.text.as_str()).collect(),
            packages: HashMap::new(),
            suite: SuiteRun::default(),
        }
    }

    /// Before 1.24, Go tells of a failed build outside its events.
    pub(super) fn add_plain(&mut self, line: &str) {
        if is_build_failure(line) {
            self.suite.add_unowned_failure(UnownedFailure::Loading);
        }
    }

    pub(super) fn add(&mut self, event: Event) {
        if event.test.is_none() {
            self.add_plain(&event.output);
        }
        let package = self.packages.entry(event.package.clone()).or_default();
        package.signs.read(&event.output, event.test.is_some());
        let Some(test) = &event.test else {
            package.is_cached |= event.output.contains("\t(cached)");
            if matches!(event.action.as_str(), "pass" | "fail") {
                let seconds = event.elapsed.clamp(0.0, prio_core::MAX_AMOUNT);
                package.end = Some((event.action == "fail", seconds));
            }
            return;
        };
        if let Some((top, _)) = test.split_once('/')
            && event.action == "skip"
        {
            self.suite.ran_in_part.insert(format!("{} {top}", event.package));
        }
        let id = format!("{} {test}", event.package);
        if !self.listed.contains(id.as_str()) {
            return;
        }
        let now: Option<Timestamp> = event.time.and_then(|time| time.parse().ok());
        let ending = match event.action.as_str() {
            "run" | "cont" => {
                package.running.insert(id, now);
                return;
            }
            "pause" => {
                package.running.remove(&id);
                return;
            }
            "pass" => Ending::Passed,
            "fail" => Ending::Failed,
            "skip" => Ending::Skipped,
            _ => return,
        };
        // Go rounds to hundredths, and leaves parallel subtests out of their test's time.
        let since = package.running.remove(&id).flatten();
        let taken =
            now.zip(since).map_or(0.0, |(now, since)| now.duration_since(since).as_secs_f64());
        let case = ending.case(&id, event.elapsed.max(taken));
        // `-count` and `-cpu` repeat a test.
        let repeat = |known: &mut Case| {
            known.seconds += case.seconds;
            known.outcome =
                if case.outcome == Outcome::Failed { case.outcome } else { known.outcome };
        };
        package.cases.entry(id).and_modify(repeat).or_insert(case);
    }

    pub(super) fn finish(mut self, ran: &Ran) -> SuiteRun {
        let mut packages = Vec::from_iter(self.packages);
        packages.sort_by(|a, b| a.0.cmp(&b.0));
        let busy: Vec<f64> = packages.iter().filter_map(|(_, it)| Some(it.end?.1)).collect();
        let available = self.started.elapsed().as_secs_f64() * self.workers.min(busy.len()) as f64;
        let idle = (available - busy.iter().sum::<f64>()) / busy.len().max(1) as f64;
        let link = idle.clamp(0.0, MAX_LINK_SECONDS);
        for (name, mut package) in packages {
            let (has_failed, seconds) = package.end.unwrap_or_default();
            if has_failed && !ran.interrupted {
                if !package.has_failed_test() || !package.signs.blame_tests_alone() {
                    self.suite.add_unowned_failure(UnownedFailure::Running);
                }
                package.blame();
            }
            // Parallel tests overlap, so together they get no more than the package took.
            let sum: f64 = package.cases.values().map(|case| case.seconds).sum();
            if seconds > 0.0 && !package.is_cached && !package.cases.is_empty() {
                let share = if sum > seconds { seconds / sum } else { 1.0 };
                package.cases.values_mut().for_each(|case| case.seconds *= share);
                self.suite.setups.insert(name, (seconds - sum).max(0.0) + link);
            }
            self.suite.cases.extend(package.cases.into_values());
        }
        self.suite
    }
}

impl Package {
    fn has_failed_test(&self) -> bool {
        self.cases.values().any(|case| case.outcome == Outcome::Failed)
    }

    /// A package failed, so the tests that were running have. If none was and none has failed, as
    /// when `TestMain` finds a leak, none of them can be said to have passed.
    fn blame(&mut self) {
        // Neither another test's panic nor a full disk says anything of a test.
        if self.signs.has_full_disk || self.signs.has_own_panic && self.has_failed_test() {
            return;
        }
        let mut running = Vec::from_iter(self.running.keys());
        running.sort();
        self.cases.extend(running.into_iter().map(|id| (id.clone(), Ending::Failed.case(id, 0.0))));
        if !self.has_failed_test() {
            self.cases.values_mut().for_each(|case| case.outcome = Outcome::Failed);
        }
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
            tally.add(serde_json::from_value(event).unwrap());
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
            assert_eq!(Vec::from_iter(run.cases.iter().map(|it| it.outcome)), outcomes, "{steps}");
        }
    }

    #[test]
    fn a_test_with_a_skipped_subtest_has_run_in_part() {
        let run = tally("skip A/x/y; pass A/x; pass A; pass B/x; pass B; pass -");
        assert_eq!(Vec::from_iter(run.ran_in_part), ["m A"]);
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
                tally.add(serde_json::from_str(&event).unwrap());
            }
            let run = tally.finish(&Default::default());
            let mut seconds = run.setups.into_values().chain([run.cases[0].seconds]);
            assert!(seconds.all(|it| prio_core::check_amount(it).is_ok()), "{test} {package}");
        }
    }
}
