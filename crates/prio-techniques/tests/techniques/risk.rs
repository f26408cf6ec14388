use prio_core::Outcome::{Failed, Passed};
use prio_core::{Change, Costs, Evidence, Hints, Memory, Outcome, Run, TestResult, Weights};
use prio_techniques::{RISK, reasons};

use crate::suites::{function_coverage, order};

/// Three tests of 3 ms, after one run in which `failing` failed and `flaky` had to be retried.
fn after_one_run(failing: &[usize], flaky: &[usize]) -> Evidence {
    let mut results = Vec::new();
    for test in 0..3 {
        let outcome = if failing.contains(&test) { Failed } else { Passed };
        let mut result = TestResult::new(test, 0.003, outcome);
        result.flaky = flaky.contains(&test);
        results.push(result);
    }
    let mut memory = Memory::new();
    memory.learn(&Run::new("", results));
    memory.evidence((0..3).map(Some))
}

fn hinting(evidence: Evidence, test: usize, hint: fn(&mut Hints)) -> Evidence {
    let mut hints = vec![Hints::default(); evidence.test_count()];
    hint(&mut hints[test]);
    evidence.with_hints(hints).unwrap()
}

#[test]
fn with_nothing_but_costs_the_cheapest_test_leads() {
    assert_eq!(order("risk", &Evidence::new(Costs::new([3.0, 0.0, 2.0]).unwrap())), [1, 2, 0]);
}

#[test]
fn a_failure_leads_and_the_reason_says_so() {
    let evidence = after_one_run(&[2], &[]);
    assert_eq!(order("risk", &evidence), [2, 0, 1]);
    assert_eq!(reasons(RISK, &evidence)[2], "failed in the last run; takes about 4 ms");
}

#[test]
fn a_flaky_tests_failure_counts_less() {
    assert_eq!(order("risk", &after_one_run(&[1, 2], &[1])), [2, 1, 0]);
}

fn both_end_in(outcome: Outcome) -> Run {
    Run::new("", (0..2).map(|test| TestResult::new(test, 1.0, outcome)).collect())
}

/// Test 0 flakes, both tests pass `quiet_runs` times, and then both fail.
fn order_after_a_flake(quiet_runs: usize) -> Vec<usize> {
    let mut runs = vec![both_end_in(Passed); 1 + quiet_runs];
    runs[0].results[0].flaky = true;
    runs.push(both_end_in(Failed));
    let mut memory = Memory::new();
    runs.iter().for_each(|run| memory.learn(run));
    order("risk", &memory.evidence((0..2).map(Some)))
}

#[test]
fn a_flake_of_long_ago_is_forgiven() {
    assert_eq!(order_after_a_flake(5), [1, 0]);
    assert_eq!(order_after_a_flake(20), [0, 1]);
}

#[test]
fn a_severe_test_leads_among_equals() {
    assert_eq!(
        order("risk", &hinting(after_one_run(&[], &[]), 1, |it| it.severity = 2.0)),
        [1, 0, 2]
    );
}

#[test]
fn an_edited_test_leads_even_a_failing_one() {
    assert_eq!(
        order("risk", &hinting(after_one_run(&[1], &[]), 2, |it| it.edited = true)),
        [2, 1, 0]
    );
}

#[test]
fn a_test_named_like_a_changed_file_leads_those_that_are_not() {
    assert_eq!(
        order("risk", &hinting(after_one_run(&[], &[]), 2, |it| it.name_affinity = 0.5)),
        [2, 0, 1]
    );
}

#[test]
fn the_change_the_fault_index_and_criticality_each_draw_a_test_forward() {
    let evidence = function_coverage(&[1.0; 3], 4, &[&[0, 1], &[2], &[3]]);
    let weights = Weights::new([1.0, 1.0, 1.0, 20.0]).unwrap();
    assert_eq!(order("risk", &evidence), [0, 1, 2]);
    assert_eq!(order("risk", &evidence.clone().with_change(Change::new(vec![3]))), [2, 0, 1]);
    assert_eq!(order("risk", &evidence.clone().with_fault_index(weights.clone())), [2, 0, 1]);
    assert_eq!(order("risk", &evidence.with_criticality(weights)), [2, 0, 1]);
}

#[test]
fn code_that_a_test_has_passed_through_is_less_suspect() {
    let shared: &[usize] = &[0, 1, 2, 3, 4];
    let evidence = function_coverage(&[1.0; 3], 8, &[shared, shared, &[5, 6, 7]]);
    assert_eq!(order("risk", &evidence), [0, 2, 1]);
}

#[test]
fn code_that_few_tests_run_is_more_suspect() {
    let evidence = function_coverage(&[1.0; 3], 2, &[&[0], &[0], &[1]]);
    assert_eq!(order("risk", &evidence), [2, 0, 1]);
}
