//! The rivals from other papers. Those that read histories meet their reference in the tests of replay.

use std::collections::BTreeSet;

use itertools::Itertools;
use prio_core::{Change, Costs, Coverage, Evidence, Level, Names};
use prio_techniques::{MissingEvidence, technique};
use proptest::prelude::*;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::prioritization::naive_rounds;
use crate::suites::{Suite, function_coverage, order, seeded, suites, suites_of};

fn naive_changed_first(suite: &Suite, changed: &[usize]) -> Vec<usize> {
    let mut weights = vec![0; suite.weights.len()];
    for &element in changed {
        weights[element] = suite.weights[element];
    }
    let (rounds, left) = naive_rounds(&Suite { weights, ..suite.clone() }, true);
    let rest = Suite {
        costs: left.iter().map(|&test| suite.costs[test]).collect(),
        rows: left.iter().map(|&test| suite.rows[test].clone()).collect(),
        weights: suite.weights.clone(),
    };
    let (later, last) = naive_rounds(&rest, true);
    let later = later.concat().into_iter().chain(last).map(|at| left[at]);
    rounds.concat().into_iter().chain(later).collect()
}

fn distance(a: &BTreeSet<&usize>, b: &BTreeSet<&usize>) -> f64 {
    (a ^ b).len() as f64 / (a | b).len().max(1) as f64
}

/// It draws as the real one does, and measures every distance anew, with sets.
fn naive_art(suite: &Suite) -> Vec<usize> {
    let sets: Vec<BTreeSet<_>> = suite.rows.iter().map(BTreeSet::from_iter).collect();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut placed: Vec<usize> = Vec::new();
    let mut left = Vec::from_iter(0..sets.len());
    while !left.is_empty() {
        let mut drawn = 0;
        let mut covered = BTreeSet::new();
        while drawn < left.len() {
            let pick = random.random_range(drawn..left.len());
            left.swap(drawn, pick);
            if drawn > 0 && sets[left[drawn]].is_subset(&covered) {
                break;
            }
            covered.extend(&sets[left[drawn]]);
            drawn += 1;
        }
        let mut nearest = Vec::new();
        for &test in &left[..drawn] {
            let distances = placed.iter().map(|&other| distance(&sets[test], &sets[other]));
            nearest.push(distances.fold(1.0, f64::min));
        }
        let farthest =
            (0..drawn).reduce(|best, at| if nearest[at] > nearest[best] { at } else { best });
        left.swap(0, farthest.unwrap());
        placed.push(left.remove(0));
    }
    placed
}

/// Whether two sets of elements differ in their least value under every hash function.
fn is_unlike(hashes: &[[u32; 10]], one: &[usize], other: &[usize]) -> bool {
    (0..10).all(|hash| {
        one.iter().map(|&element| hashes[element][hash]).min()
            != other.iter().map(|&element| hashes[element][hash]).min()
    })
}

/// It signs the covered set itself, where the real one merges signatures.
fn naive_fast(suite: &Suite) -> Vec<usize> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let hashes: Vec<[u32; 10]> = suite.weights.iter().map(|_| random.random()).collect();
    let mut left = Vec::from_iter(0..suite.rows.len());
    left.shuffle(&mut random);
    let mut placed = Vec::new();
    let mut covered = Vec::new();
    while !left.is_empty() {
        if !left.iter().any(|&test| is_unlike(&hashes, &suite.rows[test], &covered)) {
            covered.clear();
        }
        let next = left.iter().position(|&test| is_unlike(&hashes, &suite.rows[test], &covered));
        let test = left.remove(next.unwrap_or(0));
        covered.extend(&suite.rows[test]);
        placed.push(test);
    }
    placed
}

/// Twice the weighted time until each element is covered, halfway through its first test.
fn wait(suite: &Suite, order: &[usize]) -> u64 {
    let mut wait = 0;
    for (element, weight) in suite.weights.iter().enumerate() {
        if let Some(at) = order.iter().position(|&test| suite.rows[test].contains(&element)) {
            let before: u64 = order[..at].iter().map(|&test| suite.costs[test]).sum();
            wait += weight * (2 * before + suite.costs[order[at]]);
        }
    }
    wait
}

