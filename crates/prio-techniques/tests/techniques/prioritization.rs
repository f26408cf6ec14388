use std::collections::BTreeSet;

use prio_core::{Costs, Evidence, Level, Memory, Outcome, Run, TestResult};
use prio_techniques::{MissingEvidence, TECHNIQUES, technique};
use proptest::prelude::*;

use crate::suites::{Suite, function_coverage, order, seeded, suites};

/// The test of `left` that adds the most weight per cost, if any adds weight.
fn best(suite: &Suite, left: &[usize], covered: &BTreeSet<usize>) -> Option<usize> {
    let mut best = None;
    let mut best_gain = 0;
    for &test in left {
        let added = suite.rows[test].iter().filter(|element| !covered.contains(element));
        let gain: u64 = added.map(|&element| suite.weights[element]).sum();
        let leads =
            best.is_none_or(|best: usize| gain * suite.costs[best] > best_gain * suite.costs[test]);
        if gain > 0 && leads {
            best = Some(test);
            best_gain = gain;
        }
    }
    best
}

/// The rounds of `*-addtl`, and the tests that add nothing. Without `remembers`, it is `*-total`.
pub(crate) fn naive_rounds(suite: &Suite, remembers: bool) -> (Vec<Vec<usize>>, Vec<usize>) {
    let mut rounds = Vec::new();
    let mut left = Vec::from_iter(0..suite.costs.len());
    loop {
        let mut round = Vec::new();
        let mut covered = BTreeSet::new();
        while let Some(test) = best(suite, &left, &covered) {
            left.retain(|&other| other != test);
            if remembers {
                covered.extend(&suite.rows[test]);
            }
            round.push(test);
        }
        if round.is_empty() {
            return (rounds, left);
        }
        rounds.push(round);
    }
}

fn naive(suite: &Suite, remembers: bool) -> Vec<usize> {
    let (rounds, rest) = naive_rounds(suite, remembers);
    [rounds.concat(), rest].concat()
}

fn criticality(function: usize) -> u64 {
    1 + function as u64 % 3
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn total_and_additional_match_the_naive_versions(suite in suites()) {
        let total = naive(&suite, false);
        let additional = naive(&suite, true);
        for (prefix, level) in [("st", Level::Statement), ("br", Level::Branch), ("fn", Level::Function)] {
            let evidence = suite.covering(level).with_criticality(suite.weights());
            prop_assert_eq!(&order(&format!("{prefix}-total"), &evidence), &total);
            prop_assert_eq!(&order(&format!("{prefix}-addtl"), &evidence), &additional);
        }
    }

    #[test]
    fn the_fault_index_multiplies_criticality(suite in suites()) {
        let all = (0..suite.weights.len()).map(|function| criticality(function) as f64);
        let evidence = suite.covering(Level::Function)
            .with_fault_index(suite.weights())
            .with_criticality(prio_core::Weights::new(all).unwrap());
        let weights = suite.weights.iter().enumerate().map(|(it, index)| index * criticality(it)).collect();
        let product = Suite { weights, ..suite };
        prop_assert_eq!(order("fn-fi-total", &evidence), naive(&product, false));
        prop_assert_eq!(order("fn-fi-addtl", &evidence), naive(&product, true));
    }

    #[test]
    fn original_and_fastest_first_match_the_naive_versions(suite in suites()) {
        let evidence = Evidence::new(suite.costs());
        let mut tests = Vec::from_iter(0..suite.costs.len());
        prop_assert_eq!(&order("original", &evidence), &tests);
        tests.sort_by_key(|&test| (suite.costs[test], test));
        prop_assert_eq!(order("fastest-first", &evidence), tests);
    }

    #[test]
    fn every_technique_orders_the_whole_suite(suite in suites()) {
        let evidence = suite.covering(Level::Function).with_fault_index(suite.weights());
        for technique in TECHNIQUES {
            if let Ok(order) = technique.order(&evidence, 0) {
                prop_assert_eq!(order.len(), suite.costs.len());
                prop_assert_eq!(technique.reasons(&evidence).len(), suite.costs.len());
            }
        }
    }
}

fn shuffle(seed: u64) -> Vec<usize> {
    technique("random").unwrap().order(&Evidence::new(Costs::unit(3)), seed).unwrap().to_vec()
}

#[test]
fn random_draws_each_order_equally_often_and_repeats_for_a_seed() {
    let counts = itertools::Itertools::counts((0..6000).map(shuffle));
    assert!(
        counts.len() == 6 && counts.values().all(|count| (880..1120).contains(count)),
        "{counts:?}"
    );
    assert!((0..20).all(|seed| shuffle(seed) == shuffle(seed)));
}

#[test]
fn a_free_test_comes_first_only_if_it_adds_anything() {
    let evidence = function_coverage(&[0.0, 1.0, 0.0], 3, &[&[], &[0, 1], &[2]]);
    assert_eq!(order("fn-addtl", &evidence), [2, 1, 0]);
}

#[test]
fn recently_failed_goes_by_the_last_failure_and_then_by_speed() {
    let mut memory = Memory::new();
    for failing in [0, 1] {
        let mut results = Vec::new();
        for test in 0..4 {
            let outcome = if test == failing { Outcome::Failed } else { Outcome::Passed };
            results.push(TestResult::new(test, 9.0 - test as f64, outcome));
        }
        memory.learn(&Run::new("", results));
    }
    let evidence = memory.evidence([Some(0), Some(1), Some(2), Some(3), None]);
    assert_eq!(order("recently-failed", &evidence), [1, 0, 4, 3, 2]);
}

fn lacks(name: &str) -> MissingEvidence {
    technique(name).unwrap().order(&function_coverage(&[1.0], 1, &[&[0]]), 0).unwrap_err()
}

#[test]
fn a_technique_says_which_evidence_it_lacks() {
    assert_eq!(lacks("st-addtl"), MissingEvidence::Coverage(Level::Statement));
    assert_eq!(lacks("fn-fi-total"), MissingEvidence::FaultIndex);
    assert_eq!(lacks("recently-failed"), MissingEvidence::History);
}
