//! 2001, "Varying Fault Severity Distributions" and what follows it.

use prio_study::stats::{ALPHA, Summary, mean};
use prio_study::{Combination, Fit, SeverityDistribution};

use super::check::Check::{self, Data, Definition};
use super::check::{Finding, Outcome};
use super::significance::{Effect, with_enough_versions};
use crate::contest::interval;
use crate::study::results::Results;
use crate::study::{ranked, severities};
use crate::words::{listed, p_value, percent, points, signed_points};

pub(super) const CHECKS: &[Check] = &[
    Data(
        "The distribution of fault severities has a significant effect under each technique.",
        significant,
    ),
    Data(
        "Across those distributions, `fn-fi-addtl` is the best technique and the steadiest.",
        |results| extreme(results, "fn-fi-addtl", true),
    ),
    Data("A random order is the worst, and the least steady.", |results| {
        extreme(results, "random", false)
    }),
    Data("Varying costs and severities together changes APFDc significantly.", combined),
    Data(
        "With Mozilla's costs, exponential severities score highest, and near 100% the scales meet.",
        lines,
    ),
    Definition(
        "Multiplying a scale by a constant leaves APFDc as it is, and a non-linear change may not.",
        "APFDc divides by the total cost and the total severity, so only ratios count. The third \
         practical question has an example.",
    ),
];

fn significant(results: &Results) -> Finding {
    let scales = SeverityDistribution::PAPER.iter().map(|&it| (it.name(), severities(it)));
    let scales: Vec<_> = scales.collect();
    let techniques = results.observations.paper_techniques().chunks(1);
    let effects: Vec<_> = techniques.map(|it| (&it[0], Effect::of(results, &scales, it))).collect();
    with_enough_versions(results, || {
        let each =
            effects.iter().map(|(name, effect)| format!("{} under `{name}`", effect.words()));
        let outcome = Outcome::of(effects.iter().map(|(_, effect)| effect.is_significant()));
        Some((outcome, format!("Over the versions, {}.", listed(each))))
    })
}

/// The mean APFDc of `technique` over the paper's severity distributions.
fn level(results: &Results, technique: &str) -> f64 {
    let scales = SeverityDistribution::PAPER.iter();
    mean(scales.map(|&scale| results.mean(severities(scale), technique))).unwrap_or(0.0)
}

/// How far a case moves on average, from unit severities to the other distributions.
fn moves(results: &Results, technique: &str) -> f64 {
    let scales = SeverityDistribution::PAPER[1..].iter();
    mean(scales.flat_map(|&scale| results.distances(severities(scale), technique))).unwrap_or(0.0)
}

/// Whether `technique` has the highest mean and moves least, or else the opposite.
fn extreme(results: &Results, technique: &str, best: bool) -> Finding {
    let techniques = results.observations.paper_techniques();
    if techniques.len() < 2 || !techniques.iter().any(|name| name == technique) {
        return None;
    }
    let sign = if best { 1.0 } else { -1.0 };
    let by_level = ranked(techniques, |name| sign * level(results, name))[0].0;
    let by_moves = ranked(techniques, |name| -sign * moves(results, name))[0].0;
    let found = format!(
        "`{by_level}` has the {} mean, {}. A case moves {} under `{by_moves}`, by {} on average.",
        if best { "highest" } else { "lowest" },
        percent(level(results, by_level)),
        if best { "least" } else { "most" },
        points(moves(results, by_moves))
    );
    Some((Outcome::of([by_level == technique, by_moves == technique]), found))
}

fn combined(results: &Results) -> Finding {
    let fits = Fit::both(&results.observations);
    let technique = &fits.first()?.technique;
    with_enough_versions(results, || {
        let mut parts = Vec::new();
        let mut each = Vec::new();
        for fit in &fits {
            let both = [("unit", Combination::UNIT), ("varied", fit.combination)];
            let board = results.by_combination(&both, std::slice::from_ref(technique));
            let shift = board.paired("varied", "unit")?;
            parts.push(shift.wilcoxon.p < ALPHA);
            each.push(format!(
                "by {} points ({}; {}) with `{}` severities",
                signed_points(shift.difference),
                interval(&shift).unwrap_or_default(),
                p_value(shift.wilcoxon.p),
                fit.combination.severities
            ));
        }
        let found = format!("Mozilla's costs shift the mean of `{technique}` {}.", listed(each));
        Some((Outcome::of(parts), found))
    })
}

fn lines(results: &Results) -> Finding {
    let fits = Fit::both(&results.observations);
    let [linear, exponential] = fits.as_slice() else { return None };
    let below = linear.line?;
    let above = exponential.line?;
    let sample = Summary::of(&linear.points.iter().map(|point| point.0).collect::<Vec<_>>())?;
    let [at_mean, at_lowest, at_full] =
        [sample.mean, sample.min, 1.0].map(|x| above.at(x) - below.at(x));
    let found = format!(
        "The exponential line less the linear one is {} at the sample's mean, {} at its lowest case, \
         and {} at 100%. “Highest” is read as by 0.1 points or more.",
        points(at_mean),
        points(at_lowest),
        points(at_full)
    );
    Some((Outcome::of([at_mean >= 0.001, at_full.abs() < at_lowest.abs()]), found))
}
