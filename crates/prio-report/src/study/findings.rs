//! What was found, for a reader who has read neither paper.

use prio_study::stats::Summary;
use prio_study::{CostDistribution, Experiment};

use super::claims::Outcome;
use super::{StudyReport, costs, greatest, ranked};
use crate::words::{amount, exact_percent, listed, number, pays, percent, points};

pub(super) fn all(report: &StudyReport) -> Vec<String> {
    let mut lines = vec![soonest(report)];
    lines.extend(added_techniques(report));
    lines.push(what_costs_change(report));
    let experiments = &report.experiments;
    lines.extend(experiments.selection.iter().map(|it| skipping("Selecting tests", it)));
    lines.extend(experiments.reduction.iter().map(|it| skipping("Reducing the suite", it)));
    lines.extend(
        experiments.prioritization.iter().filter(|it| it.technique == "fn-addtl").map(ordering),
    );
    lines.push(tally(report));
    lines
}

/// The best under the subject's own costs, with its mean.
fn best<'a>(report: &StudyReport, techniques: &'a [String]) -> Option<(&'a String, f64)> {
    let usable = techniques.iter().filter(|it| !["random", "optimal"].contains(&it.as_str()));
    ranked(usable, |it| report.mean(report.own_costs(), it)).into_iter().next()
}

fn soonest(report: &StudyReport) -> String {
    let own = report.own_costs();
    let wait = |apfdc: f64| exact_percent(Some(1.0 - apfdc));
    let random = report.mean(own, "random");
    let start = format!(
        "With {} test costs, the average fault shows after {} of the suite's cost in a random order.",
        own.costs,
        wait(random)
    );
    match best(report, report.observations.techniques()) {
        Some((name, mean)) if mean > random => format!(
            "{start} The best technique, `{name}`, cuts that to {} (APFDc {}).",
            wait(mean),
            exact_percent(Some(mean))
        ),
        Some((name, mean)) => {
            format!("{start} No technique does better: the best, `{name}`, takes {}.", wait(mean))
        }
        None => format!("{start} The subject lacks the evidence for the paper's techniques."),
    }
}

/// Each added technique against the best of the paper's, case by case.
pub(super) fn added_techniques(report: &StudyReport) -> Vec<String> {
    let (own, observations) = (report.own_costs(), &report.observations);
    let Some((rival, to_beat)) = best(report, report.heuristics()) else { return Vec::new() };
    let gap =
        observations.mean(own, "optimal").map(|ideal| ideal - to_beat).filter(|&gap| gap > 0.0);
    let sentence = |name: &String| {
        let pairs = observations.paired((own, rival), (own, name));
        let lead = Summary::of(&pairs.iter().map(|(a, b)| b - a).collect::<Vec<_>>())?;
        let margin =
            lead.margin.map(|it| format!(" (± {})", number(it * 100.0, 2))).unwrap_or_default();
        let closed = gap.filter(|_| lead.mean > 0.0).map(|gap| percent(lead.mean / gap));
        Some(format!(
            "`{name}` is {}{margin} {} `{rival}`, the best of the 2001 paper's techniques{}.",
            points(lead.mean.abs()),
            if lead.mean < 0.0 { "below" } else { "above" },
            closed
                .map(|it| format!(", and closes {it} of the gap to `optimal`"))
                .unwrap_or_default()
        ))
    };
    let added = observations.techniques()[observations.paper_techniques().len()..].iter();
    added.filter(|it| *it != "optimal").filter_map(sentence).collect()
}

pub(super) fn what_costs_change(report: &StudyReport) -> String {
    let unit = report.overall_mean(costs(CostDistribution::Unit));
    let shift = |it: CostDistribution| report.overall_mean(costs(it)) - unit;
    let invented = greatest(CostDistribution::PAPER.iter().map(|&it| shift(it).abs()));
    let techniques = report.observations.paper_techniques();
    let single = |distributions: &[CostDistribution]| {
        let each = |&it| techniques.iter().flat_map(move |name| report.distances(costs(it), name));
        points(greatest(distributions.iter().flat_map(each)))
    };
    let start = format!(
        "The 2001 paper's cost distributions move mean APFDc by at most {} from equal costs, and a single \
         case by up to {}.",
        points(invented),
        single(CostDistribution::PAPER)
    );
    match report.own_costs().costs {
        own @ CostDistribution::Measured => format!(
            "{start} The measured costs {} the mean by {}, and move a single case by up to {}.",
            if shift(own) < 0.0 { "lower" } else { "raise" },
            points(shift(own).abs()),
            single(&[own])
        ),
        _ => start,
    }
}

pub(super) fn skipping(what: &str, experiment: &Experiment) -> String {
    let total =
        |count: fn(&prio_study::Trial) -> usize| experiment.trials.iter().map(count).sum::<usize>();
    let kept = total(|it| it.kept) as f64 / total(|it| it.tests).max(1) as f64;
    let verdict =
        pays(experiment.verdict(), "a missed fault", |it| format!("{} test runs", amount(it)));
    let none_missed = total(|it| it.assessments[0].missed_faults()) == 0;
    let empty = match experiment.empty_selections() {
        0 => String::new(),
        count => {
            format!(" In {count} of {} cases it keeps no test at all.", experiment.trials.len())
        }
    };
    format!(
        "{what} with `{}` keeps {} of the tests{}, and {verdict}.{empty}",
        experiment.technique,
        percent(kept),
        if none_missed { ", misses no fault" } else { "" }
    )
}

pub(super) fn ordering(experiment: &Experiment) -> String {
    let price = |it| format!("{} times the analysis of a test", amount(it));
    let verdict = pays(experiment.verdict(), "waiting one test run for a fault", price);
    format!("Ordering with `{}` {verdict}.", experiment.technique)
}

fn tally(report: &StudyReport) -> String {
    let outcomes = [
        (Outcome::Holds, "holds", "hold"),
        (Outcome::Partly, "holds in part", "hold in part"),
        (Outcome::Fails, "fails", "fail"),
        (Outcome::Untested, "cannot be tested", "cannot be tested"),
    ];
    let counts = outcomes.into_iter().filter_map(|(outcome, one, several)| {
        let count = report.claims.iter().filter(|it| it.outcome == outcome).count();
        (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { several }))
    });
    format!("Of the two papers' {} claims, {} on this data.", report.claims.len(), listed(counts))
}
