//! What a replay finds.

use prio_costmodels::Assessment;
use prio_techniques::Budget;

/// The result of [`replay`](super::replay).
///
/// A run is *judged* if it comes after the warm-up and has two tests or more, and *scored* if it also
/// has a failure. A *new failure* is one after a pass or on a test's first run, unless the test
/// flaked within [`FLAKY_RUNS`](prio_core::TrackRecord::FLAKY_RUNS) of its runs before or after.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Replay {
    /// How many runs were judged, green ones included.
    pub judged_runs: usize,
    /// How many were scored.
    pub scored_runs: usize,
    /// How many had a new failure.
    pub runs_with_new_failures: usize,
    /// How many new failures they had.
    pub new_failures: usize,
    /// The test time of the judged runs.
    pub seconds: f64,
    /// One score for each contender, as given.
    pub scores: Vec<ReplayScore>,
    /// The scored runs, oldest first.
    pub runs: Vec<ScoredRun>,
}

/// A run with a failure.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ScoredRun {
    /// Its id in the history.
    pub id: String,
    /// How many tests it ran.
    pub tests: usize,
    /// Their time.
    pub seconds: f64,
    /// How many of them failed.
    pub failures: usize,
    /// How many of those had never failed before.
    pub first_failures: usize,
    /// How many of the failures were new.
    pub new_failures: usize,
}

/// How one contender did on one run, by the measures of a [`ReplayScore`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RunScore {
    /// APFDc with each failing test as a fault of that test's severity.
    pub apfdc: Option<f64>,
    /// APFDc with the failures as one fault.
    pub apfdc_one_fault: Option<f64>,
    /// APFDc on the tests that never failed before, if any of them failed.
    pub apfdc_first_failures: Option<f64>,
    /// The test time until the first failing test has ended.
    pub seconds_to_first_failure: Option<f64>,
}

/// How one contender did. Each measure is a mean over runs, and `None` when no run has it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ReplayScore {
    /// Its name.
    pub technique: String,
    /// APFDc with each failing test as a fault of that test's severity.
    pub apfdc: Option<f64>,
    /// APFDc with a run's failures as one fault, which measures the time to red.
    pub apfdc_one_fault: Option<f64>,
    /// APFDc on the tests that never failed before.
    pub apfdc_first_failures: Option<f64>,
    /// The test time until the first failing test has ended.
    pub seconds_to_first_failure: Option<f64>,
    /// The prioritization model over all judged runs, with a run's failures as one fault. Random is
    /// its baseline, and has none.
    pub ordering: Option<Assessment>,
    /// Each of [`Options::budgets`](super::Options::budgets). For random they cut one seeded
    /// shuffle of each run.
    pub budgets: Vec<BudgetScore>,
    /// The measures on each of [`Replay::runs`].
    pub runs: Vec<RunScore>,
}

/// What one budget would have caught and saved.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct BudgetScore {
    /// The budget.
    pub budget: Budget,
    /// The share of the runs with a new failure in which it kept one.
    pub runs_caught: Option<f64>,
    /// The share of all new failures that it kept.
    pub new_failures_caught: Option<f64>,
    /// The share of the judged runs' test time that it left out.
    pub time_saved: Option<f64>,
    /// The selection model over all judged runs, with a run's new failures as one fault.
    pub assessment: Assessment,
}
