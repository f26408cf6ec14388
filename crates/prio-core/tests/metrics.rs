//! The metrics against the 2001 paper's figures and against brute force.

use prio_core::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// The matrix of the paper's Figure 1, with its faults numbered from 0.
fn figure_one(severities: [f64; 10]) -> Faults {
    let rows = [vec![0, 4], vec![5, 6], (0..7).collect(), vec![4], vec![7, 8, 9]];
    Faults::new(Matrix::from_rows(10, rows).unwrap(), Weights::new(severities).unwrap()).unwrap()
}

fn order(letters: &str) -> Order {
    Order::new(letters.bytes().map(|letter| usize::from(letter - b'A')).collect(), 5).unwrap()
}

fn percent(share: Option<f64>) -> String {
    format!("{:.2}", share.unwrap() * 100.0)
}

#[test]
fn apfd_gives_the_papers_figures() {
    let faults = figure_one([1.0; 10]);
    let scores = ["ABCDE", "EDCBA", "CEBAD", "ECBAD"].map(|it| percent(apfd(&order(it), &faults)));
    assert_eq!(scores, ["50.00", "64.00", "84.00", "76.00"]);
    assert_eq!(percent(random_apfd(&faults)), "59.00");
}

fn scores(costs: [f64; 5], severities: [f64; 10], orders: [&str; 2]) -> [String; 2] {
    let costs = Costs::new(costs).unwrap();
    orders.map(|letters| percent(apfdc(&order(letters), &costs, &figure_one(severities))))
}

#[test]
fn apfdc_gives_the_papers_four_examples() {
    let b_costs_two = [1.0, 2.0, 1.0, 1.0, 1.0];
    let swapped = ["ABCDE", "BACDE"];
    let mut first_is_worse = [1.0; 10];
    let mut two_are_worse = [1.0; 10];
    first_is_worse[0] = 2.0;
    two_are_worse[5..7].fill(3.0);
    assert_eq!(scores(b_costs_two, [1.0; 10], swapped), ["46.67", "43.33"]);
    assert_eq!(scores([1.0; 5], first_is_worse, swapped), ["53.64", "51.82"]);
    assert_eq!(
        scores([1.0, 1.0, 10.0, 1.0, 1.0], [1.0; 10], ["CEBAD", "ECBAD"]),
        ["52.50", "68.93"]
    );
    assert_eq!(scores(b_costs_two, two_are_worse, swapped), ["52.38", "54.76"]);
}

#[test]
fn delay_counts_to_the_end_of_the_detecting_test() {
    let costs = Costs::unit(5);
    let faults = figure_one([1.0; 10]);
    assert_eq!(delay(&order("CEBAD"), &costs, &faults), Some(13.0));
    assert_eq!(random_delay(&costs, &faults), Some(25.5));
    assert_eq!(time_to_first_fault(&order("DA"), &costs, &faults), Some(1.0));
}

#[test]
fn a_fault_that_a_partial_order_misses_earns_nothing_and_waits_for_the_whole_suite() {
    let costs = Costs::unit(5);
    let faults = figure_one([1.0; 10]);
    assert_eq!(percent(apfdc(&order("C"), &costs, &faults)), "63.00");
    assert_eq!(delay(&order("C"), &costs, &faults), Some(7.0 + 3.0 * 5.0));
}

#[test]
fn a_fault_that_no_test_detects_is_left_out() {
    let faults = figure_one([1.0; 10]).select_tests(&[4, 3]);
    assert_eq!(faults.undetected(), [0, 1, 2, 3, 5, 6]);
    assert_eq!(apfd(&Order::original(2), &faults), Some((3.0 * 0.75 + 0.25) / 4.0));
}

#[test]
fn with_nothing_to_find_or_to_spend_a_metric_is_undefined() {
    let none = Faults::equally_severe(Matrix::from_rows(1, vec![vec![]; 5]).unwrap());
    let all = order("ABCDE");
    let unit = Costs::unit(5);
    let free = Costs::new([0.0; 5]).unwrap();
    assert_eq!(
        [apfdc(&all, &unit, &none), delay(&all, &unit, &none), random_apfd(&none)],
        [None; 3]
    );
    assert_eq!(apfdc(&all, &free, &figure_one([1.0; 10])), None);
    assert_eq!(apfdc(&all, &unit, &figure_one([0.0; 10])), None);
}

