//! 2001, Figure 7.

use prio_study::{Example, ExampleCurve};

use crate::curves::{self, Curve};
use crate::page::Block;
use crate::plot::{Axis, Figure, Style};
use crate::study::{StudyReport, greatest};
use crate::words::{duration, time_unit};

pub(crate) fn figure(report: &StudyReport, example: &Example) -> Block {
    let curves: Vec<Curve> = example.curves.iter().map(curve).collect();
    let styled: Vec<(&Curve, Style)> = curves.iter().zip((0..).map(Style::nth)).collect();
    // Past the last fault every curve is flat.
    let last_fault = greatest(curves.iter().map(|it| curves::cost_to_find(&it.corners, 1.0)));
    let end = Axis::around("", [0.0, (last_fault * 1.05).min(1.0)]).range().1;

    let (seconds, _) = report.suite_seconds(example);
    let (unit, length) = time_unit(seconds * end);
    let label = format!("Time ({unit}), if the whole suite takes {}", duration(seconds));
    let time = Axis::up_to(&label, seconds * end / length);
    let Example { technique, suite, version, costs, .. } = example;
    let figure = Figure {
        title: "One case under the three fault severity distributions".into(),
        source: report
            .source(&format!("{technique} at {costs} costs; suite {suite}, version {version}.")),
        legend: curves::legend(&styled),
        panels: vec![curves::panel("", &styled, end).with_second_x(time)],
        columns: 1,
        height: 260.0,
    };
    let caption =
        "Figure 7 of 2001, for the case in which the three differ most. The legend gives APFDc.";
    Block::figure("2001-figure-7", &figure, caption)
}

fn curve(example: &ExampleCurve) -> Curve {
    Curve {
        name: example.severities.to_string(),
        corners: example.corners.clone(),
        apfdc: example.apfdc,
    }
}
