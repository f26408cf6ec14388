//! A replay as tables and sentences.

use std::io;

use prio_console::output::{self, percent};
use prio_study::replay::{Replay, ReplayScore};
use prio_techniques::about_seconds;

pub(super) fn print(replay: &Replay, verdicts: &[String]) -> io::Result<()> {
    let Replay { judged_runs, scored_runs, runs_with_new_failures, .. } = replay;
    let time = about_seconds(replay.seconds);
    output::lines([format!(
        "Replayed runs: {judged_runs}, with {time} of tests. Red: {scored_runs}. With a new failure: {runs_with_new_failures}."
    )])?;
    if *scored_runs > 0 {
        output::lines([""])?;
        let titles = ["technique", ">APFDc", ">as one fault", ">first failures", ">time to red"];
        output::table(&titles, replay.scores.iter().map(measures))?;
    }
    if *runs_with_new_failures > 0 {
        output::lines(["", "New failures caught at each budget:"])?;
        budget_table(replay)?;
    }
    output::lines([""])?;
    output::lines(verdicts)
}

fn measures(score: &ReplayScore) -> Vec<String> {
    vec![
        score.technique.clone(),
        percent(score.apfdc),
        percent(score.apfdc_one_fault),
        percent(score.apfdc_first_failures),
        score.seconds_to_first_failure.map_or("-".into(), about_seconds),
    ]
}

fn budget_table(replay: &Replay) -> io::Result<()> {
    let mut titles = vec!["technique".to_owned()];
    // Every technique was tried at the same budgets.
    if let Some(first) = replay.scores.first() {
        titles.extend(first.budgets.iter().map(|tried| format!(">{}", tried.budget)));
    }
    let titles: Vec<&str> = titles.iter().map(String::as_str).collect();
    output::table(&titles, replay.scores.iter().map(caught_at_each_budget))
}

fn caught_at_each_budget(score: &ReplayScore) -> Vec<String> {
    let mut cells = vec![score.technique.clone()];
    for tried in &score.budgets {
        cells.push(tried.new_failures_caught.map_or("-".into(), whole_percent));
    }
    cells
}

/// Rounded down, so that 100% means all.
fn whole_percent(share: f64) -> String {
    // Without the nudge, 0.29 would come out as 28%.
    format!("{}%", (share * 100.0 + 1e-9).floor())
}
