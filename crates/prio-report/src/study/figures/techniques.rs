//! Every technique under the subject's own costs, and beside that under the paper's five.

use prio_study::CostDistribution;

use super::{MEAN_APFDC, interval};
use crate::page::Block;
use crate::plot::{Axis, Figure, Mark, Panel, Point, Style, Swatch};
use crate::study::{StudyReport, costs, greatest, ranked};
use crate::words::{counted, exact_percent};

pub(crate) fn figure(report: &StudyReport) -> Block {
    let techniques = report.observations.techniques();
    let styles = Style::of_techniques(techniques.iter().map(String::as_str));
    let styled: Vec<(&String, Style)> = techniques.iter().zip(styles).collect();
    let measured = report.own_costs().costs == CostDistribution::Measured;
    let figure = Figure {
        title: format!(
            "How soon each technique finds the faults{}",
            if measured { ", with measured test costs" } else { "" }
        ),
        source: report.source(&format!(
            "Means of {} at unit severities, with 95% confidence intervals in (a).",
            counted(report.observations.defined_cases(), "case")
        )),
        legend: styled
            .iter()
            .map(|&(name, style)| (name.clone(), style, Swatch::MarkedLine))
            .collect(),
        panels: vec![waits(report, &styled), by_distribution(report, &styled)],
        columns: 2,
        height: (22.0 * techniques.len() as f64).max(240.0),
    };
    let caption = "In (a) a shorter bar is better: it is 100% less APFDc, the share of the suite's cost \
                   that is spent before the average fault shows.";
    Block::figure("techniques", &figure, caption)
}

fn waits(report: &StudyReport, styled: &[(&String, Style)]) -> Panel {
    let own = report.own_costs();
    let best_first = ranked(styled, |(name, _)| report.mean(own, name));
    let (mut marks, mut ends) = (Vec::new(), Vec::new());
    for (row, ((name, style), mean)) in (0..).map(f64::from).zip(&best_first) {
        let Some(summary) = report.analysis.summary(own, name) else { continue };
        let [long, short] = interval(&summary).map(|apfdc| 100.0 - apfdc);
        ends.push(long);
        marks.extend([
            Mark::Box([(0.0, row - 0.28), (100.0 - mean * 100.0, row + 0.28)], *style),
            Mark::Segments(vec![[(short, row), (long, row)]], Style::IDEAL),
            Mark::Label((long, row), exact_percent(Some(1.0 - mean))),
        ]);
    }
    let names: Vec<&String> = best_first.iter().map(|((name, _), _)| *name).collect();
    // The longest bar leaves room for its label.
    let x = Axis::up_to("Test cost until the average fault (%)", (greatest(ends) * 1.3).max(0.01));
    Panel::new(
        &format!("(a) With {} costs", own.costs),
        x,
        Axis::names("", &names).reversed(),
        marks,
    )
}

fn by_distribution(report: &StudyReport, styled: &[(&String, Style)]) -> Panel {
    let distributions = report.cost_distributions();
    let (mut marks, mut heights) = (Vec::new(), vec![100.0]);
    for &(name, style) in styled {
        let mean = |(at, &it): (usize, &CostDistribution)| {
            Some((at as f64, report.observations.mean(costs(it), name)? * 100.0))
        };
        let means: Vec<Point> = distributions.iter().enumerate().filter_map(mean).collect();
        heights.extend(means.iter().map(|point| point.1));
        marks.extend([Mark::Line(means.clone(), style), Mark::Markers(means, style)]);
    }
    let names: Vec<&str> = distributions.iter().map(|it| it.name()).collect();
    let (x, y) = (Axis::names("Test cost distribution", &names), Axis::around(MEAN_APFDC, heights));
    Panel::new("(b) With each distribution of costs", x, y, marks)
}
