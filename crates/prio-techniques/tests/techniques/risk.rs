use prio_core::Outcome::{Failed, Passed};
use prio_core::{Change, Costs, Evidence, Hints, Memory, Names, Outcome, Run, TestResult, Weights};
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

/// Tests of one cost that all reach the changed function `shop/cart.py::Cart.total`.
fn reaching_the_change(tests: &[&str]) -> Evidence {
    let rows = vec![&[0][..]; tests.len()];
    let names = Names::new(tests.iter().copied(), ["shop/cart.py::Cart.total"]);
    let evidence = function_coverage(&vec![1.0; tests.len()], 1, &rows);
    evidence.with_change(Change::new(vec![0])).with_names(names).unwrap()
}

#[test]
fn of_the_tests_that_reach_a_change_its_namesakes_lead() {
    let tests = ["t/test_api.py::test_login", "t/test_cart.py::test_add", "t/b.py::testCartTotals"];
    assert_eq!(order("risk", &reaching_the_change(&tests)), [2, 1, 0]);
}

#[test]
fn one_case_of_a_test_goes_before_its_siblings() {
    let tests = ["t/a.py::one[1]", "t/a.py::one[2]", "t/a.py::two[1]", "t/a.py::three"];
    assert_eq!(order("risk", &reaching_the_change(&tests)), [0, 2, 3, 1]);
}

#[test]
fn a_test_of_a_small_file_leads_those_of_a_large_one() {
    let tests = ["t/a.py::one", "t/a.py::two", "t/b.py::three"];
    assert_eq!(order("risk", &reaching_the_change(&tests)), [2, 0, 1]);
}

#[test]
fn names_do_not_put_a_test_that_misses_the_change_before_one_that_reaches_it() {
    let names = Names::new(["t/test_cart.py::test_total", "t/a.py::one"], ["x", "cart.py::total"]);
    let evidence = function_coverage(&[1.0; 2], 2, &[&[0], &[1]]).with_change(Change::new(vec![1]));
    assert_eq!(order("risk", &evidence.with_names(names).unwrap()), [1, 0]);
}

/// Three tests after one run, in which the last and slowest failed.
fn with_a_failure_of(seconds: f64) -> Evidence {
    let results = [(1e-9, Passed), (0.0, Passed), (seconds, Failed)];
    let results = (0..).zip(results).map(|(test, (time, end))| TestResult::new(test, time, end));
    let mut memory = Memory::new();
    memory.learn(&Run::new("", results.collect()));
    memory.evidence((0..3).map(Some))
}

#[test]
fn a_failure_goes_before_far_quicker_tests_only_if_it_keeps_nobody_waiting() {
    assert_eq!(order("risk", &with_a_failure_of(1.9)), [2, 1, 0]);
    assert_eq!(order("risk", &with_a_failure_of(2.1)), [1, 0, 2]);
}

#[test]
fn tests_out_of_the_changes_reach_go_last_in_their_own_order() {
    let mut hints = vec![Hints::default(); 3];
    hints[0].out_of_reach = true;
    hints[1].out_of_reach = true;
    let evidence = Evidence::new(Costs::new([2.0, 1.0, 9.0]).unwrap());
    assert_eq!(order("risk", &evidence.with_hints(hints).unwrap()), [2, 0, 1]);
}
