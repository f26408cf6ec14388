//! How a claim is put to the data, and what can come of it.

use serde::Serialize;

use crate::study::results::Results;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    Holds,
    Partly,
    Fails,
    Untested,
}

impl Outcome {
    pub(super) const ALL: [Self; 4] = [Self::Holds, Self::Partly, Self::Fails, Self::Untested];

    /// The outcome of a claim with these parts.
    pub(super) fn of(parts: impl IntoIterator<Item = bool>) -> Self {
        let parts: Vec<bool> = parts.into_iter().collect();
        match (parts.contains(&true), parts.contains(&false)) {
            (true, false) => Self::Holds,
            (true, true) => Self::Partly,
            (false, true) => Self::Fails,
            (false, false) => Self::Untested,
        }
    }

    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Partly => "holds in part",
            Self::Fails => "fails",
            Self::Untested => "is untested",
        }
    }
}

/// An outcome with its numbers, unless the subject lacks the data.
pub(super) type Finding = Option<(Outcome, String)>;

pub(super) enum Check {
    /// A claim in a sentence, and how the data is asked.
    Data(&'static str, fn(&Results) -> Finding),
    /// A claim that follows from the formulas, and how.
    Definition(&'static str, &'static str),
}

impl Check {
    pub(super) fn judge(&self, results: &Results) -> (Outcome, String) {
        match *self {
            Self::Data(_, ask) => ask(results).unwrap_or_else(|| {
                (Outcome::Untested, "This subject lacks the data that it takes.".into())
            }),
            Self::Definition(_, reason) => (Outcome::Untested, reason.into()),
        }
    }
}
