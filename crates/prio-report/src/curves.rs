//! The curves whose areas are APFDc (the 2001 paper's Figures 1 to 3).

use prio_core::{Costs, Evidence, Faults, detection_curve, random_apfdc};
use prio_techniques::technique;

use crate::plot::{Axis, Figure, Mark, Panel, Point, Style, Swatch};
use crate::words::exact_percent;

const COST_AXIS: &str = "Test cost spent (%)";
const SEVERITY_AXIS: &str = "Fault severity detected (%)";

/// How many shuffles the curve for random averages.
const SHUFFLES: u64 = 200;
/// Above this APFDc a curve is all corner, and its start is shown again enlarged.
const STEEP: f64 = 0.9;
const START: f64 = 0.1;

/// One order's curve.
#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    /// The order's name.
    pub name: String,
    /// See [`prio_core::detection_curve`].
    pub corners: Vec<(f64, f64)>,
    /// The area under them.
    pub apfdc: f64,
}

/// An SVG of `curves`. With `random`, it adds the dashed mean curve of that suite's shuffles,
/// labelled with the exact mean APFDc.
pub fn curves_svg(title: &str, curves: &[Curve], random: Option<(&Costs, &Faults)>) -> String {
    let random = random.and_then(|(costs, faults)| mean_of_shuffles(costs, faults));
    let mut styled: Vec<(&Curve, Style)> = random.iter().map(|it| (it, Style::BASELINE)).collect();
    styled
        .extend(curves.iter().zip(Style::of_techniques(curves.iter().map(|it| it.name.as_str()))));
    let panels = if curves.iter().any(|curve| curve.apfdc > STEEP) {
        vec![panel("The whole suite", &styled, 1.0), panel("Its first tenth", &styled, START)]
    } else {
        vec![panel("", &styled, 1.0)]
    };
    Figure {
        title: title.into(),
        source: "The legend gives each order's APFDc, which is the area under its curve.".into(),
        legend: legend(&styled),
        columns: panels.len(),
        height: 300.0,
        panels,
    }
    .svg()
}

pub(crate) fn legend(curves: &[(&Curve, Style)]) -> Vec<(String, Style, Swatch)> {
    let mut legend = Vec::new();
    for (curve, style) in curves {
        let label = format!("{}: {}", curve.name, exact_percent(Some(curve.apfdc)));
        legend.push((label, *style, Swatch::Line));
    }
    legend
}

/// The curves up to the share `end` of the cost.
pub(crate) fn panel(title: &str, curves: &[(&Curve, Style)], end: f64) -> Panel {
    let x = Axis::up_to(COST_AXIS, end * 100.0);
    let y = Axis::up_to(SEVERITY_AXIS, 100.0);
    Panel::new(title, x, y, curves.iter().map(|(curve, style)| line(curve, *style, end)))
}

fn line(curve: &Curve, style: Style, end: f64) -> Mark {
    let before = curve.corners.iter().copied().take_while(|corner| corner.0 <= end);
    let corners = before.chain([(end, height_at(&curve.corners, end))]);
    Mark::Line(corners.map(|(x, y)| (x * 100.0, y * 100.0)).collect(), style)
}

/// The share of the cost after which a curve has reached the share `severity`.
pub(crate) fn cost_to_find(corners: &[Point], severity: f64) -> f64 {
    corners.iter().find(|corner| corner.1 >= severity - 1e-9).map_or(1.0, |corner| corner.0)
}

fn height_at(corners: &[Point], x: f64) -> f64 {
    let after = corners.partition_point(|corner| corner.0 <= x);
    match (corners[..after].last(), corners.get(after)) {
        (Some(a), Some(b)) => a.1 + (b.1 - a.1) * (x - a.0) / (b.0 - a.0),
        (last, _) => last.map_or(0.0, |corner| corner.1),
    }
}

fn mean_of_shuffles(costs: &Costs, faults: &Faults) -> Option<Curve> {
    let evidence = Evidence::new(costs.clone());
    let random = technique("random")?;
    // The points crowd at the start, where the curve bends most.
    let mut corners: Vec<Point> =
        (0..=200).map(|at| ((f64::from(at) / 200.0).powi(2), 0.0)).collect();
    for seed in 0..SHUFFLES {
        let curve = detection_curve(&random.order(&evidence, seed).ok()?, costs, faults)?;
        for (x, y) in &mut corners {
            *y += height_at(&curve, *x) / SHUFFLES as f64;
        }
    }
    Some(Curve { name: "random (mean)".into(), corners, apfdc: random_apfdc(costs, faults)? })
}

#[cfg(test)]
mod tests {
    use prio_core::Matrix;

    use super::*;

    #[test]
    fn the_area_under_randoms_curve_is_near_its_exact_mean() {
        let costs = Costs::new([1.0, 2.0, 10.0, 1.0]).unwrap();
        let detections = Matrix::from_rows(3, [vec![0], vec![], vec![0, 1], vec![2]]).unwrap();
        let curve = mean_of_shuffles(&costs, &Faults::equally_severe(detections)).unwrap();
        let slices = curve.corners.windows(2).map(|it| (it[1].0 - it[0].0) * (it[0].1 + it[1].1));
        assert!((slices.sum::<f64>() / 2.0 - curve.apfdc).abs() < 0.03);
    }

    #[test]
    fn a_hostile_name_stays_text() {
        let name = "<script>&\u{1b}\u{ffff}";
        let curve = Curve { name: name.into(), corners: vec![(0.0, 0.0), (1.0, 1.0)], apfdc: 0.5 };
        let svg = curves_svg(name, &[curve], None);
        assert_eq!(svg.matches("&lt;script&gt;&amp;\u{fffd}\u{fffd}").count(), 3);
        assert!(!svg.contains("<script"));
    }
}
