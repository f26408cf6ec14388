//! A replay as JSON.

use prio_study::replay::{BudgetScore, ENOUGH_SCORED_RUNS, Replay, ReplayScore};
use serde_json::{Value, json};

use crate::verdict::Wording;

pub(super) fn fields(replay: &Replay, verdicts: &[String], wording: &Wording) -> Value {
    let budget = |it: &BudgetScore| {
        json!({
            "budget": it.budget.to_string(),
            "new_failures_caught": it.new_failures_caught,
            "runs_caught": it.runs_caught,
            "time_saved": it.time_saved,
            "assessment": wording.figures(&it.assessment),
        })
    };
    let score = |it: &ReplayScore| {
        json!({
            "technique": it.technique,
            "apfdc": it.apfdc,
            "apfdc_one_fault": it.apfdc_one_fault,
            "apfdc_first_failures": it.apfdc_first_failures,
            "seconds_to_first_failure": it.seconds_to_first_failure,
            "ordering": it.ordering.map(|ordering| wording.figures(&ordering)),
            "budgets": it.budgets.iter().map(budget).collect::<Vec<_>>(),
        })
    };
    json!({
        "judged_runs": replay.judged_runs,
        "scored_runs": replay.scored_runs,
        "runs_with_new_failures": replay.runs_with_new_failures,
        "new_failures": replay.new_failures,
        "seconds": replay.seconds,
        "too_few_failures": replay.scored_runs < ENOUGH_SCORED_RUNS,
        "scores": replay.scores.iter().map(score).collect::<Vec<_>>(),
        "verdicts": verdicts,
    })
}
