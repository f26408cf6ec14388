//! 2002, Figure 3. The savings grow a thousandfold with the ratio, so each has its own panel.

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
    let mut panels = Vec::new();
    for (at, &price) in first.prices.iter().enumerate() {
        let mut lines: Vec<Vec<Point>> = Vec::new();
        for experiment in experiments {
            lines.push(by_place(experiment.by_version(|trial| trial.assessments[at].savings())));
        }
        let x = Axis::names("Version", &first.versions);
        let y = Axis::around(SAVINGS, lines.iter().flatten().map(|point| point.1).chain([0.0]));
        let mut marks = vec![zero_line(&x)];
        for (line, &style) in lines.into_iter().zip(&styles) {
            marks.push(Mark::Line(line.clone(), style));
            marks.push(Mark::Markers(line, style));
        }
        let title = format!("Waiting to analysis cost {}:1", number(price, 0));
        panels.push(Panel::new(&lettered(at, &title), x, y, marks));
    }
    let mut legend = Vec::new();
    for (experiment, style) in experiments.iter().zip(styles) {
        legend.push((experiment.technique.clone(), style, Swatch::MarkedLine));
    }
    let figure = Figure {
        title: "What prioritization saves, by the ratio of waiting cost to analysis cost".into(),
        source: report.source(&format!(
            "Upper bounds on the savings over a random order, {}.",
            suites(first)
        )),
        legend,
        panels,
        columns: 2,
        height: 160.0,
    };
    let caption = "Figure 3 of 2002, with a panel and a scale for each ratio. Below 0, a random order \
                   is cheaper.";
    Some(Block::figure("2002-figure-3", &figure, caption))
}
