use itertools::Itertools;
use prio_core::{Costs, Faults, Matrix, Order, apfdc, delay};
use prio_techniques::{EXACT_FAULTS, Goal, optimal};
use proptest::prelude::*;

use crate::suites::{seeded, suites_of};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_order_beats_optimal(suite in prop_oneof![suites_of(6, 6, 4), suites_of(6, 12, 1)]) {
        let (costs, faults) = (suite.costs(), Faults::new(suite.matrix(), suite.weights()).unwrap());
        let size = costs.len();
        let all = || (0..size).permutations(size).map(|tests| Order::new(tests, size).unwrap());
        let close = |a: Option<f64>, b: Option<f64>| a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() < 1e-9);

        let best = optimal(&costs, &faults, Goal::Apfdc);
        prop_assert!(best.exact && best.order.len() == size);
        let highest = all().filter_map(|order| apfdc(&order, &costs, &faults)).reduce(f64::max);
        prop_assert!(close(apfdc(&best.order, &costs, &faults), highest));

        let lowest = all().filter_map(|order| delay(&order, &costs, &faults)).reduce(f64::min);
        prop_assert!(close(delay(&optimal(&costs, &faults, Goal::Delay).order, &costs, &faults), lowest));
    }
}

#[test]
fn past_the_limit_optimal_says_that_it_is_greedy() {
    let ring_is_exact = |size: usize| {
        let detections = Matrix::from_rows(size, (0..size).map(|test| [test, (test + 1) % size]));
        optimal(&Costs::unit(size), &Faults::equally_severe(detections.unwrap()), Goal::Apfdc).exact
    };
    assert!(ring_is_exact(EXACT_FAULTS) && !ring_is_exact(EXACT_FAULTS + 1));
}
