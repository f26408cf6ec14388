//! What was found, for a reader who has read neither paper.

use prio_core::FaultOrigin;
use prio_costmodels::Verdict;
use prio_study::{CostDistribution, Experiment};

use super::claims::{Claim, Outcome};
use super::report::StudyReport;
use super::results::Results;
use super::{costs, greatest};
use crate::words::{amount, exact_percent, listed, pays, percent, points};

impl StudyReport {
    /// What was found, in plain sentences.
    pub fn findings(&self) -> Vec<String> {
        let mut of_2001 = vec![soonest(self)];
        of_2001.extend(self.contest.finding());
        of_2001.push(what_costs_change(&self.results));

        let experiments = &self.results.experiments;
        let mut of_2002 = Vec::new();
        of_2002.extend(experiments.selection.iter().map(|it| skipping("Selecting tests", it)));
        of_2002.extend(experiments.reduction.iter().map(|it| skipping("Reducing the suite", it)));
        of_2002.extend(self.results.best_orderings().into_iter().map(ordering));

        let papers = if self.leads_with_2002() { [of_2002, of_2001] } else { [of_2001, of_2002] };
        [vec![self.provenance_sentence()], papers.concat(), vec![tally(self)]].concat()
    }

    /// On a paper's own program, what became of that paper's study.
    pub(super) fn headline(&self) -> Option<String> {
        let paper = self.provenance.paper?;
        let found = if self.leads_with_2002() {
            skipping("Selecting tests", self.results.experiments.selection.as_ref()?)
        } else {
            soonest_of_paper(self)?
        };
        let claims = self.claims.iter().filter(|it| it.paper == paper && !it.by_definition);
        let claims: Vec<&Claim> = claims.collect();
        Some(format!(
            "The {paper} paper, repeated on {}: of its {} claims, {}. {found}",
            self.subject,
            claims.len(),
            outcomes(&claims)
        ))
    }

    /// Whether the faults are real or seeded, and what was regenerated.
    pub(crate) fn provenance_sentence(&self) -> String {
        let faults = match self.provenance.faults {
            Some(FaultOrigin::Simulated) => {
                "The program, its tests and its faults are simulated.".into()
            }
            Some(origin) => format!("The faults are {}.", origin.name()),
            None => "The subject does not say whether its faults are real or seeded.".into(),
        };
        [&[faults], self.provenance.regenerated.as_slice()].concat().join(" ")
    }
}

/// What the techniques are compared under.
pub(super) fn main_costs(results: &Results) -> &'static str {
    if results.has_measured_costs() {
        "measured costs and drawn severities"
    } else {
        "the 2001 paper's drawn costs and severities"
    }
}

/// The share of the suite's cost that is spent before the average fault shows.
fn wait(apfdc: f64) -> String {
    exact_percent(Some(1.0 - apfdc))
}

fn soonest(report: &StudyReport) -> String {
    let Some(random) = report.contest.board.mean("random") else {
        return "The tests that detect a fault cost nothing, so no order finds one sooner.".into();
    };
    let start = format!(
        "With {}, the average fault shows after {} of the suite's cost in a random order.",
        main_costs(&report.results),
        wait(random)
    );
    let mut usable = report.contest.best_first().into_iter();
    match usable.find(|(name, _)| !["random", "optimal"].contains(name)) {
        Some((name, mean)) if mean > random => format!(
            "{start} `{name}`, which has the best mean, cuts that to {} (APFDc {}).",
            wait(mean),
            exact_percent(Some(mean))
        ),
        Some((name, mean)) => {
            format!("{start} No technique does better: the best, `{name}`, takes {}.", wait(mean))
        }
        None => format!("{start} The subject lacks the evidence for the paper's techniques."),
    }
}

fn soonest_of_paper(report: &StudyReport) -> Option<String> {
    let heuristics = report.results.heuristics();
    let mut best_first = report.contest.best_first().into_iter();
    let (name, mean) = best_first.find(|(name, _)| heuristics.iter().any(|it| it == name))?;
    Some(format!(
        "Its best technique, `{name}`, finds the average fault after {} of the suite's cost, and a \
         random order after {}.",
        percent(1.0 - mean),
        percent(1.0 - report.contest.board.mean("random")?)
    ))
}

/// How far mean APFDc moves from unit costs to `distribution`.
fn shift(results: &Results, distribution: CostDistribution) -> f64 {
    results.overall_mean(costs(distribution)) - results.overall_mean(costs(CostDistribution::Unit))
}

