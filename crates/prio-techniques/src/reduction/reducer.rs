use bitvec::slice::BitSlice;
use prio_core::{Evidence, Level, Subset};

use crate::MissingEvidence;

/// A way to discard tests and keep the suite's coverage.
pub trait Reducer: Sync {
    /// Its name in flags and reports.
    fn name(&self) -> &str;

    /// The tests to keep, which cover at `level` all that the suite covers.
    fn reduce(&self, evidence: &Evidence, level: Level) -> Result<Subset, MissingEvidence>;
}

pub(super) fn with_unknown_tests(evidence: &Evidence, kept: &BitSlice) -> Subset {
    Subset::from_fn(kept.len(), |test| kept[test] || evidence.hints(test).coverage_unknown)
}
