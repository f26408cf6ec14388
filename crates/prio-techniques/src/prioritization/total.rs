use prio_core::{Evidence, Order};

use crate::criterion::Criterion;
use crate::whole::{ratio, whole_numbers};
use crate::{MissingEvidence, Technique};

/// By the weight that a test covers, over its cost.
pub(super) struct Total(pub(super) &'static str, pub(super) Criterion);

impl Technique for Total {
    fn name(&self) -> &str {
        self.0
    }

    fn order(&self, evidence: &Evidence, _: u64) -> Result<Order, MissingEvidence> {
        let (matrix, weights) = self.1.weigh(evidence)?;
        let costs = whole_numbers(evidence.costs());
        Ok(Order::by_score(costs.len(), |test| {
            let covered = matrix.row(test).map(|element| weights[element]).sum();
            ratio(covered, costs[test])
        }))
    }

    fn reasons(&self, evidence: &Evidence) -> Vec<String> {
        self.1.reasons(evidence)
    }
}
