//! How a test ended.

use prio_core::{MAX_AMOUNT, Outcome};
use prio_formats::Case;

/// An outcome as runners tell it.
#[derive(serde::Serialize, serde::Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ending {
    Passed,
    /// Passed on a retry.
    Flaky,
    Failed,
    Skipped,
}

impl Ending {
    pub(crate) fn of(case: &Case) -> Self {
        match case.outcome {
            Outcome::Passed if case.flaky => Self::Flaky,
            Outcome::Passed => Self::Passed,
            Outcome::Failed => Self::Failed,
            Outcome::Skipped => Self::Skipped,
        }
    }

    pub(crate) fn case(self, id: impl Into<String>, seconds: f64) -> Case {
        let outcome = match self {
            Self::Passed | Self::Flaky => Outcome::Passed,
            Self::Failed => Outcome::Failed,
            Self::Skipped => Outcome::Skipped,
        };
        // A test that fakes the clock can make its own duration negative, or absurd.
        let seconds = seconds.clamp(0.0, MAX_AMOUNT);
        let mut case = Case::new(id, seconds, outcome);
        case.flaky = matches!(self, Self::Flaky);
        case
    }
}
