//! What each paper claims, set beside what this data shows. Where a claim has no number, the
//! finding states the threshold that was used.

mod costs;
mod models;
mod severities;
mod significance;

use serde::Serialize;

use super::results::Results;
use crate::words::listed;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Outcome {
    Holds,
    Partly,
    Fails,
    Untested,
}

impl Outcome {
    const ALL: [Self; 4] = [Self::Holds, Self::Partly, Self::Fails, Self::Untested];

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

    fn words(self) -> &'static str {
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
    /// No data could refute it, so it counts as untested.
    pub(super) by_definition: bool,
    pub(super) turns_with_seed: bool,
    /// The outcome with the study's own seed, and then with each other that was tried.
    pub(super) by_seed: Vec<Seeded>,
}

#[derive(Serialize)]
pub(super) struct Seeded {
    seed: u64,
    outcome: Outcome,
}

impl Claim {
    pub(super) fn verdict(&self) -> &'static str {
        if self.by_definition { "true by definition" } else { self.outcome.words() }
    }

    /// Says how the outcome differs between the seeds, if it does.
    fn note_turns(&mut self) {
        self.turns_with_seed = self.by_seed.iter().any(|it| it.outcome != self.outcome);
        let counts = Outcome::ALL.into_iter().filter_map(|outcome| {
            let count = self.by_seed.iter().filter(|it| it.outcome == outcome).count();
            (count > 0).then(|| format!("{} with {count}", outcome.words()))
        });
        if self.turns_with_seed {
            let (seeds, counts) = (self.by_seed.len(), listed(counts));
            self.found += &format!(" This verdict turns with the seed: of {seeds}, it {counts}.");
        }
    }
}

/// An outcome with its numbers, unless the subject lacks the data.
type Finding = Option<(Outcome, String)>;

enum Check {
    /// A claim in a sentence, and how the data is asked.
    Data(&'static str, fn(&Results) -> Finding),
    /// A claim that follows from the formulas, and how.
    Definition(&'static str, &'static str),
}

impl Check {
    fn judge(&self, results: &Results) -> (Outcome, String) {
        let lacking = || (Outcome::Untested, "This subject lacks the data that it takes.".into());
        match *self {
            Self::Data(_, ask) => ask(results).unwrap_or_else(lacking),
            Self::Definition(_, reason) => (Outcome::Untested, reason.into()),
        }
    }
}

/// Every claim as `results` have it, and whether `repeats` with other seeds agree.
pub(super) fn all(results: &Results, repeats: impl Iterator<Item = Results>) -> Vec<Claim> {
    let papers = [(2001, costs::CHECKS), (2001, severities::CHECKS), (2002, models::CHECKS)];
    let checks =
        papers.iter().flat_map(|&(paper, checks)| checks.iter().map(move |it| (paper, it)));
    let claim = |(paper, check): (u16, &Check)| {
        let (Check::Data(claim, _) | Check::Definition(claim, _)) = *check;
        let (outcome, found) = check.judge(results);
        let by_definition = matches!(check, Check::Definition(..));
        let by_seed = vec![Seeded { seed: results.observations.seed(), outcome }];
        Claim { paper, claim, outcome, found, by_definition, turns_with_seed: false, by_seed }
    };
    let mut claims: Vec<Claim> = checks.clone().map(claim).collect();
    for repeat in repeats {
        let seed = repeat.observations.seed();
        for (claim, (_, check)) in claims.iter_mut().zip(checks.clone()) {
            claim.by_seed.push(Seeded { seed, outcome: check.judge(&repeat).0 });
        }
    }
    claims.iter_mut().for_each(Claim::note_turns);
    claims
}
