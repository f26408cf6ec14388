use serde::Serialize;

use super::ranks::{Wilcoxon, wilcoxon};
use super::summary::Summary;

/// How one thing differs from another that met the same units, such as versions or subjects.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Paired {
    /// How many units there are.
    pub units: usize,
    /// The mean of the differences.
    pub difference: f64,
    /// How far its 95% *t* interval reaches to each side. One unit gives none.
    pub margin: Option<f64>,
    /// In how many units the difference is above 0.
    pub above: usize,
    /// In how many it is below 0.
    pub below: usize,
    /// The test of the differences.
    pub wilcoxon: Wilcoxon,
}

impl Paired {
    /// Describes and tests one difference for each unit, if there is any.
    pub fn of(differences: &[f64]) -> Option<Self> {
        let summary = Summary::of(differences)?;
        Some(Self {
            units: differences.len(),
            difference: summary.mean,
            margin: summary.margin,
            above: differences.iter().filter(|&&it| it > 0.0).count(),
            below: differences.iter().filter(|&&it| it < 0.0).count(),
            wilcoxon: wilcoxon(differences),
        })
    }
}
