use prio_core::{Evidence, Level, Order};

use crate::{MissingEvidence, Technique};

/// By the expected severity found per cost.
pub(super) struct Risk;

impl Technique for Risk {
    fn name(&self) -> &str {
        "risk"
    }

    fn order(&self, evidence: &Evidence, _: u64) -> Result<Order, MissingEvidence> {
        let reaches = |test| {
            let (Some(coverage), Some(change)) =
                (evidence.coverage(Level::Function), evidence.change())
            else {
                return false;
            };
            change.functions.iter().any(|&function| coverage.matrix().contains(test, function))
        };
        Ok(Order::by_score(evidence.test_count(), |test| {
            let record = evidence.track_records().map(|all| all[test]).unwrap_or_default();
            let hints = evidence.hints(test);
            let chance = record.failure_rate()
                + 0.01 / (record.runs() + 1) as f64
                + f64::from(reaches(test))
                + 0.1 * hints.name_affinity;
            if hints.edited {
                f64::INFINITY
            } else {
                hints.severity * chance / evidence.costs()[test]
            }
        }))
    }

    fn reasons(&self, evidence: &Evidence) -> Vec<String> {
        let record =
            |test: usize| evidence.track_records().map(|all| all[test]).unwrap_or_default();
        (0..evidence.test_count()).map(|test| crate::reasons::past(&record(test))).collect()
    }
}
