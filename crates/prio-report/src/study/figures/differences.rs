//! 2001, Figure 5.

use super::lettered;
use crate::page::Block;
use crate::plot::{Axis, Figure, Mark, Panel, Style};
use crate::study::{StudyReport, costs};

pub(crate) fn figure(report: &StudyReport) -> Block {
    let techniques = report.observations().paper_techniques();
    let distributions = &report.results.cost_distributions()[1..];
    let by_technique = |&distribution: &_| {
        techniques
            .iter()
            .map(|technique| report.results.distances(costs(distribution), technique))
            .collect()
    };
    let distances: Vec<Vec<Vec<f64>>> = distributions.iter().map(by_technique).collect();
    let heights = distances.iter().flatten().flatten().map(|distance| distance * 100.0);
    let y = Axis::around("Difference (points)", heights.chain([0.0]));
    let styles = Style::of_techniques(techniques.iter().map(String::as_str));

    let panel = |(at, distances): (usize, &Vec<Vec<f64>>)| {
        let marks =
            distances.iter().zip(&styles).enumerate().flat_map(|(group, (cases, &style))| {
                let start = group as f64 - 0.5;
                let spike = |(case, distance): (usize, &f64)| {
                    let x = start + 0.02 + 0.96 * (case as f64 + 0.5) / cases.len() as f64;
                    [(x, 0.0), (x, distance * 100.0)]
                };
                let spikes = Mark::Segments(cases.iter().enumerate().map(spike).collect(), style);
                [spikes, Mark::Guides(vec![[(start, 0.0), (start, y.range().1)]])]
            });
        let is_last = at + 1 == distributions.len();
        let label =
            if is_last { "Observations, by technique, then suite, then version" } else { "" };
        let title = lettered(at, &format!("{} costs against unit costs", distributions[at]));
        Panel::new(&title, Axis::names(label, techniques), y.clone(), marks)
    };
    let figure = Figure {
        title: "How far each observation's APFDc moves when test costs count".into(),
        source: report.source("Absolute differences, in percentage points, at unit severities."),
        legend: Vec::new(),
        panels: distances.iter().enumerate().map(panel).collect(),
        columns: 1,
        height: 112.0,
    };
    let caption =
        "Figure 5 of 2001. At unit costs APFDc is APFD, so each spike is also how far APFD errs.";
    Block::figure("2001-figure-5", &figure, caption)
}
