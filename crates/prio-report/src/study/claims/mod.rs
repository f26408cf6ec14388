//! What each paper claims, set beside what this data shows. Where a claim has no number, the
//! finding states the threshold that was used.

mod check;
mod costs;
mod models;
mod severities;
mod significance;

use serde::Serialize;

use self::check::Check;
pub(super) use self::check::Outcome;
use super::results::Results;
use crate::words::listed;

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
    fn new(paper: u16, check: &Check, results: &Results) -> Self {
        let (Check::Data(claim, _) | Check::Definition(claim, _)) = *check;
        let (outcome, found) = check.judge(results);
        let by_definition = matches!(check, Check::Definition(..));
        let by_seed = vec![Seeded { seed: results.observations.seed(), outcome }];
        Self { paper, claim, outcome, found, by_definition, turns_with_seed: false, by_seed }
    }

    pub(super) fn verdict(&self) -> &'static str {
        if self.by_definition { "true by definition" } else { self.outcome.words() }
    }

    /// Says how the outcome differs between the seeds, if it does.
    fn note_turns(&mut self) {
        self.turns_with_seed = self.by_seed.iter().any(|it| it.outcome != self.outcome);
        if !self.turns_with_seed {
            return;
        }
        let mut counts = Vec::new();
        for outcome in Outcome::ALL {
            let count = self.by_seed.iter().filter(|seeded| seeded.outcome == outcome).count();
            if count > 0 {
                counts.push(format!("{} with {count}", outcome.words()));
            }
        }
        let seeds = self.by_seed.len();
        let counts = listed(counts);
        self.found += &format!(" This verdict turns with the seed: of {seeds}, it {counts}.");
    }
}

/// Every claim as `results` have it, and whether `repeats` with other seeds agree.
pub(super) fn all(results: &Results, repeats: impl Iterator<Item = Results>) -> Vec<Claim> {
    let papers = [(2001, costs::CHECKS), (2001, severities::CHECKS), (2002, models::CHECKS)];
    let checks =
        papers.iter().flat_map(|&(paper, checks)| checks.iter().map(move |it| (paper, it)));
    let mut claims: Vec<Claim> =
        checks.clone().map(|(paper, check)| Claim::new(paper, check, results)).collect();
    for repeat in repeats {
        let seed = repeat.observations.seed();
        for (claim, (_, check)) in claims.iter_mut().zip(checks.clone()) {
            claim.by_seed.push(Seeded { seed, outcome: check.judge(&repeat).0 });
        }
    }
    claims.iter_mut().for_each(Claim::note_turns);
    claims
}
