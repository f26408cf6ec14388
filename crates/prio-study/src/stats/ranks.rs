//! Tests on ranks, which assume nothing about the shape of the data.

use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

/// Up to this many pairs Wilcoxon's *p* is exact: without ties or zeros, and with them. These are
/// the bounds that SciPy uses.
const EXACT_PAIRS: usize = 50;
const EXACT_TIED_PAIRS: usize = 13;

/// Wilcoxon's signed-rank test, two-sided.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Wilcoxon {
    /// The lesser of the rank sums of the positive and of the negative differences.
    pub statistic: f64,
    /// The chance of so lopsided a result if each difference were as likely to have the other sign.
    pub p: f64,
}

/// Whether `differences` lean to one side of 0. Zeros are left out, and with nothing else *p* is 1.
pub fn wilcoxon(differences: &[f64]) -> Wilcoxon {
    let nonzero: Vec<f64> = differences.iter().copied().filter(|&it| it != 0.0).collect();
    let (ranks, ties) = ranks(&nonzero.iter().map(|it| it.abs()).collect::<Vec<_>>());
    let total: f64 = ranks.iter().sum();
    let positive = ranks.iter().zip(&nonzero).filter(|(_, difference)| **difference > 0.0);
    let positive = positive.fold(0.0, |sum, (rank, _)| sum + rank);
    let statistic = positive.min(total - positive);

    let is_tied = ties > 0.0 || nonzero.len() < differences.len();
    let exact_pairs = if is_tied { EXACT_TIED_PAIRS } else { EXACT_PAIRS };
    let tail = if differences.len() <= exact_pairs || nonzero.is_empty() {
        exact_tail(&ranks, statistic)
    } else {
        let deviation = (ranks.iter().map(|rank| rank * rank).sum::<f64>() / 4.0).sqrt();
        Normal::standard().cdf((statistic - total / 2.0) / deviation)
    };
    Wilcoxon { statistic, p: (2.0 * tail).min(1.0) }
}

/// Tied ranks end in a half, so sums count in halves.
fn halves(rank: f64) -> usize {
    (2.0 * rank) as usize
}

/// The chance that a random subset of `ranks` sums to at most `statistic`.
fn exact_tail(ranks: &[f64], statistic: f64) -> f64 {
    let mut chances = vec![0.0; halves(statistic) + 1];
    chances[0] = 1.0;
    for step in ranks.iter().map(|&rank| halves(rank)) {
        for sum in (0..chances.len()).rev() {
            let with_it = sum.checked_sub(step).map_or(0.0, |rest| chances[rest]);
            chances[sum] = (chances[sum] + with_it) / 2.0;
        }
    }
    chances.iter().sum()
}

/// Friedman's test of several treatments that each met the same units.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Friedman {
    /// χ², corrected for ties.
    pub statistic: f64,
    /// Its degrees of freedom.
    pub freedom: usize,
    /// The chance of so large a statistic if all treatments were alike.
    pub p: f64,
    /// Each treatment's mean rank, where the highest value in a unit has rank 1.
    pub mean_ranks: Vec<f64>,
}

/// Whether some treatments rank higher than others. Each unit has a value for each treatment.
/// `None` with fewer than two of either, with units of unequal length, or if every unit is one tie.
pub fn friedman(units: &[impl AsRef<[f64]>]) -> Option<Friedman> {
    let treatments = units.first()?.as_ref().len();
    if units.len() < 2 || units.iter().any(|unit| unit.as_ref().len() != treatments) {
        return None;
    }
    let count = units.len() as f64;
    let width = treatments as f64;
    let mut sums = vec![0.0; treatments];
    let mut all_ties = 0.0;
    for unit in units {
        let (ranks, ties) = ranks(unit.as_ref());
        sums.iter_mut().zip(ranks).for_each(|(sum, rank)| *sum += width + 1.0 - rank);
        all_ties += ties;
    }
    let untied = count * (width.powi(3) - width) - all_ties;
    if untied <= 0.0 {
        return None;
    }
    let spread: f64 = sums.iter().map(|sum| (sum - count * (width + 1.0) / 2.0).powi(2)).sum();
    let statistic = 12.0 * (width - 1.0) * spread / untied;
    Some(Friedman {
        statistic,
        freedom: treatments - 1,
        p: ChiSquared::new(width - 1.0).ok()?.sf(statistic),
        mean_ranks: sums.iter().map(|sum| sum / count).collect(),
    })
}

/// Holm's correction of `p_values` for their number. Among the corrected ones that fall below α,
/// the chance of any false alarm is at most α.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut rising: Vec<usize> = (0..p_values.len()).collect();
    rising.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut corrected = vec![0.0; p_values.len()];
    let mut floor = 0.0_f64;
    for (smaller, test) in rising.into_iter().enumerate() {
        floor = floor.max(p_values[test] * (p_values.len() - smaller) as f64);
        corrected[test] = floor.min(1.0);
    }
    corrected
}

/// Each value's rank from 1 for the least, with equal values sharing their mean rank. Also the sum
/// of *t*³ − *t* over the groups of *t* equal values.
fn ranks(values: &[f64]) -> (Vec<f64>, f64) {
    let mut rising: Vec<usize> = (0..values.len()).collect();
    rising.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let mut ranks = vec![0.0; values.len()];
    let mut ties = 0.0;
    let mut below = 0.0;
    for equal in rising.chunk_by(|&a, &b| values[a] == values[b]) {
        let size = equal.len() as f64;
        equal.iter().for_each(|&at| ranks[at] = below + (size + 1.0) / 2.0);
        ties += size.powi(3) - size;
        below += size;
    }
    (ranks, ties)
}
