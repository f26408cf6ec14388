use prio_core::{Evidence, Order};

use crate::{MissingEvidence, Technique};

/// The suite as given.
pub(super) struct Original;

impl Technique for Original {
    fn name(&self) -> &str {
        "original"
    }

    fn order(&self, evidence: &Evidence, _: u64) -> Result<Order, MissingEvidence> {
        Ok(Order::original(evidence.test_count()))
    }
}
