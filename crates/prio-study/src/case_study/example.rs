use prio_core::detection_curve;
use prio_techniques::Contender;

use super::Observations;
use super::case::Case;
use crate::{Combination, CostDistribution, SeverityDistribution};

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

impl Example {
    pub(super) fn choose(
        observations: &Observations,
        contenders: &[Contender],
        case: impl Fn(usize) -> Case,
    ) -> Option<Self> {
        let technique = observations.paper_techniques().last()?;
        let contender = contenders.iter().find(|it| it.name() == technique)?;
        let measured = observations.combinations().last()?.costs == CostDistribution::Measured;
        let costs = if measured { CostDistribution::Measured } else { CostDistribution::Unit };
        let combinations =
            SeverityDistribution::PAPER.iter().map(|&it| Combination::new(costs, it));

        let spread = |at: usize| {
            let values =
                || combinations.clone().filter_map(|it| observations.by_case(it, technique)[at]);
            Some((at, values().reduce(f64::max)? - values().reduce(f64::min)?))
        };
        let cases = 0..observations.by_case(Combination::UNIT, technique).len();
        let (at, _) = cases.filter_map(spread).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let case = case(at);

        let curve = |combination: Combination| {
            let (setting, tenfold) =
                (case.setting(combination, 1.0), case.setting(combination, 10.0));
            let (order, _) = case.order(contender, &setting).ok()?;
            Some(ExampleCurve {
                severities: combination.severities,
                corners: detection_curve(&order, setting.evidence.costs(), &setting.faults)?,
                apfdc: setting.apfdc(&order)?,
                apfdc_tenfold: tenfold.apfdc(&case.order(contender, &tenfold).ok()?.0)?,
            })
        };
        let (suite, version) = observations.names_of(at);
        Some(Self {
            suite: suite.into(),
            version: version.into(),
            technique: technique.clone(),
            costs,
            suite_cost: case.setting(combinations.clone().next()?, 1.0).evidence.costs().total(),
            curves: combinations.map(curve).collect::<Option<_>>()?,
        })
    }
}
