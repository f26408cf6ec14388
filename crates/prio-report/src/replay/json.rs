//! A replay as JSON.

use prio_study::replay::{BudgetScore, ENOUGH_SCORED_RUNS, Replay, ReplayScore};
use serde_json::{Value, json};

use crate::verdict::Wording;

pub(super) fn fields(replay: &Replay, verdicts: &[String], wording: &Wording) -> Value {
    json!({
        "judged_runs": replay.judged_runs,
        "scored_runs": replay.scored_runs,
        "runs_with_new_failures": replay.runs_with_new_failures,
        "new_failures": replay.new_failures,
        "seconds": replay.seconds,
        "too_few_failures": replay.scored_runs < ENOUGH_SCORED_RUNS,
        "scores": replay.scores.iter().map(|score| score_fields(score, wording)).collect::<Vec<_>>(),
        "verdicts": verdicts,
    })
}

fn score_fields(score: &ReplayScore, wording: &Wording) -> Value {
    let budgets: Vec<Value> =
        score.budgets.iter().map(|budget| budget_fields(budget, wording)).collect();
    json!({
        "technique": score.technique,
        "apfdc": score.apfdc,
        "apfdc_one_fault": score.apfdc_one_fault,
        "apfdc_first_failures": score.apfdc_first_failures,
        "seconds_to_first_failure": score.seconds_to_first_failure,
        "ordering": score.ordering.map(|ordering| wording.figures(&ordering)),
        "budgets": budgets,
    })
}

fn budget_fields(score: &BudgetScore, wording: &Wording) -> Value {
    json!({
        "budget": score.budget.to_string(),
        "new_failures_caught": score.new_failures_caught,
        "runs_caught": score.runs_caught,
        "time_saved": score.time_saved,
        "assessment": wording.figures(&score.assessment),
    })
}
