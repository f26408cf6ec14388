//! The budget that past runs show to be safe enough for those to come.

use std::fmt;

use prio_core::{History, Order, Run, TestResult};
use prio_techniques::{Budget, MissingEvidence, Share, Technique};

use super::options::percent_budget;
use super::walk::{self, Trial};

/// A real budget spends a tenth on overdue tests. It also hides the failures of what it leaves out,
/// so that later orders know less than those of the replay.
const RESERVE: f64 = 0.2;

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
        let goal =
            format!("catch {share} of the runs with a new failure, by the {runs} such runs so far");
        match self.budget {
            Some(budget) => write!(f, "a budget of {budget} should {goal}"),
            None if *needed == usize::MAX => {
                write!(f, "keeping every test: no history can vouch for {share}")
            }
            None if runs < needed => write!(
                f,
                "keeping every test: it takes {needed} past runs with a new failure to vouch for {share}, and this history has {runs}"
            ),
            None => write!(f, "keeping every test: no smaller budget is likely to {goal}"),
        }
    }
}

/// The budget, in whole percent of the suite's cost, under which `technique` can be expected to
/// catch a new failure in `share` of the coming runs that have one.
///
/// Each past run with a new failure needed some budget. The next such run needs more than the *k*th
/// least of *n* with a chance of 1 − *k* / (*n* + 1), so the budget is that at rank
/// `share` × (*n* + 1). A fifth of the final budget is a reserve on top of that.
pub fn catch_budget(
    history: &History,
    technique: &dyn Technique,
    share: Share,
    seed: u64,
) -> Result<Catch, MissingEvidence> {
    let mut percents = Vec::new();
    for trial in walk::trials(history, 1, is_red).filter(|trial| !trial.new_failures.is_empty()) {
        let order = technique.order(&trial.evidence, seed)?;
        percents.push(percent_needed(&order, &trial));
    }
    let runs = percents.len();
    let needed = at_least(1.0 / (1.0 - share.fraction()));
    let mut catch = Catch { budget: None, runs, needed, share };
    if runs < needed {
        return Ok(catch);
    }
    percents.sort_unstable();
    let for_the_order = at_rank(&percents, share.fraction() * (runs + 1) as f64);
    let percent = at_least(for_the_order / (1.0 - RESERVE));
    if percent < 100 {
        catch.budget = Some(percent_budget(percent as u8));
    }
    Ok(catch)
}

/// The least percent from which on every budget keeps a new failure. A smaller one may keep it by
/// luck, as it passes over a dear test.
fn percent_needed(order: &Order, trial: &Trial) -> u8 {
    // What follows the last new failure cannot change whether one is kept.
    let mut to_come = trial.new_failures.len();
    let order = order.filter(|test| {
        let matters = to_come > 0;
        to_come -= usize::from(trial.is_new_failure(test));
        matters
    });
    for percent in (1..100).rev() {
        let kept = percent_budget(percent).fit(&order, trial.evidence.costs());
        if !kept.iter().any(|&test| trial.is_new_failure(test)) {
            return percent + 1;
        }
    }
    1
}

/// Ranks count from 1, and one between two others lies between their values.
fn at_rank(sorted: &[u8], rank: f64) -> f64 {
    let place = rank.clamp(1.0, sorted.len() as f64) - 1.0;
    let below = f64::from(sorted[place.floor() as usize]);
    let above = f64::from(sorted[place.ceil() as usize]);
    below + place.fract() * (above - below)
}

fn is_red(run: &Run) -> bool {
    run.results.iter().any(TestResult::failed)
}

/// Rounds up. The slack absorbs rounding, by which 1 / (1 - 0.9) is a little over 10.
fn at_least(count: f64) -> usize {
    (count - 1e-9).ceil() as usize
}
