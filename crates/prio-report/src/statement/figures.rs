//! The plots of a statement.

use prio_accounts::{FirstFailures, LimitFindings, Statement};

use super::wording::{date, label};
use crate::page::Block;
use crate::plot::{Axis, Figure, Mark, Panel, Point, Style, Swatch};
use crate::words::time_unit;

/// A line has about so many points at most, however long the period.
const MOST_POINTS: usize = 400;

/// `None` for a single job.
pub(super) fn savings(statement: &Statement) -> Option<Block> {
    let timeline = &statement.timeline;
    let [(start, _), .., last @ (end, total)] = timeline.as_slice() else { return None };
    let (period_unit, period_length) = time_unit((end - start) as f64 / 1000.0);
    let (unit, length) = time_unit(total.plain.max(total.taken));
    let mut plain = Vec::new();
    let mut taken = Vec::new();
    let step = timeline.len().div_ceil(MOST_POINTS);
    for (time, savings) in timeline.iter().step_by(step).chain([last]) {
        let since_start = (time - start) as f64 / 1000.0 / period_length;
        plain.push((since_start, savings.plain / length));
        taken.push((since_start, savings.taken / length));
    }

    let x = Axis::around(
        &format!("Time since the first run on {}, in {period_unit}", date(*start)),
        plain.iter().map(|point| point.0),
    );
    let heights = plain.iter().chain(&taken).map(|point| point.1);
    let y = Axis::around(&format!("Time so far, in {unit}"), heights.chain([0.0]));
    let marks = [Mark::Line(plain, Style::BASELINE), Mark::Line(taken, Style::nth(0))];
    let names = ["with prio, measured", "the plain command, estimated"];
    let figure = two_lines("The time of all jobs, added up", names, Panel::new("", x, y, marks));
    Some(Block::figure("", &figure, "The gap between the lines is what prio has saved or cost."))
}

pub(super) fn first_failures(failures: &FirstFailures) -> Block {
    let ran: Vec<f64> = failures.runs.iter().map(|run| run.seconds).collect();
    let own: Vec<f64> = failures.runs.iter().map(|run| run.in_own_order).collect();
    let longest = ran.iter().chain(&own).copied().fold(0.0, f64::max);
    let (unit, length) = time_unit(longest);
    let x = Axis::around(&format!("Time of the tests, in {unit}"), [0.0, longest / length]);
    let end = x.range().1;
    let marks = [
        Mark::Line(share_by_then(own, length, end), Style::BASELINE),
        Mark::Line(share_by_then(ran, length, end), Style::nth(0)),
    ];
    let panel =
        Panel::new("", x, Axis::up_to("Red runs that have shown a failure, %", 100.0), marks);
    let names = ["as the tests ran, measured", "in the runner's own order, estimated"];
    let figure = two_lines("How soon a red run shows its first failure", names, panel);
    Block::figure("", &figure, "The higher a line, the sooner the failures show.")
}

/// The steps by which the share of `times` grows, up to `end`.
fn share_by_then(mut times: Vec<f64>, unit: f64, end: f64) -> Vec<Point> {
    times.sort_by(f64::total_cmp);
    let step = times.len().div_ceil(MOST_POINTS);
    let mut points = vec![(0.0, 0.0)];
    let mut passed = 0;
    for group in times.chunks(step) {
        let time = group[group.len() - 1] / unit;
        points.push((time, 100.0 * passed as f64 / times.len() as f64));
        passed += group.len();
        points.push((time, 100.0 * passed as f64 / times.len() as f64));
    }
    points.push((end, 100.0));
    points
}

fn two_lines(title: &str, [with_prio, without]: [&str; 2], panel: Panel) -> Figure {
    Figure {
        title: title.into(),
        source: String::new(),
        legend: vec![
            (with_prio.into(), Style::nth(0), Swatch::Line),
            (without.into(), Style::BASELINE, Swatch::Line),
        ],
        panels: vec![panel],
        columns: 1,
        height: 210.0,
    }
}

/// `None` if no run under `--shadow` was red.
pub(super) fn miss_rates(limits: &[&LimitFindings]) -> Option<Block> {
    let mut names = Vec::new();
    let mut rates = Vec::new();
    let mut intervals = Vec::new();
    for limit in limits {
        let Some([low, high]) = limit.missed_runs.interval else { continue };
        let row = names.len() as f64;
        names.push(label(limit).replace('`', ""));
        rates.push((100.0 * limit.missed_runs.count as f64 / limit.missed_runs.out_of as f64, row));
        intervals.push([(100.0 * low, row), (100.0 * high, row)]);
    }
    if names.is_empty() {
        return None;
    }
    let marks = [Mark::Segments(intervals, Style::nth(0)), Mark::Markers(rates, Style::nth(0))];
    let x = Axis::up_to("Red runs that would have been green, %", 100.0);
    let figure = Figure {
        title: "How often a red run would be missed".into(),
        source: String::new(),
        legend: Vec::new(),
        panels: vec![Panel::new("", x, Axis::rows(&names), marks)],
        columns: 1,
        height: 30.0 * names.len() as f64,
    };
    Some(Block::figure("", &figure, "Each rate with its 95% interval, which more red runs narrow."))
}
