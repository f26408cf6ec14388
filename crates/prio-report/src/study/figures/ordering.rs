//! 2002, Figure 3. The savings grow a thousandfold with the ratio, so each has its own panel.

use prio_study::Experiment;

use super::skipping::{by_place, suites, zero_line};
use super::{SAVINGS, lettered};
use crate::page::Block;
use crate::plot::{Axis, Figure, Mark, Panel, Point, Style, Swatch};
use crate::study::StudyReport;
use crate::words::number;

pub(crate) fn figure(report: &StudyReport) -> Option<Block> {
    let experiments = &report.results.experiments.prioritization;
    let first = experiments.first()?;
    let styles = Style::of_techniques(experiments.iter().map(|it| it.technique.as_str()));
    let panel = |(at, &price): (usize, &f64)| {
        let line =
            |it: &Experiment| by_place(it.by_version(|trial| trial.assessments[at].savings()));
        let lines: Vec<Vec<Point>> = experiments.iter().map(line).collect();
        let x = Axis::names("Version", &first.versions);
        let y = Axis::around(SAVINGS, lines.iter().flatten().map(|point| point.1).chain([0.0]));
        let series = lines.into_iter().zip(&styles).flat_map(|(line, &style)| {
            [Mark::Line(line.clone(), style), Mark::Markers(line, style)]
        });
        let marks = [zero_line(&x)].into_iter().chain(series);
        let title = format!("Waiting to analysis cost {}:1", number(price, 0));
        Panel::new(&lettered(at, &title), x, y, marks)
    };
    let entry = |(it, &style): (&Experiment, _)| (it.technique.clone(), style, Swatch::MarkedLine);
    let figure = Figure {
        title: "What prioritization saves, by the ratio of waiting cost to analysis cost".into(),
        source: report.source(&format!(
            "Upper bounds on the savings over a random order, {}.",
            suites(first)
        )),
        legend: experiments.iter().zip(&styles).map(entry).collect(),
        panels: first.prices.iter().enumerate().map(panel).collect(),
        columns: 2,
        height: 160.0,
    };
    let caption = "Figure 3 of 2002, with a panel and a scale for each ratio. Below 0, a random order \
                   is cheaper.";
    Some(Block::figure("2002-figure-3", &figure, caption))
}
