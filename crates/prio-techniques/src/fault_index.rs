//! How likely a change made each function faulty (Elbaum et al. 2001, section 3).

use nalgebra::{DMatrix, DVector};
use prio_core::{CodeMetrics, Evidence, MAX_AMOUNT, Weights};

use crate::MissingEvidence;

/// Below this, a difference is the eigenvalue solver's rounding.
const NOISE: f64 = 1e-9;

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
    let mut varying = Vec::new();
    let mut standardized = Vec::new();
    for metric in 0..base.first().map_or(0, |row| row.len()) {
        let values = DVector::from_iterator(base.len(), base.iter().map(|row| row[metric]));
        let deviation = values.variance().sqrt();
        if values.min() < values.max() && deviation > 0.0 {
            varying.push((metric, deviation));
            standardized.push(values.add_scalar(-values.mean()) / deviation);
        }
    }
    if varying.is_empty() {
        return Vec::new();
    }
    let standardized = DMatrix::from_columns(&standardized);
    let components = (standardized.tr_mul(&standardized) / base.len() as f64).symmetric_eigen();
    let largest = components.eigenvalues.imax();
    let mut combined = DVector::zeros(varying.len());
    for (at, &eigenvalue) in components.eigenvalues.iter().enumerate() {
        if eigenvalue > 1.0 + NOISE || at == largest {
            let loadings = components.eigenvectors.column(at);
            let mut deciders = std::iter::once(loadings.sum()).chain(loadings.iter().copied());
            let sign = deciders.find(|value| value.abs() > NOISE).map_or(1.0, f64::signum);
            combined += loadings * (sign * eigenvalue);
        }
    }
    varying
        .iter()
        .zip(&combined)
        .map(|(&(metric, deviation), weight)| (metric, weight / deviation))
        .collect()
}
