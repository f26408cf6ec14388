//! 2001, "Varying Test Case Cost Distributions".

use prio_study::stats::{Effect, mean};
use prio_study::{CostDistribution, Factor};

use super::{Check, Finding, Outcome};
use crate::study::{StudyReport, costs, greatest, ranked};
use crate::words::{counted, exact_percent, listed, number, p_value, percent, points};

pub(super) const CHECKS: &[Check] = &[
    ("The distribution of test costs has a significant effect on mean APFDc.", significant),
    ("Over all techniques, the five distributions' means lie within one point.", small),
    ("That effect is significant under `st-addtl`, and not under `fn-fi-addtl`.", by_technique),
    ("Single observations move far: many by over 20 points, and a few by over 50.", single_cases),
    ("They move most under `st-addtl`, and next under `fn-addtl`.", variability),
    ("Each technique beats a random order significantly, under each distribution.", beat_random),
    ("Unit costs give the highest mean APFDc.", unit_is_best),
];

pub(super) fn anova_under(factor: &Factor, technique: &str) -> Option<Effect> {
    factor.by_technique.iter().find(|it| it.under == technique)?.comparison.anova
}

fn significant(report: &StudyReport) -> Finding {
    let factor = &report.analysis.costs;
    let effect = factor.two_way.map(|it| it.rows).or(factor.overall.anova)?;
    let (p, share) = (p_value(effect.p), exact_percent(Some(effect.eta_squared)));
    Some((
        Outcome::of([effect.is_significant()]),
        format!("It accounts for {share} of the variance ({p})."),
    ))
}

fn by_mean(report: &StudyReport) -> Vec<(&CostDistribution, f64)> {
    ranked(CostDistribution::PAPER, |&&it| report.overall_mean(costs(it)))
}

fn small(report: &StudyReport) -> Finding {
    let means = by_mean(report);
    let ((high, most), (low, least)) = (means.first()?, means.last()?);
    let found = format!(
        "They span {}, from {} under `{low}` to {} under `{high}`.",
        points(most - least),
        percent(*least),
        percent(*most)
    );
    Some((Outcome::of([most - least <= 0.01]), found))
}

fn by_technique(report: &StudyReport) -> Finding {
    let under = |technique| anova_under(&report.analysis.costs, technique);
    let (statements, index) = (under("st-addtl")?, under("fn-fi-addtl")?);
    let (first, second) = (p_value(statements.p), p_value(index.p));
    let found = format!("Under `st-addtl` {first}, and under `fn-fi-addtl` {second}.");
    Some((Outcome::of([statements.is_significant(), !index.is_significant()]), found))
}

/// From unit costs to each of the paper's other four distributions.
fn distances(report: &StudyReport, technique: &str) -> Vec<f64> {
    CostDistribution::PAPER[1..]
        .iter()
        .flat_map(|&it| report.distances(costs(it), technique))
        .collect()
}

fn single_cases(report: &StudyReport) -> Finding {
    let techniques = report.observations.paper_techniques();
    let all: Vec<f64> = techniques.iter().flat_map(|it| distances(report, it)).collect();
    let over = |limit: f64| all.iter().filter(|&&distance| distance > limit).count();
    let found = format!(
        "Of {}, {} exceed 20 points and {} exceed 50; the largest is {}. “Many” is read as 1%.",
        counted(all.len(), "difference"),
        number(over(0.2) as f64, 0),
        number(over(0.5) as f64, 0),
        points(greatest(all.iter().copied()))
    );
    Some((Outcome::of([over(0.2) * 100 >= all.len(), over(0.5) > 0]), found))
}

fn variability(report: &StudyReport) -> Finding {
    let techniques = report.observations.paper_techniques();
    techniques.iter().find(|it| *it == "st-addtl")?;
    let moved = ranked(techniques, |it| mean(distances(report, it)).unwrap_or(0.0));
    let outcome =
        Outcome::of(moved.iter().zip(["st-addtl", "fn-addtl"]).map(|(it, said)| it.0 == said));
    let each =
        moved.iter().map(|(name, mean)| format!("{} under `{name}`", number(mean * 100.0, 2)));
    Some((outcome, format!("In points, they move on average {}.", listed(each))))
}

fn beat_random(report: &StudyReport) -> Finding {
    let under = |it: &CostDistribution| {
        report.analysis.techniques.iter().find(|test| test.under == costs(*it))
    };
    let mut pairs = Vec::new();
    for test in CostDistribution::PAPER.iter().filter_map(under) {
        let against_random = test.comparison.tukey.iter().take(report.heuristics().len());
        pairs.extend(against_random.map(|pair| (test.under.costs, pair)));
    }
    let wins =
        pairs.iter().map(|(_, pair)| pair.test.difference > 0.0 && pair.test.is_significant());
    let ((costs, weakest), lead) = ranked(&pairs, |(_, pair)| pair.test.difference).pop()?;
    let found = format!(
        "So it is in {} of {} pairs, by Tukey's test. The weakest is `{}` under `{costs}` costs, {} {} random ({}).",
        wins.clone().filter(|&win| win).count(),
        pairs.len(),
        weakest.second,
        points(lead.abs()),
        if lead < 0.0 { "below" } else { "above" },
        p_value(weakest.test.p)
    );
    // One technique that does worse than random refutes it.
    let refuted = lead < 0.0 && weakest.test.is_significant();
    Some((if refuted { Outcome::Fails } else { Outcome::of(wins) }, found))
}

fn unit_is_best(report: &StudyReport) -> Finding {
    let means = by_mean(report);
    let each = means.iter().map(|(name, mean)| format!("`{name}` {}", exact_percent(Some(*mean))));
    let outcome = Outcome::of([*means[0].0 == CostDistribution::Unit]);
    Some((outcome, format!("The means are {}.", listed(each))))
}
