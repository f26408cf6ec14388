use prio_core::{Change, CodeMetrics, Costs, Evidence, Weights};
use prio_techniques::fault_index;

fn evidence(base: Vec<Option<Vec<f64>>>, current: Vec<Option<Vec<f64>>>) -> Evidence {
    Evidence::new(Costs::unit(1)).with_code_metrics(CodeMetrics::new(base, current).unwrap())
}

fn row(metrics: [u8; 5]) -> Option<Vec<f64>> {
    Some(metrics.map(f64::from).to_vec())
}

fn column(values: [f64; 2]) -> Vec<Option<Vec<f64>>> {
    values.map(|value| Some(vec![value])).to_vec()
}

#[track_caller]
fn assert_index(evidence: &Evidence, expected: &[f64]) {
    let index = fault_index(evidence).unwrap();
    let agrees =
        index.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-7);
    assert!(agrees && index.len() == expected.len(), "{index:?}");
}

/// The expected values are from NumPy's `eigh` on the correlation matrix: two components have an
/// eigenvalue above 1, and the last metric is constant.
#[test]
fn the_index_is_the_change_of_the_principal_components_score() {
    let rows = [
        [10, 2, 1, 5, 7],
        [40, 9, 2, 1, 7],
        [25, 4, 6, 9, 7],
        [5, 1, 5, 8, 7],
        [60, 12, 4, 6, 7],
        [15, 5, 0, 2, 7],
    ];
    let base: Vec<_> = rows.into_iter().map(row).chain([None]).collect();
    let mut current = base.clone();
    current[0] = row([14, 3, 1, 5, 9]);
    current[2] = row([25, 4, 3, 9, 7]);
    current[6] = row([8, 2, 1, 1, 7]);
    let evidence = evidence(base, current);
    assert_index(&evidence, &[0.90243217, 0.0, 0.66778455, 0.0, 0.0, 0.0, 1.95204471]);

    let edited = evidence.with_change(Change::new(vec![0, 1]));
    assert_index(&edited, &[0.90243217, 0.66778455, 0.66778455, 0.0, 0.0, 0.0, 1.95204471]);
}

#[test]
fn one_metric_is_its_own_component() {
    assert_index(&evidence(column([1.0, 5.0]), column([1.0, 2.0])), &[0.0, 1.5]);
}

#[test]
fn with_no_varying_metric_only_changed_functions_count() {
    let constant = vec![Some(vec![3.0]); 2];
    assert_index(
        &evidence(constant.clone(), constant).with_change(Change::new(vec![1])),
        &[0.0, 1.0],
    );
}

#[test]
fn a_supplied_index_is_used_as_given() {
    let supplied = evidence(vec![], vec![]).with_fault_index(Weights::new([0.0, 2.5]).unwrap());
    assert_index(&supplied.with_change(Change::new(vec![0])), &[0.0, 2.5]);
}
