//! How a test ended.

/// An outcome as runners tell it.
#[derive(serde::Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ending {
    Passed,
    /// Passed on a retry.
    Flaky,
    Failed,
    Skipped,
}

impl Ending {
    pub(crate) fn case(self, id: impl Into<String>, seconds: f64) -> prio_formats::Case {
        let outcome = match self {
            Self::Passed | Self::Flaky => prio_core::Outcome::Passed,
            Self::Failed => prio_core::Outcome::Failed,
            Self::Skipped => prio_core::Outcome::Skipped,
        };
        // A test that fakes the clock can make its own duration negative, or absurd.
        let seconds = seconds.clamp(0.0, prio_core::MAX_AMOUNT);
        let mut case = prio_formats::Case::new(id, seconds, outcome);
        case.flaky = matches!(self, Self::Flaky);
        case
    }
}
