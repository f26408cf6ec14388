//! One suite with one version, and the draws that all techniques and combinations share on it.

use std::collections::HashMap;

use prio_core::{Costs, Evidence, Faults, Level, Order, Weights, apfdc};
use prio_techniques::{Contender, Goal, MissingEvidence, fault_index, optimal};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::withheld::Withheld;
use crate::design::Design;
use crate::distributions::draw_level;
use crate::seed::Stream;
use crate::{Combination, CostDistribution};

/// The tests stand in one shuffled order, which is `random`'s and breaks every other's ties.
pub(super) struct Case {
    evidence: Evidence,
    faults: Faults,
    /// Where each test stood in the suite.
    pub(super) places: Vec<usize>,
    costs: HashMap<CostDistribution, Costs>,
    function_levels: Vec<u8>,
    fault_levels: Vec<u8>,
    /// For a technique that draws.
    pub(super) seed: u64,
}

/// One technique's APFDc on one case under each combination.
pub(super) struct Column {
    pub(super) values: Vec<Option<f64>>,
    /// False for an `optimal` that had to be chosen greedily.
    pub(super) exact: bool,
}

/// A case under one combination.
pub(super) struct Setting {
    pub(super) evidence: Evidence,
    pub(super) faults: Faults,
}

impl Case {
    pub(super) fn draw(design: &Design, at: [usize; 2], seed: u64, withheld: Withheld) -> Self {
        let (step, faults) = design.step(at);
        let mut random = Stream::Case.at(seed, at);
        let mut places: Vec<usize> = (0..step.tests.len()).collect();
        places.shuffle(&mut random);
        let mut evidence = step.evidence.select_tests(&places).expect("they are its own tests");
        if withheld.change {
            evidence = evidence.without_change();
        }
        if withheld.fault_index {
            evidence = evidence.without_fault_index();
        }
        // Derived once here, and not again under each combination.
        if let Ok(index) = fault_index(&evidence) {
            evidence = evidence.with_fault_index(index);
        }

        let distributions = CostDistribution::PAPER.iter().chain(&[CostDistribution::Measured]);
        let costs = distributions.map(|&it| (it, it.draw(evidence.costs(), &mut random))).collect();
        let functions = function_count(&evidence, &step.fault_functions);
        let function_levels: Vec<u8> = (0..functions).map(|_| draw_level(&mut random)).collect();
        let mut fault_levels = Vec::with_capacity(step.fault_functions.len());
        for &function in &step.fault_functions {
            fault_levels.push(match function {
                Some(function) => function_levels[function],
                None => draw_level(&mut random),
            });
        }
        Self {
            fault_levels,
            faults: faults.select_tests(&places),
            seed: random.random(),
            evidence,
            places,
            costs,
            function_levels,
        }
    }

    /// Whether the case has the evidence that `contender` needs.
    pub(super) fn allows(&self, contender: &Contender) -> bool {
        self.order(contender, &self.setting(Combination::UNIT, 1.0)).is_ok()
    }

    /// A column for each contender.
    pub(super) fn observe(
        &self,
        combinations: &[Combination],
        contenders: &[Contender],
    ) -> Vec<Result<Column, MissingEvidence>> {
        let settings: Vec<Setting> = combinations.iter().map(|&it| self.setting(it, 1.0)).collect();
        contenders.iter().map(|contender| self.column(contender, &settings)).collect()
    }

    fn column(
        &self,
        contender: &Contender,
        settings: &[Setting],
    ) -> Result<Column, MissingEvidence> {
        let mut column = Column { values: Vec::new(), exact: true };
        for setting in settings {
            let (order, exact) = self.order(contender, setting)?;
            column.values.push(setting.apfdc(&order));
            column.exact &= exact;
        }
        Ok(column)
    }

    /// The case under `combination`, with every criticality and severity times `scale`.
    pub(super) fn setting(&self, combination: Combination, scale: f64) -> Setting {
        let criticality = scaled(&combination.severities.weigh(&self.function_levels), scale);
        let severities = scaled(&combination.severities.weigh(&self.fault_levels), scale);
        let evidence = self.evidence.clone().with_costs(self.costs[&combination.costs].clone());
        let faults = Faults::new(self.faults.detections().clone(), severities);
        Setting {
            evidence: evidence.expect("each test has a cost").with_criticality(criticality),
            faults: faults.expect("each fault has a level"),
        }
    }

    /// The contender's order, and whether it is exact.
    pub(super) fn order(
        &self,
        contender: &Contender,
        Setting { evidence, faults }: &Setting,
    ) -> Result<(Order, bool), MissingEvidence> {
        let tests = self.places.len();
        let order = match contender {
            Contender::Optimal => {
                let best = optimal(evidence.costs(), faults, Goal::Apfdc);
                return Ok((best.order, best.exact));
            }
            // The shuffle hides the suite's own order from it.
            _ if contender.name() == "original" => {
                Order::by_score(tests, |test| -(self.places[test] as f64))
            }
            _ => contender
                .order(evidence, faults, Goal::Apfdc, self.seed)?
                .unwrap_or_else(|| Order::original(tests)),
        };
        Ok((order, true))
    }
}

impl Setting {
    pub(super) fn apfdc(&self, order: &Order) -> Option<f64> {
        apfdc(order, self.evidence.costs(), &self.faults)
    }
}

fn scaled(weights: &Weights, scale: f64) -> Weights {
    Weights::new(weights.iter().map(|weight| weight * scale)).expect("levels and scales are small")
}

/// One past the last function that an element or a fault lies in.
fn function_count(evidence: &Evidence, fault_functions: &[Option<usize>]) -> usize {
    let coverages = Level::ALL.iter().filter_map(|&level| evidence.coverage(level));
    let of_elements =
        coverages.flat_map(|it| (0..it.matrix().columns()).map(|element| it.function_of(element)));
    of_elements.chain(fault_functions.iter().copied()).flatten().max().map_or(0, |last| last + 1)
}
