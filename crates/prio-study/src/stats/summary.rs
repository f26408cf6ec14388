use serde::Serialize;

use super::basics::{mean, squares, standard_errors};

/// Where a sample lies and how far it spreads. Quartiles are interpolated linearly.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The arithmetic mean.
    pub mean: f64,
    /// The sample standard deviation. One value has none.
    pub deviation: Option<f64>,
    /// How far the mean's 95% confidence interval reaches to each side.
    pub margin: Option<f64>,
    /// The least value.
    pub min: f64,
    /// The first quartile.
    pub lower_quartile: f64,
    /// The second.
    pub median: f64,
    /// The third.
    pub upper_quartile: f64,
    /// The greatest value.
    pub max: f64,
}

impl Summary {
    /// Describes `values`, if there are any.
    pub fn of(values: &[f64]) -> Option<Self> {
        let mean = mean(values.iter().copied())?;
        let mut sorted = values.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let freedom = values.len() - 1;
        let deviation = (freedom > 0).then(|| (squares(values) / freedom as f64).sqrt());
        let error = deviation.map(|deviation| deviation / (values.len() as f64).sqrt());
        Some(Self {
            mean,
            deviation,
            margin: error.zip(standard_errors(freedom)).map(|(error, count)| error * count),
            min: sorted[0],
            lower_quartile: quantile(&sorted, 0.25),
            median: quantile(&sorted, 0.5),
            upper_quartile: quantile(&sorted, 0.75),
            max: sorted[freedom],
        })
    }
}

fn quantile(sorted: &[f64], share: f64) -> f64 {
    let at = share * (sorted.len() - 1) as f64;
    let below = sorted[at.floor() as usize];
    let above = sorted[at.ceil() as usize];
    below + (above - below) * at.fract()
}
