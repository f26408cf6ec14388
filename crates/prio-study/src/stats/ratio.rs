use serde::Serialize;

use super::basics::mean;
use super::summary::Summary;

/// One mean over another, where both are of the same units.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ratio {
    /// The first mean over the second.
    pub ratio: f64,
    /// The ends of its 95% interval: a *t* interval for the logarithm, by the delta method. One unit
    /// gives none.
    pub interval: Option<[f64; 2]>,
}

impl Ratio {
    /// The ratio for one pair of values on each unit, if both means are above 0.
    pub fn of(pairs: &[(f64, f64)]) -> Option<Self> {
        let above = mean(pairs.iter().map(|pair| pair.0))?;
        let below = mean(pairs.iter().map(|pair| pair.1))?;
        if above <= 0.0 || below <= 0.0 {
            return None;
        }
        // How far each unit moves the logarithm of the ratio.
        let influences: Vec<f64> = pairs.iter().map(|(a, b)| a / above - b / below).collect();
        let ratio = above / below;
        let margin = Summary::of(&influences)?.margin;
        Some(Self { ratio, interval: margin.map(|it| [ratio / it.exp(), ratio * it.exp()]) })
    }
}
