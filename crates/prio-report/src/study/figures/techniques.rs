//! Every technique under the study's main combinations, and the featured one's lead over each.

use crate::page::Block;
use crate::plot::{Axis, Figure};
use crate::study::StudyReport;

pub(crate) fn figure(report: &StudyReport) -> Block {
    let contest = &report.contest;
    let names: Vec<&str> = contest.best_first().into_iter().map(|(name, _)| name).collect();
    let featured = contest.featured();
    let costs = if report.results.has_measured_costs() { "measured" } else { "drawn" };
    let leads = format!("(b) The lead of {featured}");
    let figure = Figure {
        title: "How soon each technique finds the faults".into(),
        source: report.source(&format!("Means and 95% intervals over {}.", contest.units())),
        legend: contest.legend(),
        panels: vec![
            contest.waits_panel(&format!("(a) With {costs} costs"), &names),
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
