//! What came of a command.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::time::SystemTime;

use prio_core::{MAX_AMOUNT, Outcome};
use prio_formats::{Case, CoverageReport};
use prio_impact::Observed;
use prio_suite::{Listing, SetupCosts, Test};

use crate::warning::Warning;

/// What came of a command.
#[derive(Debug, Default)]
pub struct Ran {
    /// Its exit code, or 128 plus the signal that ended it.
    pub code: i32,
    /// Whether Ctrl-C or a termination signal came while it ran.
    pub interrupted: bool,
    /// What each runner process did, in an order that all shards of a run share.
    pub suites: Vec<SuiteRun>,
    /// What prio could not do, and why.
    pub warnings: Vec<Warning>,
}

impl Ran {
    /// The tests that finished, in all suites.
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.suites.iter().flat_map(|suite| &suite.cases)
    }

    /// Whether nothing tells the user why there are no results.
    pub(crate) fn has_heard_nothing(&self) -> bool {
        let has_suite =
            self.suites.iter().any(|it| it.listed.is_some() || it.unowned_failure.is_some());
        !has_suite && self.warnings.is_empty() && !self.interrupted
    }

    /// Suites that run at once list their tests in any order, and shards are joined by position.
    pub(crate) fn sort_suites(&mut self) {
        self.suites.sort_by_cached_key(|suite| {
            let listing = suite.listed.as_ref().map(|(listing, _)| listing);
            let place = listing.map(|listing| {
                let first = listing.ids().map(|id| &id.text).min().cloned();
                (listing.project.clone(), listing.runner.clone(), first)
            });
            (place.is_none(), place)
        });
    }

    /// Adds a warning once, however many processes give it.
    pub(crate) fn warn(&mut self, warning: Warning) {
        let text = warning.to_string();
        if !self.warnings.iter().any(|given| given.to_string() == text) {
            self.warnings.push(warning);
        }
    }
}

/// What came of one runner process.
#[derive(Debug, Default)]
pub struct SuiteRun {
    /// What it listed, and which call of the [`Planner`](crate::Planner) got that, from 0.
    pub listed: Option<(Listing, usize)>,
    /// The tests that finished, in that order, under their listed ids.
    pub cases: Vec<Case>,
    /// Those of them that came first on a worker, and so also paid for its warm-up.
    pub warmed_up: HashSet<String>,
    /// The seconds that each shared set-up took, once.
    pub setups: SetupCosts,
    /// What each test covered, with absolute paths, if that was asked for and could be measured.
    pub coverage: Option<CoverageReport>,
    /// What each test used, if it was traced.
    pub traced: Option<Traced>,
    /// Whether a tracer made the tests take much longer.
    pub is_slowed: bool,
    /// The tests that ran only in part, as a file does under a filter or with a skipped case.
    /// Their passes vouch for nothing.
    pub ran_in_part: HashSet<String>,
    /// The skipped tests whose traces show all that made the runner skip them, and so vouch for that.
    pub skipped_for_good: HashSet<String>,
    /// How the runner said that it ended, if it did.
    pub exit_code: Option<i32>,
    /// A failure that no test owns, whether or not a test has failed too.
    pub unowned_failure: Option<UnownedFailure>,
    /// Whether the user drove it, in a debugger or in watch mode. It is then never run again.
    pub is_interactive: bool,
    /// Whether results are missing because they could not be written, as on a full disk.
    pub has_lost_results: bool,
}

/// A failure of a run that cannot be laid at one test's door.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum UnownedFailure {
    /// Code or a snapshot was missing or did not load, which is the same in any order.
    Loading,
    /// Any other, such as a shared teardown, a check at the end, or a panic in another thread.
    Running,
}

impl SuiteRun {
    /// Whether a test failed. A failure that no test owns does not count.
    pub fn has_failed_test(&self) -> bool {
        self.cases.iter().any(|case| case.outcome == Outcome::Failed)
    }

    /// A failure to load prevails: it makes the run red in any order, whatever else has failed.
    pub(crate) fn add_unowned_failure(&mut self, failure: UnownedFailure) {
        if self.unowned_failure != Some(UnownedFailure::Loading) {
            self.unowned_failure = Some(failure);
        }
    }

    /// The tests that ran whole and passed, in a run whose every failure has an owner.
    pub fn whole_passes(&self) -> HashSet<&str> {
        let mut passed = HashSet::new();
        if self.unowned_failure.is_some() {
            return passed;
        }
        for case in &self.cases {
            if case.outcome == Outcome::Passed && !self.ran_in_part.contains(&case.id) {
                passed.insert(case.id.as_str());
            }
        }
        passed
    }

    /// Adds to each case an even share of the set-ups that its test needs.
    pub(crate) fn share_setups(&mut self, tests: &[Test]) {
        if self.setups.is_empty() {
            return;
        }
        let mut users: HashMap<&str, f64> = HashMap::new();
        for setup in tests.iter().flat_map(|test| &test.setups) {
            *users.entry(setup).or_default() += 1.0;
        }
        let mut shares: HashMap<&str, f64> = HashMap::new();
        for test in tests {
            for setup in &test.setups {
                if let Some(seconds) = self.setups.get(setup) {
                    *shares.entry(&test.id.text).or_default() += seconds / users[setup.as_str()];
                }
            }
        }
        for case in &mut self.cases {
            if let Some(share) = shares.get(case.id.as_str()) {
                case.seconds = (case.seconds + share).min(MAX_AMOUNT);
            }
        }
    }
}

/// What a tracer saw. Paths start at the repository's root.
#[derive(Debug)]
pub struct Traced {
    /// The contexts of all tests that ran, whatever came of them.
    pub observed: Observed,
    /// When it began. Of a file that has changed since, it is not known what the tests saw.
    pub started: SystemTime,
    /// The files that the tests themselves wrote.
    pub written: BTreeSet<String>,
    /// The same by test, where the tracer tells.
    pub written_by: BTreeMap<String, BTreeSet<String>>,
    /// The installed files that were used in place of the repository's.
    pub copies: BTreeMap<String, PathBuf>,
}

impl Traced {
    /// For tests that are not known to have written a file or used a copy.
    pub fn new(observed: Observed, started: SystemTime) -> Self {
        Self {
            observed,
            started,
            written: BTreeSet::new(),
            written_by: BTreeMap::new(),
            copies: BTreeMap::new(),
        }
    }
}
