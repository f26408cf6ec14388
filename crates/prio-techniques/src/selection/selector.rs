use prio_core::{Evidence, Subset};

use crate::MissingEvidence;

/// A way to choose the tests that are worth running for one change.
pub trait Selector: Sync {
    /// Its name in flags and reports.
    fn name(&self) -> &str;

    /// The tests to run, and those to leave out.
    fn select(&self, evidence: &Evidence) -> Result<Subset, MissingEvidence>;
}