#[test]
fn nonsense_is_refused_where_it_is_made() {
    assert_eq!(Costs::new([1.0, -3.0]), Err(Error::Negative(-3.0)));
    for bad in [f64::NAN, f64::INFINITY, 1e300] {
        assert!(matches!(Weights::new([bad]), Err(Error::OutOfRange(_))));
    }
    assert_eq!(Order::new(vec![1, 0, 1], 2), Err(Error::RepeatedTest(1)));
    assert!(matches!(Order::new(vec![2], 2), Err(Error::Unknown { index: 2, .. })));
}

fn suites() -> impl Strategy<Value = (Costs, Faults)> {
    let test = (0.1..9.0, prop::collection::vec(0..4_usize, 1..3));
    (prop::collection::vec(test, 1..6), prop::array::uniform4(0.1..5.0)).prop_map(
        |(tests, severities)| {
            let (costs, rows): (Vec<f64>, Vec<_>) = tests.into_iter().unzip();
            let faults =
                Faults::new(Matrix::from_rows(4, rows).unwrap(), Weights::new(severities).unwrap());
            (Costs::new(costs).unwrap(), faults.unwrap())
        },
    )
}

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-9
}

type Metric = fn(&Order, &Costs, &Faults) -> Option<f64>;

fn mean_over_orders(metric: Metric, costs: &Costs, faults: &Faults) -> f64 {
    let mut scores = Vec::new();
    for tests in itertools::Itertools::permutations(0..costs.len(), costs.len()) {
        scores.push(metric(&Order::new(tests, costs.len()).unwrap(), costs, faults).unwrap());
    }
    scores.iter().sum::<f64>() / scores.len() as f64
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn randoms_mean_is_the_mean_over_all_orders((costs, faults) in suites()) {
        prop_assert!(close(mean_over_orders(apfdc, &costs, &faults), random_apfdc(&costs, &faults).unwrap()));
        prop_assert!(close(mean_over_orders(delay, &costs, &faults), random_delay(&costs, &faults).unwrap()));
    }

    #[test]
    fn scaling_all_costs_or_all_severities_leaves_apfdc_alone((costs, faults) in suites(), power in -30..30) {
        let order = Order::original(costs.len());
        let factor = 3.7_f64.powi(power);
        let scaled = Costs::new(costs.iter().map(|cost| cost * factor)).unwrap();
        let severities = Weights::new(faults.severities().iter().map(|it| it * factor)).unwrap();
        let worse = Faults::new(faults.detections().clone(), severities).unwrap();
        let expected = apfdc(&order, &costs, &faults).unwrap();
        prop_assert!(close(apfdc(&order, &scaled, &faults).unwrap(), expected));
        prop_assert!(close(apfdc(&order, &costs, &worse).unwrap(), expected));
    }

    #[test]
    fn apfdc_is_the_area_under_the_curve((costs, faults) in suites(), length in 1..6_usize) {
        let order = Order::original(costs.len()).filter(|test| test < length);
        let curve = detection_curve(&order, &costs, &faults).unwrap();
        let area = curve.windows(2).map(|it| (it[1].0 - it[0].0) * (it[0].1 + it[1].1) / 2.0).sum();
        prop_assert!(close(area, apfdc(&order, &costs, &faults).unwrap()));
    }

    #[test]
    fn a_matrix_holds_exactly_the_ranges_given_in_any_order(
        ranges in prop::collection::vec((0..4_usize, 0..200_usize, 0..140_usize), 0..20),
    ) {
        let mut builder = MatrixBuilder::new();
        let mut expected = [[false; 340]; 4];
        for (row, start, width) in ranges {
            builder.insert_range(row, start..start + width);
            expected[row][start..start + width].fill(true);
        }
        let matrix = builder.finish(4, 340).unwrap();
        for (row, cells) in expected.iter().enumerate() {
            prop_assert!(matrix.row(row).eq((0..340).filter(|&column| cells[column])));
            prop_assert!((0..340).all(|column| matrix.contains(row, column) == cells[column]));
        }
    }
}
