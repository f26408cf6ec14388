//! What each paper claims, set beside what this data shows. Where a claim has no number, the
//! finding states the threshold that was used.

mod costs;
mod models;
mod severities;

use serde::Serialize;

use super::StudyReport;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Outcome {
    Holds,
    Partly,
    Fails,
    Untested,
}

impl Outcome {
    /// The outcome of a claim with these parts.
    fn of(parts: impl IntoIterator<Item = bool>) -> Self {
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

#[derive(Serialize)]
pub(super) struct Claim {
    pub(super) paper: u16,
    pub(super) claim: &'static str,
    pub(super) outcome: Outcome,
    pub(super) found: String,
}

/// An outcome with its numbers, unless the subject lacks the data.
type Finding = Option<(Outcome, String)>;

/// A claim in a sentence, and how it is checked.
type Check = (&'static str, fn(&StudyReport) -> Finding);

pub(super) fn all(report: &StudyReport) -> Vec<Claim> {
    let papers = [(2001, costs::CHECKS), (2001, severities::CHECKS), (2002, models::CHECKS)];
    let checks =
        papers.iter().flat_map(|&(paper, checks)| checks.iter().map(move |it| (paper, it)));
    let claim = |(paper, &(claim, check)): (u16, &Check)| {
        let untested = || (Outcome::Untested, "This subject lacks the data that it takes.".into());
        let (outcome, found) = check(report).unwrap_or_else(untested);
        Claim { paper, claim, outcome, found }
    };
    checks.map(claim).collect()
}
