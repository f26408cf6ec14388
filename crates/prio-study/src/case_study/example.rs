use crate::{CostDistribution, SeverityDistribution};

/// The case in which the choice of a severity distribution moves APFDc most (the paper's Figure 7).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Example {
    /// The suite's name.
    pub suite: String,
    /// The version's name.
    pub version: String,
    /// `fn-fi-addtl`, or else the last of the paper's techniques that the study has.
    pub technique: String,
    /// `measured` if the subject has costs, or else `unit`.
    pub costs: CostDistribution,
    /// What the whole suite costs under that distribution.
    pub suite_cost: f64,
    /// A curve for each severity distribution.
    pub curves: Vec<ExampleCurve>,
}

/// An [`Example`] under one severity distribution.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ExampleCurve {
    /// The distribution.
    pub severities: SeverityDistribution,
    /// See [`prio_core::detection_curve`].
    pub corners: Vec<(f64, f64)>,
    /// The area under them.
    pub apfdc: f64,
    /// The APFDc of the technique when every criticality and severity is ten times as large.
    pub apfdc_tenfold: f64,
}
