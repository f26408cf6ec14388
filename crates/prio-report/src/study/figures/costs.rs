//! 2001, Figure 4.

use prio_study::stats::Summary;

use super::{MEAN_APFDC, interval, within_group};
use crate::page::Block;
use crate::plot::{Axis, Figure, Mark, Panel, Style, Swatch};
use crate::study::{StudyReport, costs};

pub(crate) fn figure(report: &StudyReport) -> Block {
    let (distributions, techniques) =
        (report.cost_distributions(), report.observations.paper_techniques());
    let groups: Vec<&[String]> = [techniques].into_iter().chain(techniques.chunks(1)).collect();
    let (mut marks, mut legend, mut heights) = (Vec::new(), Vec::new(), Vec::new());
    for (member, &distribution) in distributions.iter().enumerate() {
        let style = Style::nth(member);
        legend.push((distribution.to_string(), style, Swatch::Marker));
        for (group, techniques) in groups.iter().enumerate() {
            let defined = |it: &String| report.observations.defined(costs(distribution), it);
            let values: Vec<f64> = techniques.iter().flat_map(defined).collect();
            let Some(summary) = Summary::of(&values) else { continue };
            let x = within_group(group, member, distributions.len());
            heights.extend(interval(&summary));
            marks.push(Mark::Segments(vec![interval(&summary).map(|y| (x, y))], style));
            marks.push(Mark::Markers(vec![(x, summary.mean * 100.0)], style));
        }
    }
    let names: Vec<&str> =
        ["all"].into_iter().chain(techniques.iter().map(String::as_str)).collect();
    let (x, y) = (Axis::names("Technique", &names), Axis::around(MEAN_APFDC, heights));
    let figure = Figure {
        title: "Mean APFDc by test cost distribution and technique".into(),
        source: report.source("Unit severities. Bars are 95% confidence intervals."),
        legend,
        panels: vec![Panel::new("", x, y, marks)],
        columns: 1,
        height: 260.0,
    };
    Block::figure("2001-figure-4", &figure, "Figure 4 of 2001. The first group pools the others.")
}
