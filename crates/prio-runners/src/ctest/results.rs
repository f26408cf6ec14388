//! CTest's results. Its log has each as it comes, and so also those of a run that was cut short.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::SystemTime;

use indexmap::IndexMap;
use prio_core::Outcome;
use prio_formats::Case;
use prio_suite::{Listing, SetupCosts, Test};
use regex::Regex;
use tracing::debug;

use super::arguments::Arguments;
use super::error::CTestWarning;
use super::test_list::TestList;
use crate::ending::Ending;
use crate::scratch::Scratch;
use crate::{Ran, SuiteRun, UnownedFailure, Warning, reports};

/// Such as `3/9 Test #4: name .......***Failed    0.01 sec`. A repeat has no count before it.
static RESULT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)^ *(?:\d+/\d+ +)?Test +#\d+: (.*) \.{3,}(.*?) +([\d.]+) sec\r?$";
    Regex::new(pattern).expect("it is valid")
});

/// What a whole log has after the last result.
static SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)^(Total Test time|No tests were found|Problem executing pre-test)";
    Regex::new(pattern).expect("it is valid")
});
const TESTS_FAILED: i32 = 8;
/// The exit code of a process that passed its limit on a file's size.
const FILE_TOO_LARGE: i32 = 128 + 25;
/// The log rounds to hundredths, and no test is free.
const LEAST_SECONDS: f64 = 0.003;

/// By the tests' names, in the order in which they first ended.
type Cases = IndexMap<String, Case>;

/// The log that a run is about to write.
pub(super) struct Log {
    path: PathBuf,
    /// Whether that is in prio's folder, where nothing is left of earlier runs.
    is_own: bool,
    /// When the user's own log was written before the run.
    written_before: Option<SystemTime>,
    /// Whether a test is run again when it fails, and not until it does.
    retries: bool,
}

impl Log {
    /// The one that the command asks for, or else one in `scratch`.
    pub(super) fn new(arguments: &Arguments, scratch: &Scratch) -> Self {
        let path = match arguments.log() {
            Some(path) => PathBuf::from(path),
            None => scratch.file("log"),
        };
        Self {
            written_before: reports::written(&path),
            path,
            is_own: arguments.log().is_none(),
            retries: arguments.retries(),
        }
    }

    /// The flags that have it written.
    pub(super) fn flags(&self) -> Vec<OsString> {
        if self.is_own { vec!["--output-log".into(), self.path.clone().into()] } else { Vec::new() }
    }

    pub(super) fn read(self, list: &TestList, listing: &Listing, ran: &mut Ran) -> SuiteRun {
        let bytes = self.whole().or_else(|| self.draft()).unwrap_or_default();
        let log = String::from_utf8_lossy(&bytes);
        let mut cases = cases_in(&log, self.retries);
        let has_tests = !listing.tests.is_empty();
        // It ran its tests to the end, or the limit ended it.
        let has_ended = [0, TESTS_FAILED, FILE_TOO_LARGE].contains(&ran.code) && !ran.interrupted;
        let has_lost_results = has_ended && has_tests && !SUMMARY.is_match(&log);
        debug!(bytes = bytes.len(), results = cases.len(), has_lost_results, "read CTest's log");
        if has_lost_results && self.retries {
            // A later try may have passed.
            cases.retain(|_, case| case.outcome != Outcome::Failed);
        }

        let mut suite = SuiteRun { has_lost_results, ..SuiteRun::default() };
        let fixtures = Fixtures::of(list, &cases);
        let has_failed_command = log.lines().any(|line| line.starts_with("Problem executing p"));
        if !fixtures.broken.is_empty() || has_failed_command {
            suite.unowned_failure = Some(UnownedFailure::Running);
        }
        suite.cases = listed_cases(cases, listing, &fixtures.broken);
        suite.setups = fixtures.seconds;
        suite.share_setups(&listing.tests);

        let is_explained = ran.interrupted || has_lost_results;
        if suite.cases.is_empty() && ran.code != 0 && !is_explained && has_tests {
            ran.warn(Warning::particular(CTestWarning::NoResults));
        }
        suite
    }

