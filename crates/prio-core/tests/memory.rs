//! What is remembered of past runs.

use prio_core::Outcome::{Failed, Passed, Skipped};
use prio_core::{Memory, Outcome, Run, TestResult, TrackRecord};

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

fn on(commit: &str, dirty: bool, outcome: Outcome) -> Run {
    let mut run = run(&[(0, 1.0, outcome)]);
    run.commit = Some(commit.into());
    run.dirty = dirty;
    run
}

fn is_flaky(runs: &[Run]) -> bool {
    memory(runs).track_record(0).is_flaky()
}

#[test]
fn passing_and_failing_is_flaky_only_on_one_clean_commit() {
    assert!(is_flaky(&[on("a", false, Passed), on("b", false, Passed), on("a", false, Failed)]));
    assert!(!is_flaky(&[on("a", false, Passed), on("b", false, Failed)]));
    assert!(!is_flaky(&[on("a", false, Passed), on("a", true, Failed)]));
}

/// Of an unseen test, after ten new tests in a row have ended in `outcome`.
fn surprise_rate_after(outcome: Outcome) -> f64 {
    let runs: Vec<Run> = (0..10).map(|test| run(&[(test, 1.0, outcome)])).collect();
    memory(&runs).track_record(10).surprise_rate()
}

#[test]
fn new_tests_are_trusted_less_in_a_suite_whose_new_tests_fail() {
    assert!(surprise_rate_after(Failed) > 0.5 && surprise_rate_after(Passed) < 0.01);
}

fn retried() -> Run {
    let mut run = run(&[(0, 1.0, Passed)]);
    run.results[0].flaky = true;
    run
}

fn after_a_flake(later: &[Run]) -> TrackRecord {
    memory(&[&[retried()], later].concat()).track_record(0)
}

fn passes(count: usize) -> Vec<Run> {
    vec![run(&[(0, 1.0, Passed)]); count]
}

#[test]
fn flakiness_fades_over_the_tests_own_runs_and_returns_with_a_flake() {
    assert_eq!([0, 10, 20].map(|count| after_a_flake(&passes(count)).flakiness()), [1.0, 0.5, 0.0]);
    assert!(after_a_flake(&passes(19)).is_flaky() && !after_a_flake(&passes(20)).is_flaky());
    assert_eq!(after_a_flake(&passes(20)).flakes(), 1);
    assert_eq!(after_a_flake(&vec![run(&[(1, 1.0, Passed)]); 30]).flakiness(), 1.0);
    assert_eq!(after_a_flake(&[passes(30), vec![retried()]].concat()).flakiness(), 1.0);
}

/// Each test in turn is red for `streak` runs, and the last is red now.
fn relapse_rate_after(streak: usize) -> f64 {
    let mut memory = Memory::new();
    for number in 0..=40 * streak {
        let mut results: Vec<_> = (0..=40).map(|test| (test, 1.0, Passed)).collect();
        results[number / streak].2 = Failed;
        memory.learn(&run(&results));
    }
    memory.track_record(40).relapse_rate()
}

#[test]
fn the_chance_of_a_relapse_is_learnt_from_the_suite() {
    // The true rates are 0 and 0.9.
    let rare = relapse_rate_after(1);
    let common = relapse_rate_after(10);
    assert!(rare < 0.1 && (0.7..0.95).contains(&common), "{rare} {common}");
}

fn cost(runs: &[Run]) -> f64 {
    memory(runs).track_record(0).usual_cost().unwrap().round()
}

#[test]
fn a_failure_that_cuts_a_test_short_does_not_make_it_look_quick() {
    let slow = run(&[(0, 99.999, Passed)]);
    assert_eq!(cost(&[slow.clone(), run(&[(0, 0.0, Failed)])]), 75.0);
    assert_eq!(cost(&[slow, run(&[(0, 0.0, Passed)])]), 20.0);
}

fn timed(seconds: f64, inflated: bool) -> Run {
    let mut run = run(&[(0, seconds, Passed)]);
    run.results[0].inflated = inflated;
    run
}

#[test]
fn an_inflated_time_raises_a_cost_only_once_it_is_all_that_there_is() {
    assert_eq!(cost(&[timed(50.0, true), timed(1.0, false)]), 1.0);
    assert_eq!(cost(&[timed(11.0, false), timed(1.0, true)]), 3.0);

    let mut runs = vec![timed(1.0, false)];
    runs.extend(vec![timed(51.0, true); 5]);
    assert_eq!(cost(&runs), 1.0);
    runs.push(timed(51.0, true));
    assert_eq!(cost(&runs), 41.0);
}
