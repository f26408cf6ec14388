use prio_core::{Evidence, Level, Subset};

use crate::{MissingEvidence, Selector, missing};

/// A function is core when more than this percentage of the suite covers it.
const CORE_PERCENT: usize = 80;

/// Keeps the tests that cover a changed function (Malishevsky et al. 2002, section 4.2).
pub(super) struct Modified {
    pub(super) name: &'static str,
    pub(super) ignores_core: bool,
}

impl Selector for Modified {
    fn name(&self) -> &str {
        self.name
    }

    fn select(&self, evidence: &Evidence) -> Result<Subset, MissingEvidence> {
        let matrix = missing::coverage(evidence, Level::Function)?.matrix();
        let change = evidence.change().ok_or(MissingEvidence::Change)?;
        let covering = self.ignores_core.then(|| matrix.column_counts());
        let mut changed = vec![false; matrix.columns()];
        for &function in change.functions.iter().filter(|&&function| function < matrix.columns()) {
            let is_core = covering
                .as_ref()
                .is_some_and(|tests| tests[function] * 100 > CORE_PERCENT * matrix.rows());
            changed[function] = !is_core;
        }
        Ok(Subset::from_fn(matrix.rows(), |test| {
            let hints = evidence.hints(test);
            change.unplaced
                || hints.edited
                || hints.coverage_unknown
                || evidence.track_records().is_some_and(|records| records[test].failed_last())
                || matrix.row(test).any(|function| changed[function])
        }))
    }
}
