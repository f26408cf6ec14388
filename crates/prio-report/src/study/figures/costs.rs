//! 2001, Figure 4.

use prio_study::Combination;

use super::{MEAN_APFDC, within_group};
use crate::page::Block;
use crate::plot::{Axis, Figure, Mark, Panel, Style, Swatch};
use crate::study::{StudyReport, costs};

pub(crate) fn figure(report: &StudyReport) -> Block {
    let results = &report.results;
    let techniques = results.observations.paper_techniques();
    let distributions: Vec<(&str, Combination)> =
        results.cost_distributions().into_iter().map(|it| (it.name(), costs(it))).collect();
    let groups = [techniques].into_iter().chain(techniques.chunks(1));
    let mut marks = Vec::new();
    let mut heights = Vec::new();
    for (group, techniques) in groups.enumerate() {
        let board = results.by_combination(&distributions, techniques);
        for (member, &(name, _)) in distributions.iter().enumerate() {
            let Some(mean) = board.mean(name) else { continue };
            let margin = board.paired(name, "unit").and_then(|it| it.margin).unwrap_or(0.0);
            let ends = [mean - margin, mean + margin].map(|end| end.clamp(0.0, 1.0) * 100.0);
            let x = within_group(group, member, distributions.len());
            let style = Style::nth(member);
            heights.extend(ends);
            marks.push(Mark::Segments(vec![ends.map(|y| (x, y))], style));
            marks.push(Mark::Markers(vec![(x, mean * 100.0)], style));
        }
    }
    let names: Vec<&str> =
        ["all"].into_iter().chain(techniques.iter().map(String::as_str)).collect();
    let x = Axis::names("Technique", &names);
    let y = Axis::around(MEAN_APFDC, heights);
    let mut legend = Vec::new();
    for (member, &(name, _)) in distributions.iter().enumerate() {
        legend.push((name.into(), Style::nth(member), Swatch::Marker));
    }
    let figure = Figure {
        title: "Mean APFDc by test cost distribution and technique".into(),
        source: report
            .source("Bars are 95% intervals of the difference from unit costs, by version."),
        legend,
        panels: vec![Panel::new("", x, y, marks)],
        columns: 1,
        height: 260.0,
    };
    let caption = "Figure 4 of 2001, at unit severities. The first group pools the others.";
    Block::figure("2001-figure-4", &figure, caption)
}
