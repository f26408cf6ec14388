//! CTest's results. Its log has each as it comes, and so also those of a run that was cut short.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use indexmap::IndexMap;
use prio_core::Outcome;
use prio_formats::Case;
use prio_suite::Listing;
use regex::Regex;

use super::line::Line;
use super::listing::Tests;
use crate::ending::Ending;
use crate::scratch::Scratch;
use crate::{Ran, SuiteRun, UnownedFailure, reports};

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

pub(super) struct Reports {
    log: PathBuf,
    /// Whether that is in prio's folder, where nothing is left of earlier runs.
    is_own: bool,
    /// When the user's own log was written before the run.
    before: Option<SystemTime>,
    /// Whether a test is run again when it fails, and not until it does.
    retries: bool,
}

impl Reports {
    /// Adds the flags that have the log written.
    pub(super) fn new(
        line: &Line,
        scratch: &Scratch,
        build: &Path,
        flags: &mut Vec<OsString>,
    ) -> Self {
        let users = line.log().map(PathBuf::from);
        let is_own = users.is_none();
        let log = users.unwrap_or_else(|| {
            flags.extend(["--output-log".into(), scratch.file("log").into()]);
            scratch.file("log")
        });
        // Its path starts from the folder that CTest is run from.
        if let Some(junit) = line.junit() {
            flags.extend(["--output-junit".into(), build.join(junit).into()]);
        }
        Self { before: reports::written(&log), log, is_own, retries: line.retries() }
    }

    pub(super) fn read(self, tests: &Tests, listing: &Listing, ran: &mut Ran) -> SuiteRun {
        let whole = fs::read(&self.log).ok().filter(|_| reports::written(&self.log) != self.before);
        let log = whole.or_else(|| self.draft()).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let mut cases = cases_in(&log, self.retries);
        let mut suite = SuiteRun::default();
        // It ran its tests to the end, or the limit ended it.
        let has_ended = [0, TESTS_FAILED, FILE_TOO_LARGE].contains(&ran.code) && !ran.interrupted;
        suite.has_lost_results = has_ended && !listing.tests.is_empty() && !SUMMARY.is_match(&log);
        if suite.has_lost_results && self.retries {
            // A later try may have passed.
            cases.retain(|_, case| case.outcome != Outcome::Failed);
        }
        let mut broken = HashSet::new();
        for helper in tests.helpers() {
            let Some(case) = cases.get(&helper.name) else { continue };
            for fixture in helper.serves() {
                *suite.setups.entry(fixture.into()).or_default() += case.seconds;
                broken.extend((case.outcome == Outcome::Failed).then_some(fixture));
            }
        }
        if !broken.is_empty() || log.lines().any(|it| it.starts_with("Problem executing p")) {
            suite.unowned_failure = Some(UnownedFailure::Running);
        }
        let listed: HashMap<&String, _> =
            listing.tests.iter().map(|it| (&it.id.text, it)).collect();
        cases.retain(|name, _| listed.contains_key(name));
        for (name, case) in &mut cases {
            if listed[name].setups.iter().any(|fixture| broken.contains(fixture.as_str())) {
                case.outcome = Outcome::Failed;
            }
        }
        let is_explained = ran.interrupted || suite.has_lost_results;
        if cases.is_empty() && ran.code != 0 && !is_explained && !listing.tests.is_empty() {
            ran.warn(crate::Warning::particular("nothing is recorded: CTest's log has no results"));
        }
        suite.cases = cases.into_values().collect();
        suite.share_setups(&listing.tests);
        suite
    }

    /// The log of a run that did not end, which still has a name such as `log.tmp01ad7`.
    fn draft(&self) -> Option<Vec<u8>> {
        let entries = fs::read_dir(self.log.parent().filter(|_| self.is_own)?).ok()?.flatten();
        let mut drafts =
            entries.filter(|it| it.file_name().to_string_lossy().starts_with("log.tmp"));
        fs::read(drafts.next()?.path()).ok()
    }
}

fn cases_in(log: &str, retries: bool) -> IndexMap<String, Case> {
    let mut cases: IndexMap<String, Case> = IndexMap::new();
    for found in RESULT.captures_iter(log) {
        let [name, status, seconds] = found.extract().1;
        let has_failed = cases.get(name).is_some_and(|it| it.outcome == Outcome::Failed);
        let ending = match status.trim_start_matches([' ', '*']) {
            "Passed" if has_failed && retries => Ending::Flaky,
            _ if has_failed => Ending::Failed,
            "Passed" => Ending::Passed,
            "Skipped" | "Not Run (Disabled)" => Ending::Skipped,
            _ => Ending::Failed,
        };
        // The log rounds to hundredths, and no test is free.
        let seconds = seconds.parse().unwrap_or(0.0_f64).max(0.003);
        cases.insert(name.into(), ending.case(name, seconds));
    }
    cases
}
