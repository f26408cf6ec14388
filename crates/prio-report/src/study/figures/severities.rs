//! 2001, Figure 6.

use prio_study::SeverityDistribution;

use super::{APFDC, within_group};
use crate::page::Block;
use crate::plot::{Axis, Figure, Mark, Panel, Style, Swatch};
use crate::study::{StudyReport, severities};

const HALF_WIDTH: f64 = 0.095;

pub(crate) fn figure(report: &StudyReport) -> Block {
    let (scales, techniques) =
        (SeverityDistribution::PAPER, report.observations().paper_techniques());
    let (mut marks, mut legend, mut heights) = (Vec::new(), Vec::new(), vec![100.0]);
    for (member, &scale) in scales.iter().enumerate() {
        legend.push((scale.to_string(), Style::shade(member), Swatch::Box));
        for (group, technique) in techniques.iter().enumerate() {
            let Some(it) = report.analysis.summary(severities(scale), technique) else { continue };
            let [min, lower, median, upper, max] =
                [it.min, it.lower_quartile, it.median, it.upper_quartile, it.max]
                    .map(|y| y * 100.0);
            let x = within_group(group, member, scales.len());
            let across = |y, half: f64| [(x - half, y), (x + half, y)];
            let whiskers = vec![[(x, min), (x, max)], across(min, 0.04), across(max, 0.04)];
            heights.push(min);
            marks.extend([
                Mark::Segments(whiskers, Style::IDEAL),
                Mark::Box([(x - HALF_WIDTH, lower), (x + HALF_WIDTH, upper)], Style::shade(member)),
                Mark::Line(across(median, HALF_WIDTH).into(), Style::IDEAL),
            ]);
        }
    }
    let (x, y) = (Axis::names("Technique", techniques), Axis::around(APFDC, heights));
    let figure = Figure {
        title: "APFDc by fault severity distribution and technique".into(),
        source: report
            .source("Unit costs. Boxes show the quartiles, and whiskers the whole range."),
        legend,
        panels: vec![Panel::new("", x, y, marks)],
        columns: 1,
        height: 320.0,
    };
    Block::figure("2001-figure-6", &figure, "Figure 6 of 2001.")
}
