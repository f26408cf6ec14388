//! 2001, Figure 8.

use crate::page::Block;
use crate::plot::{Axis, Figure, Mark, Panel, Point, Style, Swatch};
use crate::study::StudyReport;
use crate::words::counted;

pub(crate) fn figure(report: &StudyReport) -> Block {
    let fits = &report.analysis.combined;
    let (xs, ys): (Vec<f64>, Vec<f64>) = fits.iter().flat_map(|fit| &fit.points).copied().unzip();
    let x = Axis::around("APFDc at unit costs and severities (%)", xs.iter().map(|x| x * 100.0));
    let span = (xs.iter().copied().fold(1.0, f64::min), xs.iter().copied().fold(0.0, f64::max));
    let mut marks = Vec::new();
    let mut legend = Vec::new();
    let mut heights = [xs, ys].concat();
    for (fit, style) in fits.iter().zip([Style::nth(0), Style::nth(1).hollow()]) {
        if let Some(line) = fit.line {
            let mut band = trace(span, |x| line.band(x).0);
            band.extend(trace(span, |x| line.band(x).1).iter().rev());
            heights.extend(band.iter().map(|point| point.1.clamp(0.0, 1.0)));
            marks.insert(0, Mark::Band(in_percent(&band), style));
            marks.push(Mark::Line(in_percent(&trace(span, |x| line.at(x))), style));
        }
        marks.push(Mark::Markers(in_percent(&fit.points), style));
        legend.push((
            format!("{} severities", fit.combination.severities),
            style,
            Swatch::MarkedLine,
        ));
    }
    let y = Axis::around("APFDc at mozilla costs (%)", heights.iter().map(|y| y * 100.0));
    let equal = [x.range().0.max(y.range().0), x.range().1.min(y.range().1)];
    marks.insert(0, Mark::Guides(vec![equal.map(|at| (at, at))]));
    let figure = Figure {
        title: "APFDc when costs and severities both vary".into(),
        source: report.source(&format!(
            "{} of {}, with regression lines and 95% confidence bands.",
            counted(fits[0].points.len(), "sampled case"),
            fits[0].technique
        )),
        legend,
        panels: vec![Panel::new("", x, y, marks)],
        columns: 1,
        height: 360.0,
    };
    Block::figure(
        "2001-figure-8",
        &figure,
        "Figure 8 of 2001. On the thin line the two APFDc are equal.",
    )
}

/// Points of the curve `height`, evenly spaced from `start` to `end`.
fn trace((start, end): (f64, f64), height: impl Fn(f64) -> f64) -> Vec<Point> {
    let along = (0..=60).map(|at| start + (end - start) * f64::from(at) / 60.0);
    along.map(|x| (x, height(x))).collect()
}

fn in_percent(points: &[Point]) -> Vec<Point> {
    points.iter().map(|(x, y)| (x * 100.0, y * 100.0)).collect()
}
