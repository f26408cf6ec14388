//! Every technique under the study's main combinations, and the featured one's lead over each.

use prio_study::stats::Summary;

use crate::contest::Contest;
use crate::leads;
use crate::page::Block;
use crate::plot::{Axis, Figure, Mark, Panel, Style};
use crate::study::{StudyReport, greatest};
use crate::words::exact_percent;

pub(crate) fn figure(report: &StudyReport) -> Block {
    let contest = &report.contest;
    let names: Vec<&str> = contest.best_first().into_iter().map(|(name, _)| name).collect();
    let featured = contest.ranking.as_ref().map_or("", |ranking| &ranking.technique);
    let costs = if report.results.has_measured_costs() { "measured" } else { "drawn" };
    let leads = format!("(b) The lead of {featured}");
    let figure = Figure {
        title: "How soon each technique finds the faults".into(),
        source: report.source(&format!("Means and 95% intervals over {}.", contest.units())),
        legend: leads::legend(),
        panels: vec![
            waits(&format!("(a) With {costs} costs"), contest, &names, featured),
            contest.panel(&leads, &names, Axis::rows(&vec![""; names.len()])),
        ],
        columns: 2,
        height: (20.0 * names.len() as f64).max(120.0),
    };
    let caption = "In (a) a shorter bar is better: it is 100% less APFDc, the share of the suite's cost \
                   that is spent before the average fault shows. Versions differ much, so compare \
                   techniques in (b), which pairs them by version.";
    Block::figure("techniques", &figure, caption)
}

fn waits(title: &str, contest: &Contest, names: &[&str], featured: &str) -> Panel {
    let mut marks = Vec::new();
    let mut ends = Vec::new();
    for (row, &name) in (0..).map(f64::from).zip(names) {
        let scores: Vec<f64> = contest.board.scores(name).iter().flatten().copied().collect();
        let Some(summary) = Summary::of(&scores) else { continue };
        let wait = 1.0 - summary.mean;
        let margin = summary.margin.unwrap_or(0.0);
        let [short, long] = [wait - margin, wait + margin].map(|end| end.clamp(0.0, 1.0) * 100.0);
        let style = Style::shade(if name == featured { 2 } else { usize::from(name != "optimal") });
        ends.push(long);
        marks.extend([
            Mark::Box([(0.0, row - 0.3), (wait * 100.0, row + 0.3)], style),
            Mark::Segments(vec![[(short, row), (long, row)]], Style::IDEAL),
            Mark::Label((long, row), exact_percent(Some(wait))),
        ]);
    }
    // The longest bar leaves room for its label.
    let x = Axis::up_to("Test cost until the average fault (%)", (greatest(ends) * 1.3).max(0.01));
    Panel::new(title, x, Axis::rows(names), marks)
}
