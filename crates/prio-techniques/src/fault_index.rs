//! How likely a change made each function faulty (Elbaum et al. 2001, section 3).

use prio_core::{CodeMetrics, Evidence, MAX_AMOUNT, Weights};

use crate::MissingEvidence;

/// Below this, a difference is the eigenvalue solver's rounding.
const NOISE: f64 = 1e-9;
/// Jacobi's method needs about ten.
const MOST_SWEEPS: usize = 50;

/// Each function's fault index: the supplied one, or else how far the change moved the function's
/// score on the principal components of the code metrics.
///
/// A function past the end of the list has 0.
pub fn fault_index(evidence: &Evidence) -> Result<Weights, MissingEvidence> {
    if let Some(supplied) = evidence.supplied_fault_index() {
        return Ok(supplied.clone());
    }
    let mut index = score_changes(evidence.code_metrics().ok_or(MissingEvidence::FaultIndex)?);
    // An edit that moves no metric is still an edit.
    let floor = index.iter().copied().filter(|&value| value > 0.0).reduce(f64::min).unwrap_or(1.0);
    for &function in evidence.change().iter().flat_map(|change| &change.functions) {
        index.resize(index.len().max(function + 1), 0.0);
        index[function] = index[function].max(floor);
    }
    Ok(Weights::new(index.into_iter().map(|value| value.min(MAX_AMOUNT)))
        .expect("they are absolute"))
}

fn score_changes(metrics: &CodeMetrics) -> Vec<f64> {
    let base: Vec<&Vec<f64>> = metrics.base().iter().flatten().collect();
    let coefficients = score_coefficients(&base);
    let mut changes = Vec::with_capacity(metrics.base().len());
    for (before, after) in metrics.base().iter().zip(metrics.current()) {
        changes.push(match after {
            Some(after) => score_change(&coefficients, before.as_deref(), after),
            None => 0.0,
        });
    }
    changes
}

/// How far one function's score moved. A new function starts from metrics of 0.
fn score_change(coefficients: &[(usize, f64)], before: Option<&[f64]>, after: &[f64]) -> f64 {
    let mut net = 0.0_f64;
    let mut gross = 0.0;
    for &(metric, coefficient) in coefficients {
        let term = coefficient * (after[metric] - before.map_or(0.0, |before| before[metric]));
        net += term;
        gross += term.abs();
    }
    // Terms that cancel leave only rounding.
    if net.abs() > NOISE * gross { net.abs() } else { 0.0 }
}

/// The score is linear in the metrics, so this gives what one unit of each adds to it.
fn score_coefficients(base: &[&Vec<f64>]) -> Vec<(usize, f64)> {
    let count = base.len() as f64;
    let mut varying = Vec::new();
    let mut standardized: Vec<Vec<f64>> = Vec::new();
    for metric in 0..base.first().map_or(0, |row| row.len()) {
        let values = base.iter().map(|row| row[metric]);
        let mean = values.clone().sum::<f64>() / count;
        let deviation = (values.clone().map(|it| (it - mean).powi(2)).sum::<f64>() / count).sqrt();
        if values.clone().any(|value| value != base[0][metric]) && deviation > 0.0 {
            varying.push((metric, deviation));
            standardized.push(values.map(|value| (value - mean) / deviation).collect());
        }
    }
    let mut correlations = Vec::new();
    for one in &standardized {
        correlations.push(standardized.iter().map(|other| dot(one, other) / count).collect());
    }
    let mut combined = vec![0.0; varying.len()];
    for (at, Component { eigenvalue, loadings }) in components(correlations).iter().enumerate() {
        if *eigenvalue > 1.0 + NOISE || at == 0 {
            let mut deciders = std::iter::once(loadings.iter().sum()).chain(loadings.clone());
            let sign = deciders.find(|value: &f64| value.abs() > NOISE).map_or(1.0, f64::signum);
            for (weight, loading) in combined.iter_mut().zip(loadings) {
                *weight += loading * sign * eigenvalue;
            }
        }
    }
    let weights = varying.into_iter().zip(combined);
    weights.map(|((metric, deviation), weight)| (metric, weight / deviation)).collect()
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

struct Component {
    eigenvalue: f64,
    loadings: Vec<f64>,
}

/// The eigenvalues and eigenvectors of a correlation matrix, the largest first, by Jacobi's method:
/// each rotation clears one cell, and sweeps of them leave only the diagonal.
fn components(mut matrix: Vec<Vec<f64>>) -> Vec<Component> {
    let size = matrix.len();
    let mut vectors = vec![vec![0.0; size]; size];
    for (at, vector) in vectors.iter_mut().enumerate() {
        vector[at] = 1.0;
    }
    for _ in 0..MOST_SWEEPS {
        let mut is_diagonal = true;
        for q in 1..size {
            for p in 0..q {
                if matrix[p][q].abs() <= f64::EPSILON {
                    continue;
                }
                is_diagonal = false;
                let angle = (2.0 * matrix[p][q] / (matrix[q][q] - matrix[p][p])).atan() / 2.0;
                let (sine, cosine) = angle.sin_cos();
                for row in &mut matrix {
                    (row[p], row[q]) = rotated(row[p], row[q], sine, cosine);
                }
                for rows in [&mut matrix, &mut vectors] {
                    let (above, below) = rows.split_at_mut(q);
                    for (a, b) in above[p].iter_mut().zip(&mut below[0]) {
                        (*a, *b) = rotated(*a, *b, sine, cosine);
                    }
                }
                // All that is left there is rounding.
                matrix[p][q] = 0.0;
                matrix[q][p] = 0.0;
            }
        }
        if is_diagonal {
            break;
        }
    }
    let mut components = Vec::new();
    for (at, loadings) in vectors.into_iter().enumerate() {
        components.push(Component { eigenvalue: matrix[at][at], loadings });
    }
    components.sort_by(|a, b| b.eigenvalue.total_cmp(&a.eigenvalue));
    components
}

fn rotated(a: f64, b: f64, sine: f64, cosine: f64) -> (f64, f64) {
    (cosine * a - sine * b, sine * a + cosine * b)
}
