//! The models against the 2002 paper's equations, written out here on their own.

use prio_core::{Costs, Faults, Matrix, Order, Subset, Weights};
use prio_costmodels::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const FAULTS: usize = 4;
const N: usize = 5;

/// For each test, the faults that it detects.
fn detections() -> impl Strategy<Value = Vec<Vec<usize>>> {
    prop::collection::vec(prop::collection::vec(0..FAULTS, 0..3), N)
}

fn faults(rows: &[Vec<usize>]) -> Faults {
    Faults::equally_severe(Matrix::from_rows(FAULTS, rows.to_vec()).unwrap())
}

/// |F(T) \ F(T′)|
fn missed(rows: &[Vec<usize>], kept: [bool; N]) -> f64 {
    let found_by =
        |fault, by: [bool; N]| (0..N).any(|test| by[test] && rows[test].contains(&fault));
    (0..FAULTS).filter(|&fault| found_by(fault, [true; N]) && !found_by(fault, kept)).count() as f64
}

/// Equation 33, with every test costing `e` and every fault `w` for each unit of waiting.
fn delays(rows: &[Vec<usize>], order: &[usize], e: f64, w: f64) -> f64 {
    let first = |fault| order.iter().position(|&test| rows[test].contains(&fault));
    (0..FAULTS).filter_map(first).map(|position| (position + 1) as f64 * e * w).sum()
}

fn price(amount: f64) -> Price {
    Price::new(amount).unwrap()
}

fn prices([f, w, a, fixed_a, s, fixed_s, c, m, fixed_m, fixed_e]: [f64; 10]) -> Prices {
    let mut prices = Prices::default();
    (prices.fault, prices.waiting, prices.checking) = (price(f), price(w), price(c));
    (prices.analysis, prices.fixed_analysis) = (price(a), price(fixed_a));
    (prices.selection, prices.fixed_selection) = (price(s), price(fixed_s));
    (prices.maintenance, prices.fixed_maintenance) = (price(m), price(fixed_m));
    prices.fixed_execution = price(fixed_e);
    prices
}

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-8
}

fn alpha(kept: [bool; N]) -> f64 {
    kept.iter().filter(|&&kept| !kept).count() as f64 / N as f64
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn selection_reduces_to_equation_14(rows in detections(), kept: [bool; N], [e, c, a, s, f] in prop::array::uniform5(0.0..9.0)) {
        let prices = prices([f, 1.0, a, 0.0, s, 0.0, c, 0.0, 0.0, 0.0]);
        let subset = Subset::from_fn(N, |test| kept[test]);
        let found = selection(&Costs::new([e; N]).unwrap(), &faults(&rows), &subset, &prices);
        let n = N as f64;
        let (left, right) = ((a + s) * n + f * missed(&rows, kept), (e + c) * alpha(kept) * n);
        prop_assert!(close(found.savings(), right - left));
        prop_assert_eq!(found.pays(), left < right);
        prop_assert!(close(found.savings_ignoring_faults(), right - (a + s) * n));
    }

    #[test]
    fn reduction_reduces_to_equation_28(
        versions in prop::collection::vec(detections(), 1..5), kept: [bool; N], [e, c, m, f] in prop::array::uniform4(0.0..9.0),
    ) {
        let prices = prices([f, 1.0, 0.0, 0.0, 0.0, 0.0, c, m, 0.0, 0.0]);
        let (costs, subset) = (Costs::new([e; N]).unwrap(), Subset::from_fn(N, |test| kept[test]));
        let all: Vec<Faults> = versions.iter().map(|rows| faults(rows)).collect();
        let found = reduction(all.iter().map(|faults| (&costs, faults, &subset)), &prices);
        let left: f64 = versions.iter().map(|rows| f * missed(rows, kept)).sum();
        let right = versions.len() as f64 * (e + c + m) * alpha(kept) * N as f64;
        prop_assert!(close(found.savings(), right - left));
        prop_assert!(close(found.savings_ignoring_faults(), right));
    }

    #[test]
    fn prioritization_reduces_to_equation_39(
        rows in detections(), order in Just(Vec::from_iter(0..N)).prop_shuffle(), [e, c, a, w] in prop::array::uniform4(0.0..9.0),
    ) {
        let prices = prices([1.0, w, a, 0.0, 0.0, 0.0, c, 0.0, 0.0, 0.0]);
        let all_orders: Vec<Vec<usize>> = itertools::Itertools::permutations(0..N, N).collect();
        let random = all_orders.iter().map(|it| delays(&rows, it, e + c, w)).sum::<f64>() / all_orders.len() as f64;
        let left = delays(&rows, &order, e + c, w) + a * N as f64;
        let found = prioritization(&Costs::new([e; N]).unwrap(), &faults(&rows), &Order::new(order, N).unwrap(), &prices);
        prop_assert!(close(found.savings(), random - left));
    }

    #[test]
    fn savings_are_the_difference_of_the_bills_and_zero_at_break_even(
        rows in detections(), kept: [bool; N], costs in prop::array::uniform5(0.0..90.0),
        severities in prop::array::uniform4(0.1..9.0), terms in prop::array::uniform10(0.0..3.0),
    ) {
        let (costs, subset) = (Costs::new(costs).unwrap(), Subset::from_fn(N, |test| kept[test]));
        let faults = Faults::new(faults(&rows).detections().clone(), Weights::new(severities).unwrap()).unwrap();
        let models: [&dyn Fn(&Prices) -> Assessment; 3] = [
            &|prices| selection(&costs, &faults, &subset, prices),
            &|prices| reduction([(&costs, &faults, &subset); 3], prices),
            &|prices| prioritization(&costs, &faults, &Order::original(N), prices),
        ];
        for model in models {
            let at = |amount| {
                let mut prices = prices(terms);
                (prices.fault, prices.waiting) = (price(amount), price(amount));
                model(&prices)
            };
            let found = model(&prices(terms));
            prop_assert!(close(found.savings(), found.baseline().total() - found.with_technique().total()));
            prop_assert!(found.break_even().is_none_or(|point| close(at(point).savings(), 0.0)));
            let (low, high, expected) = match found.verdict() {
                Verdict::AlwaysPays => (1e-6, 1e9, (true, true)),
                Verdict::PaysBelow(point) => (point * 0.99, point * 1.01, (true, false)),
                Verdict::PaysAbove(point) => (point * 0.99, point * 1.01, (false, true)),
                Verdict::NeverPays => (1e-6, 1e9, (false, false)),
            };
            prop_assert_eq!((at(low).pays(), at(high).pays()), expected);
        }
    }
}

