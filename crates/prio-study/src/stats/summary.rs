use serde::Serialize;

use super::{squares, standard_errors};

/// The arithmetic mean, if there is any value.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, count), it| (sum + it, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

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
        let quantile = |share: f64| {
            let at = share * freedom as f64;
            let (below, above) = (sorted[at.floor() as usize], sorted[at.ceil() as usize]);
            below + (above - below) * at.fract()
        };
        let deviation = (freedom > 0).then(|| (squares(values) / freedom as f64).sqrt());
        let error = deviation.map(|deviation| deviation / (values.len() as f64).sqrt());
        Some(Self {
            mean,
            deviation,
            margin: error.zip(standard_errors(freedom)).map(|(error, count)| error * count),
            min: sorted[0],
            lower_quartile: quantile(0.25),
            median: quantile(0.5),
            upper_quartile: quantile(0.75),
            max: sorted[freedom],
        })
    }
}
