//! `runs.csv`: each technique's scores on each red run.

use prio_study::replay::{Replay, RunScore, ScoredRun};

use crate::data::{Sheet, optional};

const HEADER: [&str; 12] = [
    "history",
    "build",
    "technique",
    "tests",
    "seconds",
    "failures",
    "first_failures",
    "new_failures",
    "apfdc",
    "apfdc_one_fault",
    "apfdc_first_failures",
    "seconds_to_first_failure",
];

pub(super) fn sheet<'a>(replays: impl Iterator<Item = (&'a str, &'a Replay)>) -> Sheet {
    let mut rows = Vec::new();
    for (history, replay) in replays {
        for (at, run) in replay.runs.iter().enumerate() {
            for score in &replay.scores {
                rows.push(row(history, run, &score.technique, score.runs[at]));
            }
        }
    }
    Sheet::new("runs", &HEADER, rows.into_iter())
}

fn row(history: &str, run: &ScoredRun, technique: &str, score: RunScore) -> Vec<String> {
    vec![
        history.into(),
        run.id.clone(),
        technique.into(),
        run.tests.to_string(),
        run.seconds.to_string(),
        run.failures.to_string(),
        run.first_failures.to_string(),
        run.new_failures.to_string(),
        optional(score.apfdc),
        optional(score.apfdc_one_fault),
        optional(score.apfdc_first_failures),
        optional(score.seconds_to_first_failure),
    ]
}
