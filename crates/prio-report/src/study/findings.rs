//! What was found, for a reader who has read neither paper.

use prio_core::{FaultOrigin, Provenance};
use prio_costmodels::Verdict;
use prio_study::stats::mean;
use prio_study::{CostDistribution, Experiment};

use super::claims::Outcome;
use super::results::Results;
use super::{StudyReport, costs, greatest, ranked};
use crate::words::{amount, exact_percent, listed, pays, percent, points};

pub(super) fn all(report: &StudyReport) -> Vec<String> {
    let mut of_2001 = vec![soonest(report)];
    of_2001.extend(report.contest.finding());
    of_2001.push(what_costs_change(&report.results));

    let experiments = &report.results.experiments;
    let mut of_2002 = Vec::new();
    of_2002.extend(experiments.selection.iter().map(|it| skipping("Selecting tests", it)));
    of_2002.extend(experiments.reduction.iter().map(|it| skipping("Reducing the suite", it)));
    of_2002.extend(best_orderings(&report.results).into_iter().map(ordering));

    let papers = if report.leads_with_2002() { [of_2002, of_2001] } else { [of_2001, of_2002] };
    [vec![report.provenance_sentence()], papers.concat(), vec![tally(report)]].concat()
}

pub(super) fn provenance(provenance: &Provenance) -> String {
    let faults = match provenance.faults {
        Some(FaultOrigin::Simulated) => {
            "The program, its tests and its faults are simulated.".into()
        }
        Some(origin) => format!("The faults are {}.", origin.name()),
        None => "The subject does not say whether its faults are real or seeded.".into(),
    };
    [&[faults], provenance.regenerated.as_slice()].concat().join(" ")
}

/// What the techniques are compared under.
pub(super) fn main_costs(results: &Results) -> &'static str {
    match results.has_measured_costs() {
        true => "measured costs and drawn severities",
        false => "the 2001 paper's drawn costs and severities",
    }
}

fn soonest(report: &StudyReport) -> String {
    let wait = |apfdc: f64| exact_percent(Some(1.0 - apfdc));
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

fn what_costs_change(results: &Results) -> String {
    let unit = results.overall_mean(costs(CostDistribution::Unit));
    let shift = |it: CostDistribution| results.overall_mean(costs(it)) - unit;
    let invented = greatest(CostDistribution::PAPER.iter().map(|&it| shift(it).abs()));
    let techniques = results.observations.paper_techniques();
    let single = |distributions: &[CostDistribution]| {
        let each = |&it| techniques.iter().flat_map(move |name| results.distances(costs(it), name));
        points(greatest(distributions.iter().flat_map(each)))
    };
    let start = format!(
        "The 2001 paper's cost distributions move mean APFDc by at most {} from equal costs, and a single \
         case by up to {}.",
        points(invented),
        single(CostDistribution::PAPER)
    );
    if !results.has_measured_costs() {
        return start;
    }
    let own = CostDistribution::Measured;
    format!(
        "{start} The measured costs {} the mean by {}, and move a single case by up to {}.",
        if shift(own) < 0.0 { "lower" } else { "raise" },
        points(shift(own).abs()),
        single(&[own])
    )
}

pub(super) fn skipping(what: &str, experiment: &Experiment) -> String {
    let total =
        |count: fn(&prio_study::Trial) -> usize| experiment.trials.iter().map(count).sum::<usize>();
    let kept = total(|it| it.kept) as f64 / total(|it| it.tests).max(1) as f64;
    let verdict =
        pays(experiment.verdict(), "a missed fault", |it| format!("{} test runs", amount(it)));
    let none_missed = total(|it| it.assessments[0].missed_faults()) == 0;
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

/// The techniques of the third experiment that could be used, the one that saves most first.
pub(super) fn best_orderings(results: &Results) -> Vec<&Experiment> {
    let usable = results.experiments.prioritization.iter().filter(|it| it.technique != "optimal");
    let saved = |it: &&Experiment| mean(it.by_version(|trial| trial.assessments[3].savings()));
    ranked(usable, |it| saved(it).unwrap_or(0.0)).into_iter().map(|(it, _)| it).collect()
}

pub(super) fn ordering(experiment: &Experiment) -> String {
    let price = |it| format!("{} times the analysis of a test", amount(it));
    let verdict = pays(experiment.verdict(), "waiting one test run for a fault", price);
    format!("Ordering with `{}` {verdict}.", experiment.technique)
}

fn tally(report: &StudyReport) -> String {
    let testable = || report.claims.iter().filter(|claim| !claim.by_definition);
    let outcomes = [
        (Outcome::Holds, "holds", "hold"),
        (Outcome::Partly, "holds in part", "hold in part"),
        (Outcome::Fails, "fails", "fail"),
        (Outcome::Untested, "cannot be tested", "cannot be tested"),
    ];
    let counts = outcomes.into_iter().filter_map(|(outcome, one, several)| {
        let count = testable().filter(|it| it.outcome == outcome).count();
        (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { several }))
    });
    let seeds = report.claims.first().map_or(1, |claim| claim.by_seed.len());
    let turns = match testable().filter(|claim| claim.turns_with_seed).count() {
        _ if seeds == 1 => "No other seed was tried.".into(),
        0 => format!("No verdict turns with the seed, in {seeds} that were tried."),
        1 => format!("One verdict turns with the seed, in {seeds} that were tried."),
        count => format!("{count} verdicts turn with the seed, in {seeds} that were tried."),
    };
    format!(
        "Of the two papers' {} claims that data could refute, {} here. {turns}",
        testable().count(),
        listed(counts)
    )
}
