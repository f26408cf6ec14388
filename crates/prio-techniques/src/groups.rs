use std::collections::BTreeMap;

use prio_core::Matrix;

/// For each set of tests, the total weight of the columns that exactly they hold. Columns with no
/// test or no weight are left out.
pub(crate) fn column_groups(
    matrix: &Matrix,
    weights: impl Iterator<Item = f64>,
) -> BTreeMap<Vec<usize>, f64> {
    let mut holders = vec![Vec::new(); matrix.columns()];
    for test in 0..matrix.rows() {
        matrix.row(test).for_each(|column| holders[column].push(test));
    }
    let mut groups = BTreeMap::new();
    for (tests, weight) in holders.into_iter().zip(weights) {
        if !tests.is_empty() && weight > 0.0 {
            *groups.entry(tests).or_default() += weight;
        }
    }
    groups
}
