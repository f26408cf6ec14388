use serde::Serialize;
use statrs::distribution::{Continuous, ContinuousCDF, Normal};

use super::anova::Variance;
use super::basics::{ALPHA, mean};

/// How one group differs from another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The number of the earlier group.
    #[serde(skip)]
    pub first: usize,
    /// The number of the later one.
    #[serde(skip)]
    pub second: usize,
    /// The second's mean less the first's.
    pub difference: f64,
    /// The chance of so large a difference between any two of the groups, if all were alike.
    pub p: f64,
    /// The difference in standard deviations, pooled over all the groups: Cohen's *d*.
    pub cohens_d: f64,
    /// The chance that a value of the second exceeds one of the first, with ties as halves: Vargha
    /// and Delaney's *Â*₁₂.
    pub a12: f64,
}

impl Difference {
    /// Whether *p* is below [`ALPHA`].
    pub fn is_significant(&self) -> bool {
        self.p < ALPHA
    }
}

/// Tukey's test of every pair of groups, with Kramer's rule for unequal sizes, and the effect sizes.
pub fn tukey(groups: &[impl AsRef<[f64]>]) -> Option<Vec<Difference>> {
    let variance = Variance::of(groups)?;
    let mut sorted: Vec<Vec<f64>> = groups.iter().map(|group| group.as_ref().to_vec()).collect();
    sorted.iter_mut().for_each(|group| group.sort_unstable_by(f64::total_cmp));
    let mut differences = Vec::new();
    for (first, a) in sorted.iter().enumerate() {
        for (second, b) in sorted.iter().enumerate().skip(first + 1) {
            let difference = mean(b.iter().copied())? - mean(a.iter().copied())?;
            let cohens_d = difference / variance.mean_square().sqrt();
            let harmonic_size = 2.0 / (1.0 / a.len() as f64 + 1.0 / b.len() as f64);
            let q = cohens_d.abs() * harmonic_size.sqrt();
            let p = studentized_range_tail(q, groups.len(), variance.freedom as f64);
            differences.push(Difference { first, second, difference, p, cohens_d, a12: a12(a, b) });
        }
    }
    Some(differences)
}

fn a12(sorted_first: &[f64], second: &[f64]) -> f64 {
    // A lesser value of the first counts twice, and an equal one once.
    let mut halves = 0;
    for value in second {
        halves += sorted_first.partition_point(|first| first < value);
        halves += sorted_first.partition_point(|first| first <= value);
    }
    halves as f64 / (2 * sorted_first.len() * second.len()) as f64
}

/// The chance that the range of `groups` standard normal values exceeds `q` times an estimate *s*
/// of their deviation that has `freedom` degrees of freedom.
///
/// Both integrands are smooth and die out to each side, and for such the trapezoid rule converges
/// geometrically. The outer one runs over ln *s*.
fn studentized_range_tail(q: f64, groups: usize, freedom: f64) -> f64 {
    let step = (0.5 / freedom.sqrt()).min(0.1);
    let mut tail = 0.0_f64;
    let mut whole = 0.0;
    // From the density's peak upward, and then downward, for as long as it matters.
    for (mut node, direction) in [(0, 1), (-1, -1)] {
        loop {
            let log_s = f64::from(node) * step;
            let density = (freedom * (log_s - (2.0 * log_s).exp_m1() / 2.0)).exp();
            if density.is_nan() || density <= 1e-14 {
                break;
            }
            tail += density * range_tail(q * log_s.exp(), groups);
            whole += density;
            node += direction;
        }
    }
    (tail / whole).clamp(0.0, 1.0)
}

/// The chance that the range of `groups` standard normal values exceeds `width`: the greatest lies
/// at *z*, and not all the others lie within `width` of it.
fn range_tail(width: f64, groups: usize) -> f64 {
    const STEP: f64 = 0.25;
    let normal = Normal::standard();
    let others = groups as i32 - 1;
    let heights = (-26..=34).map(|node| {
        let z = f64::from(node) * STEP;
        let below = normal.cdf(z);
        normal.pdf(z) * (below.powi(others) - (below - normal.cdf(z - width)).powi(others))
    });
    groups as f64 * STEP * heights.sum::<f64>()
}
