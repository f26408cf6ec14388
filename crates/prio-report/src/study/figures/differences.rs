//! 2001, Figure 5.

use super::lettered;
use crate::page::Block;
use crate::plot::{Axis, Figure, Mark, Panel, Point, Style};
use crate::study::{StudyReport, costs};

pub(crate) fn figure(report: &StudyReport) -> Block {
    let techniques = report.observations().paper_techniques();
    let distributions = &report.results.cost_distributions()[1..];
    // By distribution, then technique, then case.
    let mut distances: Vec<Vec<Vec<f64>>> = Vec::new();
    for &distribution in distributions {
        let by_technique =
            techniques.iter().map(|name| report.results.distances(costs(distribution), name));
        distances.push(by_technique.collect());
    }
    let heights = distances.iter().flatten().flatten().map(|distance| distance * 100.0);
    let y = Axis::around("Difference (points)", heights.chain([0.0]));
    let styles = Style::of_techniques(techniques.iter().map(String::as_str));

    let mut panels = Vec::new();
    for (at, by_technique) in distances.iter().enumerate() {
        let mut marks = Vec::new();
        for (group, (cases, &style)) in by_technique.iter().zip(&styles).enumerate() {
            let start = group as f64 - 0.5;
            marks.push(Mark::Segments(spikes(start, cases), style));
            marks.push(Mark::Guides(vec![[(start, 0.0), (start, y.range().1)]]));
        }
        let is_last = at + 1 == distributions.len();
        let label =
            if is_last { "Observations, by technique, then suite, then version" } else { "" };
        let title = lettered(at, &format!("{} costs against unit costs", distributions[at]));
        panels.push(Panel::new(&title, Axis::names(label, techniques), y.clone(), marks));
    }
    let figure = Figure {
        title: "How far each observation's APFDc moves when test costs count".into(),
        source: report.source("Absolute differences, in percentage points, at unit severities."),
        legend: Vec::new(),
        panels,
        columns: 1,
        height: 112.0,
    };
    let caption =
        "Figure 5 of 2001. At unit costs APFDc is APFD, so each spike is also how far APFD errs.";
    Block::figure("2001-figure-5", &figure, caption)
}

/// An upright line for each case, side by side in the group that begins at `start`.
fn spikes(start: f64, cases: &[f64]) -> Vec<[Point; 2]> {
    let mut spikes = Vec::new();
    for (case, distance) in cases.iter().enumerate() {
        let x = start + 0.02 + 0.96 * (case as f64 + 0.5) / cases.len() as f64;
        spikes.push([(x, 0.0), (x, distance * 100.0)]);
    }
    spikes
}
