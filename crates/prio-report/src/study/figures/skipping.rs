//! 2002, Figures 1 and 2.

use prio_study::Experiment;

use super::{SAVINGS, lettered};
use crate::page::Block;
use crate::plot::{Axis, Figure, Mark, Panel, Point, Style, Swatch};
use crate::study::StudyReport;
use crate::words::{counted, number};

pub(crate) fn selection(report: &StudyReport, experiment: &Experiment) -> Block {
    let figure = figure(report, experiment, "selection", "Version");
    Block::figure("2002-figure-1", &figure, "Figure 1 of 2002. Below 0, retest-all is cheaper.")
}

pub(crate) fn reduction(report: &StudyReport, experiment: &Experiment) -> Block {
    let figure = figure(report, experiment, "reduction", "First of three versions");
    Block::figure(
        "2002-figure-2",
        &figure,
        "Figure 2 of 2002. Below 0, keeping every test is cheaper.",
    )
}

fn figure(report: &StudyReport, experiment: &Experiment, kind: &str, versions: &str) -> Figure {
    let old_style = Style::BASELINE.coloured("#000000");
    let new_style = Style::nth(0).hollow();
    let old = by_place(experiment.by_version(|it| it.assessments[0].savings_ignoring_faults()));
    let mut panels = Vec::new();
    for (at, &price) in experiment.prices.iter().enumerate() {
        let new = by_place(experiment.by_version(|trial| trial.assessments[at].savings()));
        let x = Axis::names(versions, &experiment.versions);
        let y = Axis::around(SAVINGS, old.iter().chain(&new).map(|point| point.1).chain([0.0]));
        let marks = [
            zero_line(&x),
            Mark::Segments(
                old.iter().zip(&new).map(|(old, new)| [*old, *new]).collect(),
                new_style,
            ),
            Mark::Markers(old.clone(), old_style),
            Mark::Markers(new, new_style),
        ];
        let title = format!("Fault cost to test cost {}:1", number(price, 0));
        panels.push(Panel::new(&lettered(at, &title), x, y, marks));
    }
    Figure {
        title: format!("What {kind} saves, by two cost models"),
        source: report.source(&format!(
            "{} against retest-all, {}.",
            experiment.technique,
            suites(experiment)
        )),
        legend: vec![
            ("old model: a missed fault is free".into(), old_style, Swatch::Marker),
            ("new model: a missed fault has a cost".into(), new_style, Swatch::Marker),
        ],
        panels,
        columns: 2,
        height: 160.0,
    }
}

pub(super) fn by_place(values: Vec<f64>) -> Vec<Point> {
    (0..).map(f64::from).zip(values).collect()
}

pub(super) fn zero_line(x: &Axis) -> Mark {
    Mark::Guides(vec![[(x.range().0, 0.0), (x.range().1, 0.0)]])
}

pub(super) fn suites(experiment: &Experiment) -> String {
    match experiment.suites.len() {
        1 => "on one suite".into(),
        count => format!("as the mean of {}", counted(count, "suite")),
    }
}
