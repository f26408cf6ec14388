//! The statistics behind the studies. All observations must be finite.
//!
//! A function returns `None` where the data is too little, or too uniform, to give its answer.

mod anova;
mod paired;
mod ranks;
mod regression;
mod summary;
mod tukey;

pub use anova::{Effect, TwoWay, one_way_anova, two_way_anova};
pub use paired::Paired;
pub use ranks::{Friedman, Wilcoxon, friedman, holm, wilcoxon};
pub use regression::Regression;
pub use summary::{Summary, mean};
pub use tukey::{Difference, tukey};

/// The *p* below which a difference counts as significant. Intervals have the confidence 1 − α.
pub const ALPHA: f64 = 0.05;

/// How many standard errors a two-sided confidence interval reaches to each side.
fn standard_errors(freedom: usize) -> Option<f64> {
    use statrs::distribution::{ContinuousCDF, StudentsT};
    Some(StudentsT::new(0.0, 1.0, freedom as f64).ok()?.inverse_cdf(1.0 - ALPHA / 2.0))
}

/// The sum of squared distances from the mean.
fn squares(values: &[f64]) -> f64 {
    let mean = mean(values.iter().copied()).unwrap_or(0.0);
    values.iter().map(|value| (value - mean).powi(2)).sum()
}

/// Whether the values differ by more than rounding.
fn vary(values: &[f64]) -> bool {
    values.iter().any(|value| (value - values[0]).abs() > 1e-12 * value.abs())
}