fn weighted(suite: &Suite, level: Level) -> Evidence {
    suite.covering(level).with_criticality(suite.weights())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn changed_first_matches_the_naive_version(suite in suites(), step in 1..9_usize) {
        let changed = Vec::from_iter((1..suite.weights.len()).step_by(step));
        for (name, level) in [("st-changed-addtl", Level::Statement), ("fn-changed-addtl", Level::Function)] {
            let evidence = weighted(&suite, level).with_change(Change::new(changed.clone()));
            prop_assert_eq!(order(name, &evidence), naive_changed_first(&suite, &changed));
        }
    }

    #[test]
    fn art_matches_the_naive_version(suite in prop_oneof![suites_of(12, 6, 4), suites_of(25, 150, 40)]) {
        prop_assert_eq!(order("art", &suite.covering(Level::Branch)), naive_art(&suite));
    }

    #[test]
    fn fast_matches_the_naive_version(suite in prop_oneof![suites_of(12, 6, 4), suites_of(25, 150, 40)]) {
        prop_assert_eq!(order("fast-pw", &suite.covering(Level::Statement)), naive_fast(&suite));
    }

    #[test]
    fn the_genetic_search_finds_what_brute_force_does_on_small_suites(suite in suites_of(6, 9, 5)) {
        let count = suite.costs.len();
        let least = (0..count).permutations(count).map(|order| wait(&suite, &order)).min();
        let found = order("genetic", &weighted(&suite, Level::Function));
        prop_assert_eq!(Some(wait(&suite, &found)), least);
    }

    #[test]
    fn the_genetic_search_never_ends_behind_the_greedy_choice(suite in suites()) {
        let evidence = weighted(&suite, Level::Function);
        let [genetic, greedy] = ["genetic", "fn-addtl"].map(|name| wait(&suite, &order(name, &evidence)));
        prop_assert!(genetic <= greedy);
    }
}

#[test]
fn the_genetic_search_escapes_a_trap_for_the_greedy_choice() {
    let rows: [&[usize]; 3] = [&[0, 1, 2, 5, 6, 7], &[0, 1, 2, 3, 4], &[5, 6, 7, 8, 9]];
    let evidence = function_coverage(&[1.0; 3], 10, &rows);
    assert_eq!(order("fn-addtl", &evidence)[0], 0);
    assert_eq!(order("genetic", &evidence)[2], 0);
}

#[test]
fn a_changed_function_takes_all_its_statements_with_it() {
    let suite = Suite {
        costs: vec![1; 3],
        rows: vec![vec![0, 1, 2], vec![3], vec![4]],
        weights: vec![1; 5],
    };
    let functions = vec![Some(0), Some(0), None, Some(1), Some(1)];
    let coverage = Coverage::new(suite.matrix()).with_functions(functions).unwrap();
    let evidence = Evidence::new(suite.costs()).with_coverage(Level::Statement, coverage).unwrap();
    assert_eq!(order("st-changed-addtl", &evidence.with_change(Change::new(vec![1]))), [1, 2, 0]);
}

fn lacks(name: &str, evidence: &Evidence) -> MissingEvidence {
    technique(name).unwrap().order(evidence, 0).unwrap_err()
}

#[test]
fn a_rival_says_which_evidence_it_lacks() {
    let bare = Evidence::new(Costs::unit(1));
    for name in ["art", "genetic", "fast-pw"] {
        assert_eq!(lacks(name, &bare), MissingEvidence::AnyCoverage);
    }
    for name in ["pytest-ranking-hybrid", "lrts-latest-fail"] {
        assert_eq!(lacks(name, &bare), MissingEvidence::History);
    }
    let functions = function_coverage(&[1.0], 1, &[&[0]]);
    assert_eq!(lacks("fn-changed-addtl", &functions), MissingEvidence::Change);
    let unplaced = Coverage::new(functions.coverage(Level::Function).unwrap().matrix().clone());
    let statements = bare.with_coverage(Level::Statement, unplaced).unwrap();
    assert_eq!(
        lacks("st-changed-addtl", &statements.with_change(Change::new(vec![0]))),
        MissingEvidence::Functions(Level::Statement)
    );
}

fn named_like_the_change(costs: &[f64], tests: [&str; 3]) -> Evidence {
    let names = Names::new(tests, ["shop/cart.py::total", "shop/pay.py::pay"]);
    let evidence = function_coverage(costs, 2, &[&[1], &[1], &[0]]);
    evidence.with_change(Change::new(vec![0])).with_names(names).unwrap()
}

const NAMED: [&str; 3] = [
    "shop/test_cart.py::test_cart_total",
    "shop/test_cart.py::test_add",
    "shop/test_pay.py::test_ok",
];

/// The tests have 3, 2 and 2 words. Two hold `cart`, whose weight is ln 1.6, and one `total`, with
/// ln (8 / 3). So the first scores 0.470 × 4.4 / 3.457 + 0.981 × 2.2 / 2.457.
#[test]
fn bm25_has_the_scores_of_its_formula() {
    let reasons = technique("bm25").unwrap().reasons(&named_like_the_change(&[1.0; 3], NAMED));
    let scores: Vec<&str> = reasons.iter().map(|it| it.split(' ').nth(3).unwrap()).collect();
    assert_eq!(scores, ["1.48", "0.50", "0.00"]);
}

#[test]
fn bm25_goes_by_score_over_cost_and_its_variant_by_coverage_first() {
    let evidence = named_like_the_change(&[4.0, 1.0, 0.1], NAMED);
    assert_eq!(order("bm25", &evidence), [1, 0, 2]);
    assert_eq!(order("fn-changed-bm25", &evidence), [2, 1, 0]);
}

#[test]
fn numbers_are_no_names_for_bm25() {
    let evidence = named_like_the_change(&[1.0; 3], ["1", "2", "t3"]);
    assert_eq!(technique("bm25").unwrap().order(&evidence, 0), Err(MissingEvidence::Names));
}
