//! What a selection keeps of a surveyed suite, and why.

use prio_core::Subset;
use prio_impact::{KeepAll, Reach, Reason};
use prio_techniques::Selector;

use super::Survey;

/// A test that has passed so often since it failed is as good as any other.
const PASSES_TO_FORGET: usize = 10;

/// The tests that a selection keeps.
#[derive(Debug)]
#[non_exhaustive]
pub struct Selection {
    /// They.
    pub subset: Subset,
    /// Why that is every test, with one cause a line.
    pub keeps_all: Option<String>,
    /// What whoever selects should hear, such as that no test reaches a changed function.
    pub notes: Vec<String>,
}

impl Survey {
    /// The tests that `selector` keeps, those that no trace vouches for, and those that always run.
    pub fn select(&self, selector: &dyn Selector) -> Selection {
        let mut selection = &self.selection;
        let mut without_core;
        if selector.name() == "modified-non-core" {
            without_core = selection.clone();
            without_core.leave_out_core();
            selection = &without_core;
        }
        let causes: Vec<String> = selection.keeps_all().iter().map(KeepAll::to_string).collect();
        let keeps_all = format!("keeping every test: {}", causes.join("\n  and "));
        Selection {
            subset: Subset::from_fn(self.tests.len(), |test| selection.keeps(test)),
            keeps_all: (!causes.is_empty()).then_some(keeps_all),
            notes: selection.untested_functions().iter().map(ToString::to_string).collect(),
        }
    }

    /// The chain by which the change reaches `test`, or why else it is kept.
    pub fn reason_to_keep(&self, test: usize) -> Option<String> {
        self.selection.reason_to_keep(test).map(Reason::to_string)
    }

    pub(crate) fn reach(&self, test: usize) -> Reach {
        if self.evidence.hints(test).edited { Reach::Reached } else { self.selection.reach(test) }
    }

    /// Whether traces show that the change cannot reach `test`, and nothing else speaks for it.
    pub(crate) fn is_settled(&self, test: usize) -> bool {
        let record = self.evidence.track_records().map(|all| all[test]).unwrap_or_default();
        let hints = self.evidence.hints(test);
        self.selection.keeps_all().is_empty()
            && (self.selection.reach(test) == Reach::Unreached || self.skipped_last[test])
            && self.selection.places_of(test).is_empty()
            && (record.failures() == 0 || record.passes_in_a_row() >= PASSES_TO_FORGET)
            && !hints.edited
            && hints.severity == 1.0
    }
}
