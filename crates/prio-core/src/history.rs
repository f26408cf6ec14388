use std::collections::BTreeMap;

use crate::{Hints, Ids};

/// How a test ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// It passed, perhaps on a retry.
    Passed,
    /// It failed, or broke with an error.
    Failed,
    /// It did not run.
    Skipped,
}

/// One test's result in one run.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TestResult {
    /// The test's number in [`History::tests`].
    pub test: usize,
    /// How long it took. It must pass [`check_amount`](crate::check_amount).
    pub seconds: f64,
    /// How it ended.
    pub outcome: Outcome,
    /// Whether the runner had to retry it before it passed.
    pub flaky: bool,
    /// Whether `seconds` includes time that is not the test's own, such as a tracer's or the
    /// runner's warm-up.
    pub inflated: bool,
}

impl TestResult {
    /// What a test costs beyond its duration, so that one reported as 0 s is not free.
    pub const OVERHEAD_SECONDS: f64 = 0.001;

    /// A result that needed no retry.
    pub fn new(test: usize, seconds: f64, outcome: Outcome) -> Self {
        Self { test, seconds, outcome, flaky: false, inflated: false }
    }

    /// The duration plus [`Self::OVERHEAD_SECONDS`].
    pub fn cost(&self) -> f64 {
        self.seconds + Self::OVERHEAD_SECONDS
    }

    /// Whether the outcome is [`Outcome::Failed`].
    pub fn failed(&self) -> bool {
        self.outcome == Outcome::Failed
    }
}

/// One execution of a suite, or of a part of it.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// What tells it from other runs, such as a build number.
    pub id: String,
    /// When it ran, in milliseconds since the Unix epoch.
    pub time: Option<i64>,
    /// The commit that it tested.
    pub commit: Option<String>,
    /// The branch that it tested.
    pub branch: Option<String>,
    /// Whether the work tree had edits beyond `commit`.
    pub dirty: bool,
    /// The results as they were reported. A test may have several.
    pub results: Vec<TestResult>,
    /// What was known of its tests before it ran, by their numbers in [`History::tests`]. The others
    /// have the defaults. A replay reads them; no file or store keeps them.
    pub hints: BTreeMap<usize, Hints>,
    /// What its commit changed, as in [`Change::names`](crate::Change::names). Only a replay has it.
    pub changed: Vec<String>,
}

impl Run {
    /// A run with no time, commit or branch.
    pub fn new(id: impl Into<String>, results: Vec<TestResult>) -> Self {
        Self { id: id.into(), results, ..Self::default() }
    }

    /// One result for each test that was not skipped, in the order of their first rows. Durations
    /// add up, and a test failed if any of its rows did.
    pub fn executed(&self) -> Vec<TestResult> {
        let rows = self.results.iter().filter(|row| row.outcome != Outcome::Skipped);
        let mut merged = indexmap::IndexMap::with_capacity(self.results.len());
        for row in rows {
            let so_far = merged.entry(row.test).or_insert(TestResult { seconds: 0.0, ..*row });
            so_far.seconds += row.seconds;
            so_far.flaky |= row.flaky;
            so_far.inflated |= row.inflated;
            if row.failed() {
                so_far.outcome = Outcome::Failed;
            }
        }
        merged.into_values().collect()
    }
}

/// The runs of one suite.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct History {
    /// The id of every test that any run has.
    pub tests: Ids,
    /// The runs, oldest first.
    pub runs: Vec<Run>,
    /// The branch that the others are merged into, if that is known.
    pub default_branch: Option<String>,
}

impl History {
    /// A history whose runs refer to `tests` by number.
    pub fn new(tests: Ids, runs: Vec<Run>) -> Self {
        Self { tests, runs, default_branch: None }
    }

    /// Whether any run says what it [changed](Run::changed).
    pub fn has_changes(&self) -> bool {
        self.runs.iter().any(|run| !run.changed.is_empty())
    }
}
