//! Replay.

use prio_report::verdict::{Unit, Wording};
use prio_report::{HistoriesReport, ReplayReport};
use prio_study::replay::{Options, Replay, replay_with_progress};
use pyo3::prelude::*;
use serde_json::json;

use crate::background::{Watch, in_background};
use crate::callable::{Callable, Entry};
use crate::errors::{about, missing};
use crate::histories::History;
use crate::models::prices;
use crate::output::Output;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Choices {
    seed: u64,
    warm_up: usize,
    budgets: Option<Vec<String>>,
    prices: Vec<(String, f64)>,
}

/// A report on each history, which has techniques of its own, and after several one that compares them.
#[pyfunction]
pub(crate) fn replay(
    py: Python<'_>,
    histories: Vec<(String, PyRef<'_, History>, Vec<Entry>)>,
    choices: Choices,
    progress: Option<Bound<'_, PyAny>>,
) -> PyResult<Vec<Output>> {
    let histories = histories.into_iter().map(|(name, it, entries)| (name, it.0.clone(), entries));
    let (histories, mut options) = (Vec::from_iter(histories), Options::default());
    (options.seed, options.warm_up) = (choices.seed, choices.warm_up);
    options.prices = prices(choices.prices)?;
    if let Some(budgets) = choices.budgets {
        let parsed = budgets.iter().map(|budget| budget.parse().map_err(about("budgets")));
        options.budgets = parsed.collect::<PyResult<_>>()?;
    }
    in_background(py, progress, move |watch| {
        let mut replays = Vec::new();
        for (name, history, entries) in histories {
            replays.push((name, run(&history, &entries, &options, watch)?));
        }
        Ok(outputs(&replays))
    })
}

fn run(
    history: &prio_core::History,
    entries: &[Entry],
    options: &Options,
    watch: &Watch,
) -> PyResult<Replay> {
    watch.restart();
    let callables = Callable::all(entries, watch);
    let contenders = callables.iter().map(Callable::contender).collect::<PyResult<Vec<_>>>()?;
    let replayed =
        replay_with_progress(history, &contenders, options, || watch.advance(history.runs.len()));
    replayed.map_err(|cause| missing("a technique", cause))
}

fn outputs(replays: &[(String, Replay)]) -> Vec<Output> {
    let wording = Wording { unit: Unit::Seconds, money: None };
    let each = replays.iter().map(|(name, replay)| ReplayReport::new(name, replay, &wording));
    let each = each.map(|report| Output {
        findings: report.findings(),
        summary: report.summary(),
        sheets: vec![report.sheet()],
        files: report.files(),
    });
    let all = (replays.len() > 1).then(|| HistoriesReport::new(replays)).map(|report| Output {
        findings: report.findings(),
        summary: json!({ "findings": report.findings(), "comparison": report.comparison() }),
        sheets: vec![report.sheet()],
        files: report.files(),
    });
    each.chain(all).collect()
}
