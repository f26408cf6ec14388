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

#[test]
fn flakiness_fades_over_the_tests_own_runs_and_returns_with_a_flake() {
    let mut retried = run(&[(0, 1.0, Passed)]);
    retried.results[0].flaky = true;
    let after = |later: &[Run]| memory(&[&[retried.clone()], later].concat()).track_record(0);
    let passes = |count| vec![run(&[(0, 1.0, Passed)]); count];
    assert_eq!([0, 10, 20].map(|count| after(&passes(count)).flakiness()), [1.0, 0.5, 0.0]);
    assert!(after(&passes(19)).is_flaky() && !after(&passes(20)).is_flaky());
    assert_eq!(after(&passes(20)).flakes(), 1);
    assert_eq!(after(&vec![run(&[(1, 1.0, Passed)]); 30]).flakiness(), 1.0);
    assert_eq!(after(&[passes(30), vec![retried.clone()]].concat()).flakiness(), 1.0);
}

#[test]
fn the_chance_of_a_relapse_is_learnt_from_the_suite() {
    // Each test in turn is red for `streak` runs, and the last is red now.
    let after = |streak: usize| {
        let runs = (0..40 * streak + 1).map(|at| {
            let outcome = |test| if test == at / streak { Failed } else { Passed };
            run(&Vec::from_iter((0..=40).map(|test| (test, 1.0, outcome(test)))))
        });
        memory(&Vec::from_iter(runs)).track_record(40).relapse_rate()
    };
    // The true rates are 0 and 0.9.
    assert!(after(1) < 0.1 && (0.7..0.95).contains(&after(10)), "{} {}", after(1), after(10));
}

#[test]
fn a_failure_that_cuts_a_test_short_does_not_make_it_look_quick() {
    let after = |outcome| memory(&[run(&[(0, 99.999, Passed)]), run(&[(0, 0.0, outcome)])]);
    let usual = |outcome| after(outcome).track_record(0).usual_cost().unwrap().round();
    assert_eq!((usual(Failed), usual(Passed)), (75.0, 20.0));
}

#[test]
fn an_inflated_time_raises_a_cost_only_once_it_is_all_that_there_is() {
    let timed = |seconds, inflated| {
        let mut run = run(&[(0, seconds, Passed)]);
        run.results[0].inflated = inflated;
        run
    };
    let cost = |runs: &[Run]| memory(runs).track_record(0).usual_cost().unwrap().round();
    assert_eq!(cost(&[timed(50.0, true), timed(1.0, false)]), 1.0);
    assert_eq!(cost(&[timed(11.0, false), timed(1.0, true)]), 3.0);

    let mut runs = vec![timed(1.0, false)];
    runs.extend(vec![timed(51.0, true); 5]);
    assert_eq!(cost(&runs), 1.0);
    runs.push(timed(51.0, true));
    assert_eq!(cost(&runs), 41.0);
}
