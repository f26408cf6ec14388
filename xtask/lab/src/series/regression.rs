//! Takes one commit's code back, and measures the commit if that breaks a test.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::tracing::{self, without_cache};
use crate::trial::{Files, Runner, Seen, Trial, Variation};

pub(super) struct Regression {
    pub(super) commit: String,
    /// The commit's files of code, each as the parent had it.
    pub(super) taken_back: Files,
    pub(super) tests: Vec<Test>,
}

/// A test that passed in every run of the commit.
#[derive(Serialize, Deserialize)]
pub(super) struct Test {
    pub(super) name: String,
    pub(super) seconds: f64,
    /// Whether it fails once the code is taken back.
    pub(super) detects: bool,
    /// The functions under test, as `path::name`.
    pub(super) entered: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Outcome {
    Hangs,
    DoesNotLoad,
    BreaksNothing,
    Unsteady,
    Untraced,
    Regression(Vec<Test>),
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hangs => write!(f, "the suite hangs"),
            Self::DoesNotLoad => write!(f, "the suite does not load"),
            Self::BreaksNothing => write!(f, "no test needs its code"),
            Self::Unsteady => write!(f, "two runs without its code fail in different tests"),
            Self::Untraced => write!(f, "a test that passes has no trace"),
            Self::Regression(tests) => {
                let detecting = tests.iter().filter(|test| test.detects).count();
                write!(f, "{detecting} of {} tests fail without its code", tests.len())
            }
        }
    }
}

pub(super) fn run_suite(trial: &Trial) -> Result<Seen> {
    if trial.runner == Runner::Vitest {
        return Ok(trial.run_by_case(&without_cache())?.0);
    }
    trial.run_plainly(&Variation::default())
}

pub(super) fn try_out(
    trial: &Trial,
    commit: &str,
    taken_back: &Files,
    timings: usize,
) -> Result<Outcome> {
    trial.check_out(commit)?;
    let faulty = trial.with_files(taken_back, || run_suite(trial))?;
    if let Some(outcome) = unless_whole(&faulty) {
        return Ok(outcome);
    }
    if faulty.failed.is_empty() {
        return Ok(Outcome::BreaksNothing);
    }

    // The faulty run gives no costs. The tests that fail in it would have one time fewer to take the
    // least of, and so their costs would tell of the fault.
    let mut runs = Vec::new();
    let mut tests = Vec::new();
    for _ in 0..timings {
        let usual = run_suite(trial)?;
        if let Some(outcome) = unless_whole(&usual) {
            return Ok(outcome);
        }
        runs.push(usual);
        tests = steady_tests(&runs, &faulty);
        if !tests.iter().any(|test| test.detects) {
            return Ok(Outcome::BreaksNothing);
        }
    }

    let again = trial.with_files(taken_back, || run_suite(trial))?;
    if tests.iter().any(|test| test.detects != again.failed.contains(&test.name)) {
        return Ok(Outcome::Unsteady);
    }
    let mut entered = tracing::entered(trial, &runs[0])?;
    for test in &mut tests {
        let Some(functions) = entered.remove(&test.name) else { return Ok(Outcome::Untraced) };
        test.entered = functions;
    }
    Ok(Outcome::Regression(tests))
}

fn unless_whole(seen: &Seen) -> Option<Outcome> {
    if seen.has_hung {
        return Some(Outcome::Hangs);
    }
    if !seen.is_whole() {
        return Some(Outcome::DoesNotLoad);
    }
    None
}

/// The tests that passed in all `runs`, in the order of the first, each with its least time.
fn steady_tests(runs: &[Seen], faulty: &Seen) -> Vec<Test> {
    let mut passes: HashMap<&String, Vec<f64>> = HashMap::new();
    for run in runs {
        for (name, seconds) in &run.ran {
            if !run.failed.contains(name) && !run.skipped.contains(name) {
                passes.entry(name).or_default().push(*seconds);
            }
        }
    }
    let mut tests = Vec::new();
    for (name, _) in &runs[0].ran {
        let times = passes.remove(name).unwrap_or_default();
        if times.len() == runs.len() {
            tests.push(Test {
                name: name.clone(),
                seconds: times.into_iter().fold(f64::INFINITY, f64::min),
                detects: faulty.failed.contains(name),
                entered: BTreeSet::new(),
            });
        }
    }
    tests
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(ran: &[(&str, f64)], failed: &[&str]) -> Seen {
        Seen {
            ran: ran.iter().map(|(test, seconds)| (test.to_string(), *seconds)).collect(),
            failed: failed.iter().map(|test| test.to_string()).collect(),
            skipped: BTreeSet::from(["skipped".into()]),
            ..Seen::default()
        }
    }

    #[test]
    fn a_test_counts_with_its_least_time_if_it_passed_in_every_run() {
        let runs = [
            seen(&[("b", 3.0), ("a", 1.0), ("flaky", 1.0), ("skipped", 1.0), ("once", 1.0)], &[]),
            seen(&[("a", 4.0), ("b", 2.0), ("flaky", 1.0), ("skipped", 1.0)], &["flaky"]),
        ];
        let faulty = seen(&[("a", 0.5), ("b", 0.5), ("flaky", 0.5)], &["a", "flaky"]);
        let tests = steady_tests(&runs, &faulty);
        let found = tests.iter().map(|test| (test.name.as_str(), test.seconds, test.detects));
        assert_eq!(Vec::from_iter(found), [("b", 2.0, false), ("a", 1.0, true)]);
    }
}
