//! The sentences that a replay ends in.

use std::cmp::Ordering;

use prio_study::replay::{BudgetScore, ENOUGH_SCORED_RUNS, Replay, ReplayScore};
use prio_techniques::{Contender, RISK};

use crate::verdict::{Stake, Wording};

/// The verdict is on the smallest budget that caught a new failure in this share of the runs.
const SAFE_SHARE: f64 = 0.95;
/// It takes 1 / (1 - `SAFE_SHARE`) runs with a new failure to tell whether a budget does.
const ENOUGH_NEW_FAILURES: usize = 20;

/// The technique that the verdicts are about: the one that `prio run` uses, or else the best of those
/// that could be used.
fn featured(replay: &Replay) -> Option<&ReplayScore> {
    let usable = replay
        .scores
        .iter()
        .filter(|it| it.ordering.is_some() && it.technique != Contender::Optimal.name());
    usable.max_by(|a, b| merit(a).total_cmp(&merit(b)))
}

/// No APFDc is above 1, so `risk` comes first.
fn merit(score: &ReplayScore) -> f64 {
    if score.technique == RISK.name() { 2.0 } else { score.apfdc.unwrap_or(0.0) }
}

/// The safe budget that saves most, or else the one that saves least.
fn featured_budget(score: &ReplayScore) -> Option<&BudgetScore> {
    let safe = score.budgets.iter().filter(|budget| budget.runs_caught >= Some(SAFE_SHARE));
    safe.max_by(by_time_saved).or(score.budgets.iter().min_by(by_time_saved))
}

fn by_time_saved(a: &&BudgetScore, b: &&BudgetScore) -> Ordering {
    a.time_saved.unwrap_or(0.0).total_cmp(&b.time_saved.unwrap_or(0.0))
}

pub(super) fn all(replay: &Replay, wording: &Wording) -> Vec<String> {
    let judged = replay.judged_runs;
    let red = replay.scored_runs;
    let new = replay.runs_with_new_failures;
    let mut verdicts = Vec::new();
    if red < ENOUGH_SCORED_RUNS {
        verdicts.push(format!(
            "There are too few failures to tell the techniques apart: it takes about {ENOUGH_SCORED_RUNS} red runs, and this history has {red}."
        ));
    }
    if new < ENOUGH_NEW_FAILURES {
        verdicts.push(format!(
            "There are too few new failures to tell whether a budget is safe: it takes {ENOUGH_NEW_FAILURES} runs with one, and this history has {new}."
        ));
    }
    if red == 0 {
        return verdicts;
    }
    let Some(score) = featured(replay) else { return verdicts };
    let name = &score.technique;
    if let Some(ordering) = &score.ordering {
        let sentence = wording.sentence(ordering, Stake::Waiting);
        verdicts.push(format!(
            "Ordering: over all {judged} runs and against a random order, `{name}` {sentence}."
        ));
    }
    if new > 0
        && let Some(BudgetScore { budget, assessment, .. }) = featured_budget(score)
    {
        let missed = assessment.missed_faults();
        let sentence = wording.sentence(assessment, Stake::MissedFault);
        verdicts.push(format!(
            "Skipping: `{name}` with a budget of {budget} misses the new failures of {missed} of {new} runs. Over all {judged} runs it {sentence}."
        ));
    }
    verdicts
}
