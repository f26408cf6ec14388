//! Finds the case for the paper's Figure 7.

use prio_core::detection_curve;
use prio_techniques::Contender;

use super::case::Case;
use super::example::{Example, ExampleCurve};
use super::observations::Observations;
use crate::{Combination, CostDistribution, SeverityDistribution};

/// `draw_case` makes the case of a given number anew.
pub(super) fn choose_example(
    observations: &Observations,
    contenders: &[Contender],
    draw_case: impl Fn(usize) -> Case,
) -> Option<Example> {
    let technique = observations.paper_techniques().last()?;
    let contender = contenders.iter().find(|contender| contender.name() == technique)?;
    let measured = observations.combinations().last()?.costs == CostDistribution::Measured;
    let costs = if measured { CostDistribution::Measured } else { CostDistribution::Unit };
    let combinations: Vec<Combination> =
        SeverityDistribution::PAPER.iter().map(|&scale| Combination::new(costs, scale)).collect();

    let number = widest_case(observations, technique, &combinations)?;
    let case = draw_case(number);
    let mut curves = Vec::new();
    for &combination in &combinations {
        curves.push(curve(&case, contender, combination)?);
    }
    let (suite, version) = observations.names_of(number);
    Some(Example {
        suite: suite.into(),
        version: version.into(),
        technique: technique.clone(),
        costs,
        suite_cost: case.setting(combinations[0], 1.0).evidence.costs().total(),
        curves,
    })
}

/// The case in which the APFDc of `technique` spreads most over `combinations`. The last wins a tie.
fn widest_case(
    observations: &Observations,
    technique: &str,
    combinations: &[Combination],
) -> Option<usize> {
    let mut widest = None;
    let mut widest_spread = 0.0;
    for case in 0..observations.by_case(Combination::UNIT, technique).len() {
        let values =
            combinations.iter().filter_map(|&under| observations.by_case(under, technique)[case]);
        let Some(highest) = values.clone().reduce(f64::max) else { continue };
        let spread = highest - values.fold(highest, f64::min);
        if spread >= widest_spread {
            widest = Some(case);
            widest_spread = spread;
        }
    }
    widest
}

fn curve(case: &Case, contender: &Contender, combination: Combination) -> Option<ExampleCurve> {
    let setting = case.setting(combination, 1.0);
    let tenfold = case.setting(combination, 10.0);
    let (order, _) = case.order(contender, &setting).ok()?;
    Some(ExampleCurve {
        severities: combination.severities,
        corners: detection_curve(&order, setting.evidence.costs(), &setting.faults)?,
        apfdc: setting.apfdc(&order)?,
        apfdc_tenfold: tenfold.apfdc(&case.order(contender, &tenfold).ok()?.0)?,
    })
}
