//! What a technique would have saved on a suite's past runs.
//!
//! Each run is ordered from the runs before it alone, and judged on its own durations and failures.
//!
//! ```
//! use prio_core::{History, Outcome, Run, TestResult};
//! use prio_study::replay::{Options, replay};
//! use prio_techniques::Contender;
//!
//! let run = |id: &str| {
//!     let slow_and_green = TestResult::new(0, 9.0, Outcome::Passed);
//!     Run::new(id, vec![slow_and_green, TestResult::new(1, 1.0, Outcome::Failed)])
//! };
//! let history = History::new(["export", "login"].into_iter().collect(), vec![run("1"), run("2")]);
//!
//! let risk = Contender::Technique(prio_techniques::RISK);
//! let replayed = replay(&history, &[risk], &Options::default())?;
//! assert_eq!(replayed.scores[0].seconds_to_first_failure, Some(1.001));
//! # Ok::<(), prio_techniques::MissingEvidence>(())
//! ```

mod catch;
mod changes;
mod flakes;
mod judge;
mod tally;
mod walk;

use prio_core::History;
use prio_costmodels::{Assessment, Prices};
use prio_techniques::{Budget, Contender, MissingEvidence, Share};

pub use self::catch::{Catch, catch_budget};
pub use self::changes::add_changes;
use self::judge::Judge;
use self::tally::Tally;

/// With fewer scored runs than this, one unlucky run decides how techniques rank.
pub const ENOUGH_SCORED_RUNS: usize = 15;

/// How to replay.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The seed for techniques that draw.
    pub seed: u64,
    /// The budgets to try. The default is 5%, and 10% to 90% in steps of ten.
    pub budgets: Vec<Budget>,
    /// The cost models' prices, in seconds.
    pub prices: Prices,
    /// How many runs at the start are only learnt from. The first one always is.
    pub warm_up: usize,
}

impl Default for Options {
    fn default() -> Self {
        let percents = [5, 10, 20, 30, 40, 50, 60, 70, 80, 90];
        Self {
            seed: 0,
            budgets: percents.map(percent_budget).into(),
            prices: Prices::default(),
            warm_up: 1,
        }
    }
}

fn percent_budget(percent: u8) -> Budget {
    Share::from_percent(percent.into()).expect("it is at most 100").into()
}

/// The result of [`replay`].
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
    /// Each of [`Options::budgets`]. For random they cut one seeded shuffle of each run.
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

/// Replays `history` for each of `contenders`.
///
/// A run is ordered by its [hints](prio_core::Run::hints), and by the failures of the default
/// branch, of its own, and of runs with none. Where the history names no default branch, it is the
/// one with the most runs.
///
/// # Panics
///
/// If a duration is not a number, or a hint holds an amount that
/// [`check_amount`](prio_core::check_amount) refuses.
pub fn replay(
    history: &History,
    contenders: &[Contender<'_>],
    options: &Options,
) -> Result<Replay, MissingEvidence> {
    replay_with_progress(history, contenders, options, || ())
}

/// The same, with a call of `progress` after each judged run.
pub fn replay_with_progress(
    history: &History,
    contenders: &[Contender<'_>],
    options: &Options,
    mut progress: impl FnMut(),
) -> Result<Replay, MissingEvidence> {
    let mut replay = Replay::default();
    let mut tallies: Vec<Tally<'_>> =
        contenders.iter().map(|&it| Tally::new(it, options)).collect();
    for trial in walk::trials(history, options.warm_up, |_| true) {
        replay.judged_runs += 1;
        if !trial.failures.is_empty() {
            replay.scored_runs += 1;
            replay.runs.push(ScoredRun {
                id: history.runs[trial.position].id.clone(),
                tests: trial.costs.len(),
                seconds: trial.costs.total(),
                failures: trial.failures.len(),
                first_failures: trial.first_failures.len(),
                new_failures: trial.new_failures.len(),
            });
        }
        replay.runs_with_new_failures += usize::from(!trial.new_failures.is_empty());
        replay.new_failures += trial.new_failures.len();
        replay.seconds += trial.costs.total();
        let judge = Judge::new(&trial);
        tallies.iter_mut().try_for_each(|tally| tally.add(&judge))?;
        progress();
    }
    replay.scores = tallies.into_iter().map(|tally| tally.finish(&replay)).collect();
    Ok(replay)
}
