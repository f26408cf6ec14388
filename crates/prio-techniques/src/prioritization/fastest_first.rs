use prio_core::{Evidence, Order};

use crate::{MissingEvidence, Technique};

/// The cheapest first. With a history it goes by the last cost, and unseen tests lead.
pub(super) struct FastestFirst;

impl Technique for FastestFirst {
    fn name(&self) -> &str {
        "fastest-first"
    }

    fn order(&self, evidence: &Evidence, _: u64) -> Result<Order, MissingEvidence> {
        let cost = |test: usize| match evidence.track_records() {
            Some(records) => records[test].last_cost().unwrap_or(0.0),
            None => evidence.costs()[test],
        };
        Ok(Order::by_score(evidence.test_count(), |test| -cost(test)))
    }
}
