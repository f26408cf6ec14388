//! How two measures of the same techniques differ.

use serde::Serialize;

use crate::Scoreboard;
use crate::scoreboard::{YARDSTICK, rounded};
use crate::stats::mean;

/// What changes from one [`Scoreboard`] to another of the same units. Only techniques that have every
/// score on both count, and `optimal` does not.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reranking {
    /// The second score less the first, as a mean over the techniques and units.
    pub shift: f64,
    /// The same without signs.
    pub distance: f64,
    /// The farthest that one technique moves on one unit.
    pub greatest_distance: f64,
    /// The technique with the best mean on each board. It is the same one if any is best on both.
    pub winners: [String; 2],
    /// How many pairs of techniques there are.
    pub pairs: usize,
    /// In how many the one with the higher mean on the first board has the lower on the second.
    pub swapped: usize,
    /// In how many of those the two are at least [`Self::CLEAR_GAP`] apart on both boards.
    pub clearly_swapped: usize,
    /// Kendall's τ-b of the techniques' means, unless all are equal on a board.
    pub tau: Option<f64>,
}

impl Reranking {
    /// One point of APFDc.
    pub const CLEAR_GAP: f64 = 0.01;

    /// `None` if the boards differ in their units, or share no technique.
    pub fn between(first: &Scoreboard, second: &Scoreboard) -> Option<Self> {
        if first.units() != second.units() {
            return None;
        }
        let mut moves = Vec::new();
        let mut means = Vec::new();
        for name in first.techniques() {
            if name == YARDSTICK || !first.is_complete(name) || !second.is_complete(name) {
                continue;
            }
            let pairs = first.scores(name).iter().zip(second.scores(name));
            moves.extend(pairs.filter_map(|(before, after)| Some((*after)? - (*before)?)));
            means.push((name, [rounded(first.mean(name)?), rounded(second.mean(name)?)]));
        }
        let mut gaps = Vec::new();
        for (at, (_, one)) in means.iter().enumerate() {
            gaps.extend(means[..at].iter().map(|(_, it)| [one[0] - it[0], one[1] - it[1]]));
        }
        let swaps = gaps.iter().filter(|[before, after]| before * after < 0.0);
        let clear_swaps =
            swaps.clone().filter(|it| it[0].abs().min(it[1].abs()) >= Self::CLEAR_GAP);
        Some(Self {
            shift: mean(moves.iter().copied())?,
            distance: mean(moves.iter().map(|it| it.abs()))?,
            greatest_distance: moves.iter().map(|it| it.abs()).reduce(f64::max)?,
            winners: winners(&means)?,
            pairs: gaps.len(),
            swapped: swaps.count(),
            clearly_swapped: clear_swaps.count(),
            tau: kendall(&gaps),
        })
    }

    /// Whether no technique is best on both boards.
    pub fn changes_the_winner(&self) -> bool {
        self.winners[0] != self.winners[1]
    }
}

fn winners(means: &[(&String, [f64; 2])]) -> Option<[String; 2]> {
    let mut best = [Vec::new(), Vec::new()];
    for (board, names) in best.iter_mut().enumerate() {
        let top = means.iter().map(|(_, means)| means[board]).reduce(f64::max)?;
        names.extend(means.iter().filter(|(_, means)| means[board] == top).map(|(name, _)| *name));
    }
    Some(match best[0].iter().find(|name| best[1].contains(name)) {
        Some(&both) => [both.clone(), both.clone()],
        None => best.map(|names| names[0].clone()),
    })
}

/// From the gap within each pair, on both boards.
fn kendall(gaps: &[[f64; 2]]) -> Option<f64> {
    let agreeing = gaps.iter().filter(|[before, after]| before * after > 0.0).count() as f64;
    let swapped = gaps.iter().filter(|[before, after]| before * after < 0.0).count() as f64;
    let untied = [0, 1].map(|board| gaps.iter().filter(|gap| gap[board] != 0.0).count() as f64);
    let scale = (untied[0] * untied[1]).sqrt();
    (scale > 0.0).then(|| (agreeing - swapped) / scale)
}
