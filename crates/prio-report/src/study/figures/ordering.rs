//! 2002, Figure 3.

use prio_study::Experiment;

use super::skipping::{by_place, suites, zero_line};
use super::{SAVINGS, lettered};
use crate::page::Block;
use crate::plot::{Axis, Figure, Mark, Panel, Point, Style, Swatch};
use crate::study::StudyReport;
use crate::words::number;

pub(crate) fn figure(report: &StudyReport) -> Option<Block> {
    let experiments = &report.experiments.prioritization;
    let first = experiments.first()?;
    let by_price = |experiment: &Experiment| {
        let line = |at: usize| by_place(experiment.by_version(|it| it.assessments[at].savings()));
        (0..experiment.prices.len()).map(line).collect()
    };
    let lines: Vec<Vec<Vec<Point>>> = experiments.iter().map(by_price).collect();
    let y = Axis::around(SAVINGS, lines.iter().flatten().flatten().map(|it| it.1).chain([0.0]));
    let style = |at: usize| Style::nth(first.prices.len() - 1 - at).hollow();

    let panel = |(at, lines): (usize, &Vec<Vec<Point>>)| {
        let x =
            Axis::names(if at + 1 == experiments.len() { "Version" } else { "" }, &first.versions);
        let series = lines.iter().enumerate().flat_map(|(price, line)| {
            [Mark::Line(line.clone(), style(price)), Mark::Markers(line.clone(), style(price))]
        });
        let marks = [zero_line(&x)].into_iter().chain(series);
        Panel::new(&lettered(at, &experiments[at].technique), x, y.clone(), marks)
    };
    let entry = |(at, &price): (usize, &f64)| {
        (format!("{}:1", number(price, 0)), style(at), Swatch::MarkedLine)
    };
    let figure = Figure {
        title: "What prioritization saves, by the ratio of waiting cost to analysis cost".into(),
        source: report.source(&format!(
            "Upper bounds on the savings over a random order, {}.",
            suites(first)
        )),
        legend: first.prices.iter().enumerate().map(entry).collect(),
        panels: lines.iter().enumerate().map(panel).collect(),
        columns: 1,
        height: 150.0,
    };
    Some(Block::figure(
        "2002-figure-3",
        &figure,
        "Figure 3 of 2002. Below 0, a random order is cheaper.",
    ))
}
