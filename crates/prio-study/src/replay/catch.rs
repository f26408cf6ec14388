//! The smallest budget that would have been safe enough.

use std::fmt;

use prio_core::{History, Run, TestResult};
use prio_techniques::{Budget, MissingEvidence, Share, Technique};

use super::options::percent_budget;
use super::walk;

/// The result of [`catch_budget`]. It displays as a sentence.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Catch {
    /// The budget, or `None` if every test must be kept.
    pub budget: Option<Budget>,
    /// How many past runs had a new failure.
    pub runs: usize,
    /// How many it takes to tell: 1 / (1 − share).
    pub needed: usize,
    /// The share that was asked for.
    pub share: Share,
}

impl fmt::Display for Catch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { runs, needed, share, .. } = self;
        let goal = format!("a new failure in {share} of the {runs} past runs that had one");
        match self.budget {
            Some(budget) => write!(f, "a budget of {budget} would have caught {goal}"),
            None if *needed == usize::MAX => {
                write!(f, "keeping every test: no history can vouch for {share}")
            }
            None if runs < needed => write!(
                f,
                "keeping every test: it takes {needed} past runs with a new failure to vouch for {share}, and this history has {runs}"
            ),
            None => write!(f, "keeping every test: no smaller budget would have caught {goal}"),
        }
    }
}

/// The smallest budget, in whole percent of the suite's cost, under which `technique` would have
/// caught a new failure in `share` of the past runs that had one.
pub fn catch_budget(
    history: &History,
    technique: &dyn Technique,
    share: Share,
    seed: u64,
) -> Result<Catch, MissingEvidence> {
    let budgets: Vec<Budget> = (1..100).map(percent_budget).collect();
    let mut runs = 0;
    let mut caught = vec![0_usize; budgets.len()];
    for trial in walk::trials(history, 1, is_red).filter(|trial| !trial.new_failures.is_empty()) {
        runs += 1;
        let order = technique.order(&trial.evidence, seed)?;
        // What follows the last new failure cannot change whether one is kept.
        let mut to_come = trial.new_failures.len();
        let order = order.filter(|test| {
            let matters = to_come > 0;
            to_come -= usize::from(trial.is_new_failure(test));
            matters
        });
        for (caught, budget) in caught.iter_mut().zip(&budgets) {
            let kept = budget.fit(&order, trial.evidence.costs());
            *caught += usize::from(kept.iter().any(|&test| trial.is_new_failure(test)));
        }
    }
    let needed = at_least(1.0 / (1.0 - share.fraction()));
    if runs < needed {
        return Ok(Catch { budget: None, runs, needed, share });
    }
    let enough = at_least(share.fraction() * runs as f64);
    let budget = caught.iter().position(|&caught| caught >= enough).map(|first| budgets[first]);
    Ok(Catch { budget, runs, needed, share })
}

fn is_red(run: &Run) -> bool {
    run.results.iter().any(TestResult::failed)
}

/// Rounds up. The slack absorbs rounding, by which 1 / (1 - 0.9) is a little over 10.
fn at_least(count: f64) -> usize {
    (count - 1e-9).ceil() as usize
}
