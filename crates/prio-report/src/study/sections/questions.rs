//! The 2001 paper's three practical questions.

use prio_study::stats::{Summary, mean};
use prio_study::{Combination, CostDistribution, Example, SeverityDistribution};

use crate::curves::cost_to_find;
use crate::page::Block;
use crate::study::results::Results;
use crate::study::{StudyReport, costs, figures, ranked};
use crate::words::{duration, exact_percent, listed, percent, points};

/// The paper asks how soon this share of the severity is found.
const MOST: f64 = 0.8;

pub(super) fn answers(report: &StudyReport) -> Vec<Block> {
    let mut blocks = vec![
        Block::Heading("1. What makes a new suite easy to prioritize?".into()),
        Block::paragraph(suite_design(report)),
    ];
    if let Some(example) = report.observations().example() {
        blocks.extend([
            Block::Heading(
                "2. Does a small difference between two severity distributions matter?".into(),
            ),
            Block::paragraph(in_real_time(report, example)),
            figures::example::figure(report, example),
            Block::Heading(
                "3. What should I mind when I choose scales for costs and severities?".into(),
            ),
            Block::paragraph(scales(report, example)),
        ]);
    }
    blocks
}

/// The mean APFDc of the paper's heuristics under `distribution`.
fn level(results: &Results, distribution: CostDistribution) -> f64 {
    let means = results.heuristics().iter().map(|name| results.mean(costs(distribution), name));
    mean(means).unwrap_or(0.0)
}

fn suite_design(report: &StudyReport) -> String {
    let conjecture = "The paper conjectures that many small tests serve better than a few large ones, \
                      since its suites did best when every test was cheap.";
    if report.results.heuristics().is_empty() {
        return format!("{conjecture} This subject lacks the coverage to check that.");
    }
    let results = &report.results;
    let equal = level(results, CostDistribution::Unit);
    let unequal = results.cost_distributions().into_iter().skip(1);
    let unequal = ranked(unequal, |&distribution| level(results, distribution));
    let (best, most) = unequal[0];
    let (worst, least) = unequal[unequal.len() - 1];
    let advice = if equal >= most {
        "So it is here: split the slow tests."
    } else if equal <= least {
        "This data does not bear that out. A technique that knows the costs can put slow tests off, so \
         record what each test costs before you spend effort on splitting them."
    } else {
        "This data bears that out only in part: whether slow tests hurt depends on how costs are spread."
    };
    format!(
        "{conjecture} Here its techniques reach an APFDc of {} with equal costs, and from {} (`{worst}`) \
         to {} (`{best}`) with unequal ones. {advice}",
        exact_percent(Some(equal)),
        exact_percent(Some(least)),
        exact_percent(Some(most)),
    )
}

/// How far each case moves from one scale to another, under the example's technique and costs.
fn moves(
    report: &StudyReport,
    example: &Example,
    scales: [SeverityDistribution; 2],
) -> Option<Summary> {
    let [a, b] = scales.map(|it| (Combination::new(example.costs, it), example.technique.as_str()));
    Summary::of(
        &report.observations().paired(a, b).iter().map(|(a, b)| (a - b).abs()).collect::<Vec<_>>(),
    )
}

fn in_real_time(report: &StudyReport, example: &Example) -> String {
    let (seconds, basis) = report.suite_seconds(example);
    let each = example.curves.iter().map(|it| {
        format!("{} under `{}`", duration(cost_to_find(&it.corners, MOST) * seconds), it.severities)
    });
    let scales = [SeverityDistribution::Unit, SeverityDistribution::MozillaExponential];
    let usual = moves(report, example, scales).map_or(0.0, |it| it.mean);
    format!(
        "Turn it into time. Say that the suite takes {}, {basis}. Then a point of APFDc is {} of \
         waiting for each fault. Under `{}`, unit and exponential severities differ by {} in the \
         average case, or {}. In the case below, where the scales differ most, {}% of the severity is \
         found after {}. If nobody would act in that time, either distribution will do.",
        duration(seconds),
        duration(seconds / 100.0),
        example.technique,
        points(usual),
        duration(usual * seconds),
        MOST * 100.0,
        listed(each)
    )
}

fn scales(report: &StudyReport, example: &Example) -> String {
    let scales = [SeverityDistribution::MozillaLinear, SeverityDistribution::MozillaExponential];
    let (usual, most) = moves(report, example, scales).map_or((0.0, 0.0), |it| (it.mean, it.max));
    let linear = &example.curves[1];
    format!(
        "Mind the ratios between the levels, and not their unit. The case above has an APFDc of {} with \
         severities of 1 to 6, and of {} with 10 to 60. Making the same six levels worth 1 to 32 \
         changes their ratios, and moves a case by {} on average and by up to {}.",
        percent(linear.apfdc),
        percent(linear.apfdc_tenfold),
        points(usual),
        points(most)
    )
}
