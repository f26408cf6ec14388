//! The techniques that choose the tests for one change.

mod modified;

use prio_core::{Evidence, Subset};

use self::modified::Modified;
use crate::MissingEvidence;

/// A way to choose the tests that are worth running for one change.
pub trait Selector: Sync {
    /// Its name in flags and reports.
    fn name(&self) -> &str;

    /// The tests to run, and those to leave out.
    fn select(&self, evidence: &Evidence) -> Result<Subset, MissingEvidence>;
}

/// Every built-in selection technique.
///
/// Both keep the tests that cover a changed function, and those that coverage cannot vouch for: a
/// test that is new, edited, of unknown coverage or failed last time, and every test when the change
/// is unplaced.
pub const SELECTORS: &[&dyn Selector] = &[
    &Modified { name: "modified", ignores_core: false },
    &Modified { name: "modified-non-core", ignores_core: true },
];

/// The built-in selection technique of this name.
pub fn selector(name: &str) -> Option<&'static dyn Selector> {
    SELECTORS.iter().copied().find(|selector| selector.name() == name)
}