    fn whole(&self) -> Option<Vec<u8>> {
        if reports::written(&self.path) == self.written_before {
            return None;
        }
        fs::read(&self.path).ok()
    }

    /// The log of a run that did not end, which still has a name such as `log.tmp01ad7`.
    fn draft(&self) -> Option<Vec<u8>> {
        if !self.is_own {
            return None;
        }
        let mut entries = fs::read_dir(self.path.parent()?).ok()?.flatten();
        let draft =
            entries.find(|entry| entry.file_name().to_string_lossy().starts_with("log.tmp"))?;
        fs::read(draft.path()).ok()
    }
}

/// What came of the tests that set fixtures up and clean them up.
#[derive(Default)]
struct Fixtures<'a> {
    seconds: SetupCosts,
    broken: HashSet<&'a str>,
}

impl<'a> Fixtures<'a> {
    fn of(list: &'a TestList, cases: &Cases) -> Self {
        let mut fixtures = Self::default();
        for helper in list.helpers() {
            let Some(case) = cases.get(&helper.name) else { continue };
            for fixture in helper.serves() {
                *fixtures.seconds.entry(fixture.into()).or_default() += case.seconds;
                if case.outcome == Outcome::Failed {
                    fixtures.broken.insert(fixture);
                }
            }
        }
        fixtures
    }
}

/// The cases of the listed tests. One that requires a `broken` fixture has failed.
fn listed_cases(cases: Cases, listing: &Listing, broken: &HashSet<&str>) -> Vec<Case> {
    let tests: HashMap<&String, &Test> =
        listing.tests.iter().map(|test| (&test.id.text, test)).collect();
    let mut listed = Vec::new();
    for (name, mut case) in cases {
        let Some(test) = tests.get(&name) else { continue };
        if test.setups.iter().any(|fixture| broken.contains(fixture.as_str())) {
            case.outcome = Outcome::Failed;
        }
        listed.push(case);
    }
    listed
}

fn cases_in(log: &str, retries: bool) -> Cases {
    let mut cases = Cases::new();
    for result in RESULT.captures_iter(log) {
        let (_, [name, status, seconds]) = result.extract();
        let has_failed = cases.get(name).is_some_and(|earlier| earlier.outcome == Outcome::Failed);
        let ending = match status.trim_start_matches([' ', '*']) {
            "Passed" if has_failed && retries => Ending::Flaky,
            _ if has_failed => Ending::Failed,
            "Passed" => Ending::Passed,
            "Skipped" | "Not Run (Disabled)" => Ending::Skipped,
            _ => Ending::Failed,
        };
        let seconds: f64 = seconds.parse().unwrap_or(0.0);
        cases.insert(name.into(), ending.case(name, seconds.max(LEAST_SECONDS)));
    }
    cases
}

#[cfg(test)]
mod tests {
    use prio_core::Outcome::{Failed, Passed, Skipped};

    use super::*;

    fn case(statuses: &[&str], retries: bool) -> Case {
        let mut log = String::new();
        for status in statuses {
            log += &format!("1/1 Test #1: a b ......{status}    0.00 sec\n");
        }
        cases_in(&log, retries)["a b"].clone()
    }

    #[test]
    fn any_status_but_a_pass_or_a_skip_is_a_failure() {
        for (status, outcome) in [
            ("   Passed", Passed),
            ("***Skipped", Skipped),
            ("***Not Run (Disabled)", Skipped),
            ("***Not Run", Failed),
            ("***Timeout", Failed),
            ("***Exception: SegFault", Failed),
        ] {
            assert_eq!(case(&[status], false).outcome, outcome, "{status}");
        }
    }

    #[test]
    fn a_pass_clears_a_failure_only_if_it_is_a_retry() {
        let retried = case(&["***Failed", "   Passed"], true);
        assert!(retried.outcome == Passed && retried.flaky);
        assert_eq!(case(&["***Failed", "   Passed"], false).outcome, Failed);
    }
}
