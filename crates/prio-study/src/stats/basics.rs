//! What the statistics share.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The arithmetic mean, if there is any value.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut sum = 0.0;
    let mut count = 0;
    for value in values {
        sum += value;
        count += 1;
    }
    (count > 0).then(|| sum / f64::from(count))
}

/// The *p* below which a difference counts as significant. Intervals have the confidence 1 − α.
pub const ALPHA: f64 = 0.05;

/// How many standard errors a two-sided confidence interval reaches to each side.
pub(super) fn standard_errors(freedom: usize) -> Option<f64> {
    Some(StudentsT::new(0.0, 1.0, freedom as f64).ok()?.inverse_cdf(1.0 - ALPHA / 2.0))
}

/// The sum of squared distances from the mean.
pub(super) fn squares(values: &[f64]) -> f64 {
    let mean = mean(values.iter().copied()).unwrap_or(0.0);
    values.iter().map(|value| (value - mean).powi(2)).sum()
}

/// Whether the values differ by more than rounding.
pub(super) fn vary(values: &[f64]) -> bool {
    values.iter().any(|value| (value - values[0]).abs() > 1e-12 * value.abs())
}
