//! What a technique would have saved on a suite's past runs.
//!
//! Each run is ordered from the runs before it alone, and judged on its own durations and failures.
//!
//! ```
//! use prio_core::{History, Outcome, Run, TestResult};
//! use prio_study::replay::{Options, replay};
//! use prio_techniques::Contender;
//!
//! fn run(id: &str) -> Run {
//!     let slow_and_green = TestResult::new(0, 9.0, Outcome::Passed);
//!     Run::new(id, vec![slow_and_green, TestResult::new(1, 1.0, Outcome::Failed)])
//! }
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
mod options;
mod scores;
mod tally;
mod walk;

use prio_core::History;
use prio_techniques::{Contender, MissingEvidence};

pub use self::catch::{Catch, catch_budget};
pub use self::changes::add_changes;
use self::judge::Judge;
pub use self::options::Options;
pub use self::scores::{BudgetScore, Replay, ReplayScore, RunScore, ScoredRun};
use self::tally::Tally;

/// With fewer scored runs than this, one unlucky run decides how techniques rank.
pub const ENOUGH_SCORED_RUNS: usize = 15;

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
