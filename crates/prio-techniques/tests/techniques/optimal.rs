use itertools::Itertools;
use prio_core::{Costs, Faults, Matrix, Order, apfdc, delay};
use prio_techniques::{EXACT_FAULTS, Goal, optimal};
use proptest::prelude::*;

use crate::suites::{seeded, suites_of};

fn all_orders(size: usize) -> impl Iterator<Item = Order> {
    (0..size).permutations(size).map(move |tests| Order::new(tests, size).unwrap())
}

fn close(a: Option<f64>, b: Option<f64>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => (a - b).abs() < 1e-9,
        _ => a == b,
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_order_beats_optimal(suite in prop_oneof![suites_of(6, 6, 4), suites_of(6, 12, 1)]) {
        let costs = suite.costs();
        let faults = Faults::new(suite.matrix(), suite.weights()).unwrap();
        let size = costs.len();

        let best = optimal(&costs, &faults, Goal::Apfdc);
        prop_assert!(best.exact && best.order.len() == size);
        let highest = all_orders(size).filter_map(|order| apfdc(&order, &costs, &faults)).reduce(f64::max);
        prop_assert!(close(apfdc(&best.order, &costs, &faults), highest));

        let lowest = all_orders(size).filter_map(|order| delay(&order, &costs, &faults)).reduce(f64::min);
        prop_assert!(close(delay(&optimal(&costs, &faults, Goal::Delay).order, &costs, &faults), lowest));
    }
}

/// Each test detects its own fault and the next test's.
fn ring_is_exact(size: usize) -> bool {
    let detections = Matrix::from_rows(size, (0..size).map(|test| [test, (test + 1) % size]));
    optimal(&Costs::unit(size), &Faults::equally_severe(detections.unwrap()), Goal::Apfdc).exact
}

#[test]
fn past_the_limit_optimal_says_that_it_is_greedy() {
    assert!(ring_is_exact(EXACT_FAULTS) && !ring_is_exact(EXACT_FAULTS + 1));
}
