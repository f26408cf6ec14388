use prio_core::{Evidence, Order};

use super::fastest_first::FastestFirst;

use crate::{MissingEvidence, Technique};

/// By the last run in which a test failed, latest first, and then as `fastest-first`.
pub(super) struct RecentlyFailed;

impl Technique for RecentlyFailed {
    fn name(&self) -> &str {
        "recently-failed"
    }

    fn order(&self, evidence: &Evidence, seed: u64) -> Result<Order, MissingEvidence> {
        let records = evidence.track_records().ok_or(MissingEvidence::History)?;
        let mut tests = FastestFirst.order(evidence, seed)?.to_vec();
        tests.sort_by_key(|&test| records[test].runs_since_failure().unwrap_or(usize::MAX));
        Ok(Order::new(tests, records.len()).expect("sorting repeats nothing"))
    }

    fn reasons(&self, evidence: &Evidence) -> Vec<String> {
        evidence.track_records().unwrap_or_default().iter().map(crate::reasons::past).collect()
    }
}
