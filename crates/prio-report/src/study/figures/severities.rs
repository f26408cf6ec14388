//! 2001, Figure 6.

use prio_study::SeverityDistribution;

use super::{APFDC, within_group};
use crate::page::Block;
use crate::plot::{Axis, Figure, Mark, Panel, Point, Style, Swatch};
use crate::study::{StudyReport, severities};

const HALF_WIDTH: f64 = 0.095;

pub(crate) fn figure(report: &StudyReport) -> Block {
    let scales = SeverityDistribution::PAPER;
    let techniques = report.observations().paper_techniques();
    let mut marks = Vec::new();
    let mut legend = Vec::new();
    let mut heights = vec![100.0];
    for (member, &scale) in scales.iter().enumerate() {
        legend.push((scale.to_string(), Style::shade(member), Swatch::Box));
        for (group, technique) in techniques.iter().enumerate() {
            let Some(it) = report.analysis.summary(severities(scale), technique) else { continue };
            let [min, lower, median, upper, max] =
                [it.min, it.lower_quartile, it.median, it.upper_quartile, it.max]
                    .map(|y| y * 100.0);
            let x = within_group(group, member, scales.len());
            let whiskers = vec![[(x, min), (x, max)], across(x, min, 0.04), across(x, max, 0.04)];
            heights.push(min);
            marks.extend([
                Mark::Segments(whiskers, Style::IDEAL),
                Mark::Box([(x - HALF_WIDTH, lower), (x + HALF_WIDTH, upper)], Style::shade(member)),
                Mark::Line(across(x, median, HALF_WIDTH).into(), Style::IDEAL),
            ]);
        }
    }
    let x = Axis::names("Technique", techniques);
    let y = Axis::around(APFDC, heights);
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

/// A level line at `y`, with its middle at `x`.
fn across(x: f64, y: f64, half_width: f64) -> [Point; 2] {
    [(x - half_width, y), (x + half_width, y)]
}
