//! What is remembered of past runs.

use prio_core::Outcome::{Failed, Passed, Skipped};
use prio_core::{Memory, Outcome, Run, TestResult};

fn run(results: &[(usize, f64, Outcome)]) -> Run {
    Run::new(
        "",
        results
            .iter()
            .map(|&(test, seconds, outcome)| TestResult::new(test, seconds, outcome))
            .collect(),
    )
}

fn memory(runs: &[Run]) -> Memory {
    let mut memory = Memory::new();
    runs.iter().for_each(|run| memory.learn(run));
    memory
}

#[test]
fn rows_of_one_test_merge_and_skipped_rows_are_dropped() {
    let rows = run(&[(1, 1.0, Failed), (0, 5.0, Skipped), (2, 4.0, Passed), (1, 2.0, Passed)]);
    assert_eq!(rows.executed(), run(&[(1, 3.0, Failed), (2, 4.0, Passed)]).results);
}

#[test]
fn a_run_says_nothing_about_a_test_that_it_did_not_reach() {
    let record = memory(&[run(&[(0, 1.0, Failed)]), run(&[(1, 1.0, Passed)])]).track_record(0);
    assert!(record.failed_last());
    assert_eq!((record.runs(), record.runs_since_run()), (1, Some(1)));
}

#[test]
fn an_unseen_test_costs_the_median() {
    let memory = memory(&[run(&[(0, 0.999, Passed), (1, 2.999, Passed), (2, 99.0, Passed)])]);
    assert_eq!(memory.evidence([Some(0), Some(1), Some(2), None]).costs()[3], 3.0);
}

#[test]
fn passing_and_failing_is_flaky_only_on_one_clean_commit() {
    let on = |commit: &str, dirty, outcome| {
        let mut run = run(&[(0, 1.0, outcome)]);
        (run.commit, run.dirty) = (Some(commit.into()), dirty);
        run
    };
    let is_flaky = |runs: &[Run]| memory(runs).track_record(0).is_flaky();
    assert!(is_flaky(&[on("a", false, Passed), on("b", false, Passed), on("a", false, Failed)]));
    assert!(!is_flaky(&[on("a", false, Passed), on("b", false, Failed)]));
    assert!(!is_flaky(&[on("a", false, Passed), on("a", true, Failed)]));
}

#[test]
fn new_tests_are_trusted_less_in_a_suite_whose_new_tests_fail() {
    let after = |outcome| {
        let runs: Vec<Run> = (0..10).map(|test| run(&[(test, 1.0, outcome)])).collect();
        memory(&runs).track_record(10).surprise_rate()
    };
    assert!(after(Failed) > 0.5 && after(Passed) < 0.01);
}
