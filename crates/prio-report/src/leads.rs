//! The figure of a comparison across subjects or histories.

use crate::contest::Contest;
use crate::page::Block;
use crate::plot::{Axis, Figure};

pub(crate) fn figure(contest: &Contest) -> Option<Block> {
    let ranking = contest.ranking.as_ref().filter(|ranking| !ranking.leads.is_empty())?;
    let rivals: Vec<&str> = ranking.leads.iter().map(|lead| lead.rival.as_str()).collect();
    let labels = ranking.leads.iter().map(|it| format!("{} ({})", it.rival, it.paired.units));
    let names = Axis::rows(&labels.collect::<Vec<_>>());
    let figure = Figure {
        title: format!("How far {} is ahead of each rival", ranking.technique),
        source: format!(
            "Means and 95% intervals over {}. In brackets, how many of them allow the rival.",
            contest.units()
        ),
        legend: contest.legend(),
        panels: vec![contest.panel("", &rivals, names)],
        columns: 1,
        height: 18.0 * rivals.len().max(4) as f64,
    };
    Some(Block::figure("leads", &figure, "To the left of 0, the rival is ahead."))
}
