//! Which tests a run leaves out.

use std::fs;

use anyhow::{Result, ensure};
use xtask::workspace;

use super::needs::Needs;

const SAMPLE: &str = "tests/sample.txt";

/// Parts of the contract that try prio's own reasoning with many starts each, and the runners that
/// are too slow to start for that. They run when they are named, and in the matrix.
const SLOW_REPEATS: [(&str, &[&str]); 5] = [
    (
        "a_polluter_is_named_and_the_next_run_is_green",
        &["maven", "gradle", "playwright", "jest", "vitest"],
    ),
    ("a_budget_holds", &["maven", "gradle"]),
    ("a_failure_that_only_the_runners_own_order_shows_stays_red", &["maven", "gradle"]),
    ("each_process_of_a_script_has_a_plan_or_the_script_runs_unchanged", &["maven", "gradle"]),
    ("history_follows_a_moved_file", &["maven", "gradle"]),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// The tests that need nothing, and the sample of the others.
    Usual,
    /// Those that need something and are not in the sample.
    Rest,
    /// Any test, as the user's filters may name it.
    Named,
}

impl Part {
    /// The tests that are not of this part, and those that need what is `missing`.
    pub fn left_out(self, missing: &[&str]) -> Result<Vec<String>> {
        let needs = Needs::list(&["--tests"])?;
        let all = needs.all_tests();
        let sample = sample(&all)?;
        let mut tests = needs.tests_that_need(missing);
        match self {
            Self::Usual => {
                let rest = Vec::from_iter(all.into_iter().filter(|test| !sample.contains(test)));
                eprintln!("left out: {} slower tests; see `--rest`", rest.len());
                tests.extend(rest);
            }
            Self::Rest => {
                let repeats = slow_repeats();
                let count = repeats.len();
                eprintln!("left out: {count} slow repeats, which `cargo test-all contract` runs");
                tests.extend(sample.into_iter().chain(repeats));
            }
            Self::Named => {}
        }
        Ok(tests)
    }
}

fn sample(all: &[String]) -> Result<Vec<String>> {
    let mut tests = Vec::new();
    for line in fs::read_to_string(workspace::root().join(SAMPLE))?.lines() {
        if !line.starts_with('#') {
            ensure!(all.iter().any(|test| test == line), "{SAMPLE} names an unknown test: {line}");
            tests.push(line.to_string());
        }
    }
    Ok(tests)
}

fn slow_repeats() -> Vec<String> {
    let mut tests = Vec::new();
    for (rule, runners) in SLOW_REPEATS {
        tests.extend(runners.iter().map(|runner| format!("contract::{runner}::{rule}")));
    }
    tests
}
