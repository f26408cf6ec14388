use std::cmp::Reverse;
use std::collections::BTreeSet;

use prio_core::{Change, Evidence, Hints, Level, Memory, Outcome, Run, TestResult};
use prio_techniques::{REDUCERS, reducer, selector};
use proptest::prelude::*;

use crate::prioritization::naive_rounds;
use crate::suites::{Suite, function_coverage, seeded, suites};

fn covered(suite: &Suite, tests: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
    tests.into_iter().flat_map(|test| suite.rows[test].clone()).collect()
}

/// The tests that cover any of `elements`.
fn reaching(suite: &Suite, elements: &[usize]) -> Vec<usize> {
    let tests = 0..suite.rows.len();
    tests
        .filter(|&test| suite.rows[test].iter().any(|element| elements.contains(element)))
        .collect()
}

fn naive_ghs(suite: &Suite) -> Vec<usize> {
    let tests = 0..suite.rows.len();
    let sizes: Vec<usize> =
        (0..suite.weights.len()).map(|element| reaching(suite, &[element]).len()).collect();
    let mut kept: BTreeSet<usize> =
        tests.clone().filter(|&test| suite.rows[test].iter().any(|&it| sizes[it] == 1)).collect();
    loop {
        let uncovered = &covered(suite, tests.clone()) - &covered(suite, kept.clone());
        if uncovered.is_empty() {
            return kept.into_iter().collect();
        }
        let mut by_size = vec![vec![0; tests.len() + 1]; tests.len()];
        for (counts, row) in by_size.iter_mut().zip(&suite.rows) {
            for &element in row.iter().filter(|element| uncovered.contains(element)) {
                counts[sizes[element]] += 1;
            }
        }
        kept.extend(tests.clone().max_by_key(|&test| (&by_size[test], Reverse(test))));
    }
}

fn naive_greedy(suite: &Suite) -> Vec<usize> {
    let mut kept = naive_rounds(suite, true).0.into_iter().next().unwrap_or_default();
    kept.sort_by_key(|&test| Reverse((suite.costs[test], test)));
    for test in kept.clone() {
        let others: Vec<usize> = kept.iter().copied().filter(|&other| other != test).collect();
        if covered(suite, others.clone()) == covered(suite, kept.clone()) {
            kept = others;
        }
    }
    kept.sort_unstable();
    kept
}

fn reduce(name: &str, evidence: &Evidence) -> Vec<usize> {
    reducer(name).unwrap().reduce(evidence, Level::Function).unwrap().kept().to_vec()
}

fn select(name: &str, evidence: &Evidence) -> Vec<usize> {
    selector(name).unwrap().select(evidence).unwrap().kept().to_vec()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn ghs_matches_the_naive_version(suite in suites()) {
        prop_assert_eq!(reduce("ghs", &suite.covering(Level::Function)), naive_ghs(&suite));
    }

    #[test]
    fn greedy_matches_the_naive_version(mut suite in suites()) {
        suite.weights.iter_mut().for_each(|weight| *weight += 1);
        let evidence = suite.covering(Level::Function).with_criticality(suite.weights());
        prop_assert_eq!(reduce("greedy", &evidence), naive_greedy(&suite));
    }

    #[test]
    fn reduction_keeps_all_coverage_even_of_criticality_zero(suite in suites()) {
        let evidence = suite.covering(Level::Function).with_criticality(suite.weights());
        for reducer in REDUCERS {
            prop_assert_eq!(covered(&suite, reduce(reducer.name(), &evidence)), covered(&suite, 0..suite.rows.len()));
        }
    }

    #[test]
    fn selection_matches_the_naive_version(suite in suites(), changed in prop::collection::vec(0..8_usize, 0..3)) {
        let evidence = suite.covering(Level::Function).with_change(Change::new(changed.clone()));
        prop_assert_eq!(select("modified", &evidence), reaching(&suite, &changed));
        let non_core: Vec<usize> = changed.into_iter().filter(|&it| reaching(&suite, &[it]).len() * 5 <= suite.rows.len() * 4).collect();
        prop_assert_eq!(select("modified-non-core", &evidence), reaching(&suite, &non_core));
    }
}

#[test]
fn a_function_that_exactly_80_percent_of_the_tests_cover_is_not_core() {
    let evidence = function_coverage(&[1.0; 5], 2, &[&[0, 1], &[0, 1], &[0, 1], &[0, 1], &[1]]);
    let of_four_tests = evidence.clone().with_change(Change::new(vec![0]));
    assert_eq!(select("modified-non-core", &of_four_tests), [0, 1, 2, 3]);
    let of_all_tests = evidence.with_change(Change::new(vec![1]));
    assert_eq!(select("modified-non-core", &of_all_tests), [0; 0]);
}

#[test]
fn selection_keeps_what_coverage_cannot_vouch_for() {
    let mut memory = Memory::new();
    memory.learn(&Run::new("", vec![TestResult::new(2, 1.0, Outcome::Failed)]));
    let mut hints = vec![Hints::default(); 4];
    hints[0].edited = true;
    hints[1].coverage_unknown = true;
    let evidence = function_coverage(&[1.0; 4], 1, &[&[], &[], &[], &[]])
        .with_hints(hints)
        .and_then(|it| {
            it.with_track_records((0..4).map(|test| memory.track_record(test)).collect())
        })
        .unwrap();
    let mut change = Change::new(vec![0]);
    assert_eq!(select("modified", &evidence.clone().with_change(change.clone())), [0, 1, 2]);
    change.unplaced = true;
    assert_eq!(select("modified", &evidence.with_change(change)), [0, 1, 2, 3]);
}
