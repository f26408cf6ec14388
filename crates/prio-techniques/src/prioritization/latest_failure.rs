use prio_core::{Evidence, Order, TestResult, TrackRecord};

use crate::reasons::past;
use crate::{MissingEvidence, Technique};

/// The study adds this to both factors, so that a 0 in one does not hide the other.
const EPSILON: f64 = 1e-6;

/// The cost-cognizant "latest failure" rule of the LRTS study (Cheng et al. 2024): least first by
/// the test's runs since it failed, times its last duration. Unseen tests lead.
pub(super) struct LatestFailure;

impl Technique for LatestFailure {
    fn name(&self) -> &str {
        "lrts-latest-fail"
    }

    fn order(&self, evidence: &Evidence, _: u64) -> Result<Order, MissingEvidence> {
        let records = evidence.track_records().ok_or(MissingEvidence::History)?;
        Ok(Order::by_score(records.len(), |test| -lateness(&records[test])))
    }

    fn reasons(&self, evidence: &Evidence) -> Vec<String> {
        evidence.track_records().unwrap_or_default().iter().map(past).collect()
    }
}

fn lateness(record: &TrackRecord) -> f64 {
    // The failing run itself counts as one.
    let runs = record.passes_in_a_row() + usize::from(record.failures() > 0);
    let seconds = record.last_cost().map_or(0.0, |cost| cost - TestResult::OVERHEAD_SECONDS);
    (runs as f64 + EPSILON) * (seconds + EPSILON)
}
