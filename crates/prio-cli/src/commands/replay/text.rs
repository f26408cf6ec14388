//! A replay as tables and sentences.

use std::io;
use std::iter::once;

use prio_study::replay::{Replay, ReplayScore};
use prio_techniques::about_seconds;

use crate::output::{self, percent};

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
    output::lines(once("").chain(verdicts.iter().map(String::as_str)))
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
    let budgets = replay.scores.iter().take(1).flat_map(|score| &score.budgets);
    let budgets: Vec<String> = budgets.map(|it| format!(">{}", it.budget)).collect();
    let titles: Vec<&str> = once("technique").chain(budgets.iter().map(String::as_str)).collect();
    let row = |score: &ReplayScore| {
        // Rounded down, so that 100% means all.
        let whole = |share: f64| format!("{}%", (share * 100.0 + 1e-9).floor());
        let caught =
            score.budgets.iter().map(|it| it.new_failures_caught.map_or("-".into(), whole));
        once(score.technique.clone()).chain(caught).collect()
    };
    output::table(&titles, replay.scores.iter().map(row))
}