#[test]
fn every_term_of_equations_2_3_17_and_18_is_billed() {
    let prices = prices([100.0, 1.0, 0.5, 7.0, 0.25, 11.0, 2.0, 3.0, 13.0, 17.0]);
    let costs = Costs::new([1.0, 2.0, 4.0, 8.0]).unwrap();
    let detections = Matrix::from_rows(2, [vec![0], vec![], vec![], vec![0, 1]]).unwrap();
    let faults = Faults::new(detections, Weights::new([1.0, 5.0]).unwrap()).unwrap();
    let subset = Subset::from_fn(4, |test| test < 3);
    let (retest_all, once) = ((17.0 + 15.0) + 8.0 + (13.0 + 12.0), (7.0 + 2.0) + (11.0 + 1.0));

    let selected = selection(&costs, &faults, &subset, &prices);
    assert_eq!(selected.baseline().total(), retest_all);
    assert_eq!(
        selected.with_technique().total(),
        once + (17.0 + 7.0) + 6.0 + 500.0 + (13.0 + 12.0)
    );

    let reduced = reduction([(&costs, &faults, &subset); 2], &prices);
    assert_eq!(reduced.baseline().total(), 2.0 * retest_all);
    assert_eq!(
        reduced.with_technique().total(),
        once + 2.0 * ((17.0 + 7.0) + 6.0 + 500.0 + (13.0 + 9.0))
    );
}

#[test]
fn a_costlier_analysis_can_outweigh_a_smaller_selection() {
    let (costs, faults) = (Costs::unit(N), faults(&vec![vec![]; N]));
    let assess = |kept: usize, analysis| {
        let mut prices = Prices::default();
        prices.analysis = price(analysis);
        selection(&costs, &faults, &Subset::from_fn(N, |test| test < kept), &prices)
    };
    assert!(assess(1, 0.1).compare(&assess(3, 0.0)).is_lt());
    assert!(assess(1, 0.5).compare(&assess(3, 0.0)).is_gt());
}

#[test]
fn a_negative_price_is_refused() {
    assert_eq!(
        "-3".parse::<Price>().unwrap_err().to_string(),
        "a price is a number of 0 or more, and `-3` is not"
    );
    assert!("NaN".parse::<Price>().is_err());
}
