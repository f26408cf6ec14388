//! 2001, "Varying Fault Severity Distributions" and what follows it.

use prio_study::stats::{Summary, mean};
use prio_study::{Combination, SeverityDistribution};

use super::costs::anova_under;
use super::{Check, Finding, Outcome};
use crate::study::{StudyReport, greatest, ranked, severities};
use crate::words::{exact_percent, listed, number, p_value, percent, points};

pub(super) const CHECKS: &[Check] = &[
    (
        "The distribution of fault severities has a significant effect under each technique.",
        significant,
    ),
    (
        "Across those distributions, `fn-fi-addtl` is the best technique and the steadiest.",
        |report| extreme(report, "fn-fi-addtl", true),
    ),
    ("A random order is the worst, and the least steady.", |report| {
        extreme(report, "random", false)
    }),
    ("Varying costs and severities together changes APFDc significantly.", combined),
    (
        "With Mozilla's costs, exponential severities score highest, and near 100% the scales meet.",
        lines,
    ),
    (
        "Multiplying a scale by a constant leaves APFDc as it is, and a non-linear change does not.",
        scales,
    ),
];

fn significant(report: &StudyReport) -> Finding {
    let effect =
        |name| Some((name, anova_under(&report.analysis.severities, String::as_str(name))?));
    let effects: Vec<_> =
        report.observations.paper_techniques().iter().map(effect).collect::<Option<_>>()?;
    let each = effects.iter().map(|(name, effect)| format!("{} under `{name}`", p_value(effect.p)));
    let outcome = Outcome::of(effects.iter().map(|(_, effect)| effect.is_significant()));
    Some((outcome, format!("The analysis of variance gives {}.", listed(each))))
}

/// Whether `technique` has the highest mean and moves least, or else the opposite.
fn extreme(report: &StudyReport, technique: &str, best: bool) -> Finding {
    let techniques = report.observations.paper_techniques();
    techniques.iter().find(|it| *it == technique).filter(|_| techniques.len() > 1)?;
    let scales = || SeverityDistribution::PAPER.iter().map(|&scale| severities(scale));
    let level = |name: &str| mean(scales().map(|it| report.mean(it, name))).unwrap_or(0.0);
    let moves = |name: &str| {
        mean(scales().skip(1).flat_map(|it| report.distances(it, name))).unwrap_or(0.0)
    };
    let sign = if best { 1.0 } else { -1.0 };
    let by_level = ranked(techniques, |it| sign * level(it))[0].0;
    let by_moves = ranked(techniques, |it| -sign * moves(it))[0].0;
    let found = format!(
        "`{by_level}` has the {} mean, {}. A case moves {} under `{by_moves}`, by {} on average.",
        if best { "highest" } else { "lowest" },
        percent(level(by_level)),
        if best { "least" } else { "most" },
        points(moves(by_moves))
    );
    Some((Outcome::of([by_level == technique, by_moves == technique]), found))
}

fn combined(report: &StudyReport) -> Finding {
    let (mut parts, mut each) = (Vec::new(), Vec::new());
    for fit in &report.analysis.combined {
        let (unit, other) =
            ((Combination::UNIT, &*fit.technique), (fit.combination, &*fit.technique));
        let shifts: Vec<f64> =
            report.observations.paired(unit, other).iter().map(|(a, b)| b - a).collect();
        let shift = Summary::of(&shifts)?;
        parts.push(shift.mean.abs() > shift.margin?);
        let (by, margin) = (points(shift.mean), number(shift.margin? * 100.0, 2));
        each.push(format!("by {by} (± {margin}) with `{}` severities", fit.combination.severities));
    }
    let technique = &report.analysis.combined.first()?.technique;
    Some((
        Outcome::of(parts),
        format!("Mozilla's costs shift the mean of `{technique}` {}.", listed(each)),
    ))
}

fn lines(report: &StudyReport) -> Finding {
    let [linear, exponential] = report.analysis.combined.as_slice() else { return None };
    let (below, above) = (linear.line?, exponential.line?);
    let sample = Summary::of(&linear.points.iter().map(|point| point.0).collect::<Vec<_>>())?;
    let gap = |x: f64| above.at(x) - below.at(x);
    let found = format!(
        "The exponential line less the linear one is {} at the sample's mean, {} at its lowest case, \
         and {} at 100%. “Highest” is read as by 0.1 points or more.",
        points(gap(sample.mean)),
        points(gap(sample.min)),
        points(gap(1.0))
    );
    Some((Outcome::of([gap(sample.mean) >= 0.001, gap(1.0).abs() < gap(sample.min).abs()]), found))
}

fn scales(report: &StudyReport) -> Finding {
    let curves = &report.observations.example()?.curves;
    let [_, linear, exponential] = curves.as_slice() else { return None };
    let scaled = greatest(curves.iter().map(|it| (it.apfdc - it.apfdc_tenfold).abs()));
    let technique = &report.observations.example()?.technique;
    let under = |it: &prio_study::ExampleCurve| (severities(it.severities), technique.as_str());
    let pairs = report.observations.paired(under(linear), under(exponential));
    let bent = greatest(pairs.iter().map(|(a, b)| (a - b).abs()));
    let found = format!(
        "Figure 7's case has {} on the linear scale, and {} on ten times that. The exponential scale \
         moves a case by up to {} from the linear one.",
        exact_percent(Some(linear.apfdc)),
        exact_percent(Some(linear.apfdc_tenfold)),
        points(bent)
    );
    Some((Outcome::of([scaled < 1e-9, bent > 1e-9]), found))
}
