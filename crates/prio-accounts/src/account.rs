//! What one job measured. A job is one `prio run`, and a run in shards has several.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// One job. Its figures are those of the first try, and its failures those that stood.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    /// No other job has it.
    pub id: String,
    /// The same for all the shards of one run.
    pub run: String,
    /// The same for a job that is run again: a digest of its commit, command, limits and shard. A
    /// job with uncommitted edits has none.
    pub setting: Option<String>,
    /// When it started, in milliseconds since the Unix epoch.
    pub time: i64,
    /// The commit that was checked out.
    pub commit: Option<String>,
    /// The branch.
    pub branch: Option<String>,
    /// The scopes of its suites, sorted.
    pub scopes: Vec<String>,
    /// Into how many shards its run was divided.
    pub shards: usize,
    /// How many tests ran at once.
    pub workers: usize,
    /// Whether the command failed.
    pub is_red: bool,
    /// Whether its tests were traced.
    pub is_traced: bool,
    /// Whether it stopped before all its tests had run, as at the first failure.
    pub stopped_early: bool,
    /// Where its time went.
    pub times: Times,
    /// The tests that ran, with their measured time.
    pub ran: Tests,
    /// Those that did not, with the time that they usually take.
    pub left_out: Tests,
    /// The limits that applied, or that `--shadow` tried.
    pub trials: Vec<Trial>,
    /// How soon the first failure came.
    pub first_failure: Option<FirstFailure>,
    /// The first few tests that failed.
    pub failed: Vec<String>,
    /// Those that failed and then passed, with the time that this took.
    pub flaky: Vec<TimedTest>,
    /// Likewise those that failed only in prio's order.
    pub order_dependent: Vec<TimedTest>,
    /// The slowest few.
    pub slowest: Vec<TimedTest>,
    /// Why a selection kept every test.
    pub kept_all: Vec<KeptAll>,
}

impl Account {
    /// How many tests each of its lists names at most.
    pub const TESTS_NAMED: usize = 10;

    /// Whether its figures can be added up. One from a file or a bucket may hold anything.
    pub fn is_plausible(&self) -> bool {
        const A_YEAR: f64 = 365.0 * 86_400.0;
        const MOST_TESTS: usize = 1 << 30;
        const YEAR_2286: i64 = 10_000_000_000_000;

        let mut tests = vec![self.ran, self.left_out];
        tests.extend(self.trials.iter().map(|trial| trial.left_out));
        let mut counts = vec![self.shards, self.workers];
        counts.extend(tests.iter().map(|tests| tests.count));
        counts.extend(self.trials.iter().flat_map(|trial| [trial.failures, trial.missed]));

        let mut seconds = vec![self.times.own, self.times.runner, self.times.confirming];
        seconds.extend(tests.iter().map(|tests| tests.seconds));
        seconds.extend(self.first_failure.iter().flat_map(|it| [it.seconds, it.in_own_order]));
        for list in [&self.flaky, &self.order_dependent, &self.slowest] {
            seconds.extend(list.iter().map(|test| test.seconds));
        }
        seconds.extend(self.kept_all.iter().map(|kept| kept.seconds));
        !self.id.is_empty()
            && (0..YEAR_2286).contains(&self.time)
            && counts.iter().all(|&count| count < MOST_TESTS)
            && seconds.iter().all(|seconds| (0.0..A_YEAR).contains(seconds))
    }
}

/// A job's time on the clock, in seconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Times {
    /// The command's first try, less its wait for the plan.
    pub runner: f64,
    /// Every further start of the command.
    pub confirming: f64,
    /// The rest: planning, saving, and waiting for the bucket.
    pub own: f64,
}

impl Times {
    /// All of it.
    pub fn total(&self) -> f64 {
        self.runner + self.confirming + self.own
    }
}

/// Some tests.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tests {
    /// How many.
    pub count: usize,
    /// The sum of their times.
    pub seconds: f64,
}

impl Tests {
    /// Adds one that takes so long.
    pub fn add_one(&mut self, seconds: f64) {
        *self += Self { count: 1, seconds };
    }
}

impl AddAssign for Tests {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.seconds += other.seconds;
    }
}

/// What some limits left out, or would have.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trial {
    /// Their flags, such as `--select=direct`.
    pub flags: String,
    /// Whether the tests ran all the same, so that the misses are known.
    pub is_shadow: bool,
    /// Whether no plan was made for it, and the start of the run's order stands in for one.
    pub is_estimate: bool,
    /// The tests.
    pub left_out: Tests,
    /// How many tests failed in all.
    pub failures: usize,
    /// How many of those it would have left out.
    pub missed: usize,
    /// The first few.
    pub missed_tests: Vec<String>,
}

/// The time of the tests up to the first that failed, in seconds and for each worker.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FirstFailure {
    /// In the order that they ran in.
    pub seconds: f64,
    /// In the runner's own order, with no test left out.
    pub in_own_order: f64,
}

/// A test, and some time that it is the cause of.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TimedTest {
    /// Its id.
    pub test: String,
    /// The time.
    pub seconds: f64,
}

/// A cause of keeping every test.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KeptAll {
    /// The cause, in words.
    pub cause: String,
    /// What would keep fewer.
    pub remedy: String,
    /// Its share of the time of the tests that nothing else kept.
    pub seconds: f64,
}

/// A test that a job did not run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut {
    /// Its suite.
    pub scope: String,
    /// Its id.
    pub test: String,
    /// Why not.
    pub why: Why,
}

/// Why a test was left out. The store keeps a variant's position, so a new one goes last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Why {
    /// The selection found that no change affects it.
    NotAffected,
    /// `--select=direct` found that no change reaches it.
    NotReached,
    /// The budget had no room for it.
    OverBudget,
    /// `--again` repeats a run that lacked it.
    NotInLastRun,
}
