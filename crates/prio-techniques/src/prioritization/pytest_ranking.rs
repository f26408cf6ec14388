use prio_core::{Evidence, Order, TestResult, TrackRecord};

use crate::reasons::past;
use crate::{MissingEvidence, Technique};

/// The plugin counts no more runs than this since a failure.
const HISTORY_LENGTH: usize = 50;

/// The rule of the pytest-ranking plugin, with equal weights on a test's speed and on how lately it
/// failed. Each is scaled to lie from 0 to 1 in the suite.
pub(super) struct PytestRanking;

impl Technique for PytestRanking {
    fn name(&self) -> &str {
        "pytest-ranking-hybrid"
    }

    fn order(&self, evidence: &Evidence, _: u64) -> Result<Order, MissingEvidence> {
        let records = evidence.track_records().ok_or(MissingEvidence::History)?;
        let slowness = scaled(records.iter().map(last_seconds));
        let calm = scaled(records.iter().map(|it| it.passes_in_a_row().min(HISTORY_LENGTH) as f64));
        Ok(Order::by_score(records.len(), |test| (1.0 - slowness[test]) + (1.0 - calm[test])))
    }

    fn reasons(&self, evidence: &Evidence) -> Vec<String> {
        evidence.track_records().unwrap_or_default().iter().map(past).collect()
    }
}

/// The plugin keeps whole milliseconds, and takes an unseen test for instant.
fn last_seconds(record: &TrackRecord) -> f64 {
    let seconds = record.last_cost().map_or(0.0, |cost| cost - TestResult::OVERHEAD_SECONDS);
    (seconds * 1000.0).round() / 1000.0
}

/// From 0 for the least to 1 for the greatest. Equal values are all 0.
fn scaled(values: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let least = values.clone().fold(f64::INFINITY, f64::min);
    let range = values.clone().fold(least, f64::max) - least;
    values.map(|value| if range > 0.0 { (value - least) / range } else { 0.0 }).collect()
}