/// The farthest that a single case moves from unit costs to any of `distributions`.
fn greatest_move(results: &Results, distributions: &[CostDistribution]) -> f64 {
    let mut distances = Vec::new();
    for &distribution in distributions {
        for technique in results.observations.paper_techniques() {
            distances.extend(results.distances(costs(distribution), technique));
        }
    }
    greatest(distances)
}

fn what_costs_change(results: &Results) -> String {
    let invented =
        greatest(CostDistribution::PAPER.iter().map(|&drawn| shift(results, drawn).abs()));
    let start = format!(
        "The 2001 paper's cost distributions move mean APFDc by at most {} from equal costs, and a single \
         case by up to {}.",
        points(invented),
        points(greatest_move(results, CostDistribution::PAPER))
    );
    if !results.has_measured_costs() {
        return start;
    }
    let measured = shift(results, CostDistribution::Measured);
    format!(
        "{start} The measured costs {} the mean by {}, and move a single case by up to {}.",
        if measured < 0.0 { "lower" } else { "raise" },
        points(measured.abs()),
        points(greatest_move(results, &[CostDistribution::Measured]))
    )
}

pub(super) fn skipping(what: &str, experiment: &Experiment) -> String {
    let trials = &experiment.trials;
    let kept: usize = trials.iter().map(|trial| trial.kept).sum();
    let tests: usize = trials.iter().map(|trial| trial.tests).sum();
    let kept = kept as f64 / tests.max(1) as f64;
    let verdict =
        pays(experiment.verdict(), "a missed fault", |it| format!("{} test runs", amount(it)));
    let none_missed = trials.iter().all(|trial| trial.assessments[0].missed_faults() == 0);
    let mut sentence = format!(
        "{what} with `{}` keeps {} of the tests{}, and {verdict}.",
        experiment.technique,
        percent(kept),
        if none_missed { ", misses no fault" } else { "" }
    );
    if let Verdict::PaysBelow(_) = experiment.verdict() {
        sentence += " Above that it is a loss, which the old model does not see.";
    }
    if let empty @ 1.. = experiment.empty_selections() {
        let cases = experiment.trials.len();
        sentence += &format!(" In {empty} of {cases} cases it keeps no test at all.");
    }
    sentence
}

pub(super) fn ordering(experiment: &Experiment) -> String {
    let verdict = pays(experiment.verdict(), "waiting one test run for a fault", |price| {
        format!("{} times the analysis of a test", amount(price))
    });
    format!("Ordering with `{}` {verdict}.", experiment.technique)
}

fn tally(report: &StudyReport) -> String {
    let testable: Vec<&Claim> = report.claims.iter().filter(|claim| !claim.by_definition).collect();
    let seeds = report.claims.first().map_or(1, |claim| claim.by_seed.len());
    let turns = match testable.iter().filter(|claim| claim.turns_with_seed).count() {
        _ if seeds == 1 => "No other seed was tried.".into(),
        0 => format!("No verdict turns with the seed, in {seeds} that were tried."),
        1 => format!("One verdict turns with the seed, in {seeds} that were tried."),
        count => format!("{count} verdicts turn with the seed, in {seeds} that were tried."),
    };
    format!(
        "Of the two papers' {} claims that data could refute, {} here. {turns}",
        testable.len(),
        outcomes(&testable)
    )
}

/// Such as "3 hold and 1 fails".
fn outcomes(claims: &[&Claim]) -> String {
    let mut counts = Vec::new();
    for outcome in [Outcome::Holds, Outcome::Partly, Outcome::Fails, Outcome::Untested] {
        let count = claims.iter().filter(|claim| claim.outcome == outcome).count();
        if count > 0 {
            counts.push(format!("{count} {}", verb(outcome, count)));
        }
    }
    listed(counts)
}

/// What `count` claims with `outcome` do.
fn verb(outcome: Outcome, count: usize) -> &'static str {
    match (outcome, count) {
        (Outcome::Holds, 1) => "holds",
        (Outcome::Holds, _) => "hold",
        (Outcome::Partly, 1) => "holds in part",
        (Outcome::Partly, _) => "hold in part",
        (Outcome::Fails, 1) => "fails",
        (Outcome::Fails, _) => "fail",
        (Outcome::Untested, _) => "cannot be tested",
    }
}
