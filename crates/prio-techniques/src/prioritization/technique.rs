use prio_core::{Evidence, Order, TestResult};

use crate::MissingEvidence;

/// A way to order a suite from what is known before it runs. Implement it to put a technique of
/// your own through the studies and replay.
pub trait Technique: Sync {
    /// Its name in flags and reports.
    fn name(&self) -> &str;

    /// The whole suite, best first. The same evidence and seed must give the same order.
    fn order(&self, evidence: &Evidence, seed: u64) -> Result<Order, MissingEvidence>;

    /// In a replay, hears how the run ended that it has just ordered from `evidence`. `results` goes
    /// by the same tests.
    fn learn(&self, _evidence: &Evidence, _results: &[TestResult]) {}

    /// For each test of the suite, a few words on what decides its place.
    fn reasons(&self, evidence: &Evidence) -> Vec<String> {
        vec![format!("placed by {}", self.name()); evidence.test_count()]
    }

    /// False for a search, or a technique that compares tests in pairs, which may take minutes on
    /// tens of thousands of tests.
    fn scales_to_large_suites(&self) -> bool {
        true
    }
}
