use std::collections::HashSet;

use prio_core::{Evidence, Level, Order};

use crate::criterion::Criterion;
use crate::greedy::Greedy;
use crate::words::counted;
use crate::{MissingEvidence, Technique, missing};

/// `*-addtl` on the elements of the changed functions, until every test that covers one is placed.
/// Then `*-addtl` on all elements, among the tests that are left.
pub(super) struct ChangedFirst(pub(super) &'static str, pub(super) Level);

impl Technique for ChangedFirst {
    fn name(&self) -> &str {
        self.0
    }

    fn order(&self, evidence: &Evidence, _: u64) -> Result<Order, MissingEvidence> {
        let (matrix, weights) = Criterion::Elements(self.1).weigh(evidence)?;
        let is_changed = changed_elements(evidence, self.1)?;
        let mut changed_weights = weights.clone();
        for (weight, &is_changed) in changed_weights.iter_mut().zip(&is_changed) {
            if !is_changed {
                *weight = 0;
            }
        }
        let costs = evidence.costs();

        let (mut tests, rest) = Greedy::new(matrix, &changed_weights, costs).rounds_and_rest();
        let rest_matrix = matrix.select_rows(&rest);
        let rest_costs = costs.select(&rest);
        let later = Greedy::new(&rest_matrix, &weights, &rest_costs).order();
        tests.extend(later.into_iter().map(|at| rest[at]));
        Ok(Order::new(tests, evidence.test_count()).expect("no test is taken twice"))
    }

    fn reasons(&self, evidence: &Evidence) -> Vec<String> {
        let is_changed = changed_elements(evidence, self.1).unwrap_or_default();
        let noun = format!("changed {}", self.1);
        let coverage = evidence.coverage(self.1);
        let mut reasons = Vec::new();
        for test in 0..evidence.test_count() {
            let covered = coverage.into_iter().flat_map(|coverage| coverage.matrix().row(test));
            let count = covered.filter(|&element| is_changed.get(element) == Some(&true)).count();
            reasons.push(format!("covers {}", counted(count, &noun)));
        }
        reasons
    }
}

/// For each element, whether it lies in a changed function.
pub(super) fn changed_elements(
    evidence: &Evidence,
    level: Level,
) -> Result<Vec<bool>, MissingEvidence> {
    let coverage = missing::coverage(evidence, level)?;
    let change = evidence.change().ok_or(MissingEvidence::Change)?;
    let changed: HashSet<usize> = change.functions.iter().copied().collect();
    let functions = (0..coverage.matrix().columns()).map(|element| coverage.function_of(element));
    if functions.len() > 0 && functions.clone().all(|function| function.is_none()) {
        return Err(MissingEvidence::Functions(level));
    }
    Ok(functions.map(|function| function.is_some_and(|it| changed.contains(&it))).collect())
}
