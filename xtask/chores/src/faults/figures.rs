//! What is kept of each run, and the table of all.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::project::Seen;
use super::setups::Setup;

/// What each test takes in a green run of plain pytest.
pub type Usual = BTreeMap<String, f64>;

/// One setup against one fault.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trial {
    /// Whether a test failed, or the suite could not even be collected.
    pub caught: bool,
    /// The test that failed.
    pub failure: Option<String>,
    /// The usual time of the tests that ran, with the one that failed.
    pub usual_seconds: f64,
    /// What they took this time.
    pub seconds: f64,
    pub wall: f64,
    /// The share of the tests that were to run, and of their usual time.
    pub selected: f64,
    pub selected_time: f64,
}

impl Trial {
    pub fn of(seen: &Seen, usual: &Usual) -> Self {
        // Some ids hold the time of day, and so are new in every run.
        let cost =
            |test: &String| usual.get(test).or(seen.seconds.get(test)).copied().unwrap_or(0.0);
        Self {
            // 2 is an error in collection, and 4 one in importing conftest.py.
            caught: !seen.failed.is_empty()
                || matches!(seen.code, Some(1 | 2 | 4)) && seen.seconds.is_empty(),
            failure: seen.failed.first().cloned(),
            usual_seconds: seen.seconds.keys().map(cost).sum(),
            seconds: seen.seconds.values().sum(),
            wall: seen.wall,
            selected: seen.selected.len() as f64 / usual.len() as f64,
            selected_time: seen.selected.iter().map(cost).sum::<f64>()
                / usual.values().sum::<f64>(),
        }
    }
}

/// A fault that the whole suite catches, with a trial for each setup. The first is plain pytest's.
pub struct Row {
    pub target: String,
    pub trials: Vec<Trial>,
}

/// Prints the table, and gives the targets that were not met.
pub fn report(setups: &[Setup], rows: &[Row]) -> Vec<String> {
    let in_tests: Vec<&Row> = rows.iter().filter(|row| row.trials[0].failure.is_some()).collect();
    println!(
        "The suite catches {} faults: {} in a test, and the rest on import.",
        rows.len(),
        in_tests.len()
    );
    println!("The means are over those in a test.\n");
    println!(
        "| Setup | Missed | Test time to the failure | Of pytest's | As timed | Tests selected | Their time | Wall time |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let mean = |setup: usize, figure: fn(&Trial) -> f64| {
        in_tests.iter().map(|row| figure(&row.trials[setup])).sum::<f64>() / in_tests.len() as f64
    };
    let time = |setup| mean(setup, |trial| trial.usual_seconds);
    let mut shortfalls = Vec::new();
    for (at, setup) in setups.iter().enumerate() {
        let missed: Vec<_> = rows
            .iter()
            .filter(|row| !row.trials[at].caught)
            .map(|row| row.target.as_str())
            .collect();
        println!(
            "| {} | {} | {:.1} ms | {:.1}% | {:.1} ms | {:.1}% | {:.1}% | {:.2} s |",
            setup.name(),
            missed.len(),
            1000.0 * time(at),
            100.0 * time(at) / time(0),
            1000.0 * mean(at, |trial| trial.seconds),
            100.0 * mean(at, |trial| trial.selected),
            100.0 * mean(at, |trial| trial.selected_time),
            mean(at, |trial| trial.wall),
        );
        if setup.is_prio() && !missed.is_empty() {
            shortfalls.push(format!("{} misses {}", setup.name(), missed.join(", ")));
        }
    }
    let time_of = |wanted| setups.iter().position(|setup| *setup == wanted).map(time);
    if let Some(own) = time_of(Setup::Coverage) {
        shortfalls
            .extend((own > 0.05 * time(0)).then(|| "it takes over 5% of pytest's time".into()));
        let is_behind = time_of(Setup::Testmon).is_some_and(|testmon| own > testmon);
        shortfalls.extend(is_behind.then(|| "it takes longer than testmon".into()));
    }
    shortfalls
}
