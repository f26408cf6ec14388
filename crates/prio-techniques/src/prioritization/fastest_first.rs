use prio_core::{Evidence, Order};

use crate::{MissingEvidence, Technique};

/// The cheapest first. With a history it goes by the last cost, and unseen tests lead.
pub(super) struct FastestFirst;

impl Technique for FastestFirst {
    fn name(&self) -> &str {
        "fastest-first"
    }

    fn order(&self, evidence: &Evidence, _: u64) -> Result<Order, MissingEvidence> {
        Ok(Order::by_score(evidence.test_count(), |test| -last_cost(evidence, test)))
    }
}

fn last_cost(evidence: &Evidence, test: usize) -> f64 {
    match evidence.track_records() {
        Some(records) => records[test].last_cost().unwrap_or(0.0),
        None => evidence.costs()[test],
    }
}
