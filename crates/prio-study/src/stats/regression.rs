use serde::Serialize;

use super::basics::{mean, squares, standard_errors, vary};

/// A straight line fitted by least squares.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Regression {
    /// The line's height at 0.
    pub intercept: f64,
    /// Its slope.
    pub slope: f64,
    /// The share of the variance in *y* that it accounts for.
    pub r_squared: f64,
    #[serde(skip)]
    center: f64,
    #[serde(skip)]
    margin_at_center: f64,
    #[serde(skip)]
    margin_of_slope: f64,
}

impl Regression {
    /// Fits three or more (*x*, *y*) points that vary in both.
    pub fn fit(points: &[(f64, f64)]) -> Option<Self> {
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
        if !vary(&xs) || !vary(&ys) {
            return None;
        }
        let freedom = points.len().checked_sub(2)?;
        let center = mean(xs.iter().copied())?;
        let height = mean(ys.iter().copied())?;
        let products: f64 = points.iter().map(|(x, y)| (x - center) * (y - height)).sum();
        let slope = products / squares(&xs);
        let residual = (squares(&ys) - slope * products).max(0.0);
        let margin = standard_errors(freedom)? * (residual / freedom as f64).sqrt();
        Some(Self {
            intercept: height - slope * center,
            slope,
            r_squared: 1.0 - residual / squares(&ys),
            center,
            margin_at_center: margin / (points.len() as f64).sqrt(),
            margin_of_slope: margin / squares(&xs).sqrt(),
        })
    }

    /// The line's height at `x`.
    pub fn at(&self, x: f64) -> f64 {
        self.intercept + self.slope * x
    }

    /// The lower and upper edge, at `x`, of the 95% confidence band for the true line.
    pub fn band(&self, x: f64) -> (f64, f64) {
        let margin = self.margin_at_center.hypot(self.margin_of_slope * (x - self.center));
        (self.at(x) - margin, self.at(x) + margin)
    }
}
