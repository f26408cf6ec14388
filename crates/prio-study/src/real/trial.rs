//! One version with its whole suite.

use prio_core::{Costs, Evidence, Faults, Order, apfdc, random_apfdc};
use prio_techniques::{Contender, Goal, MissingEvidence, fault_index};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::criticality::Reported;
use super::measure::{Clock, Measure, Scale, Told};
use crate::seed::Stream;
use crate::stats::mean;

/// How many orders of the suite break each technique's ties.
pub(super) const SHUFFLES: usize = 3;

/// The suite in one order.
struct Shuffle {
    evidence: Evidence,
    faults: Faults,
    /// For a technique that draws.
    seed: u64,
}

pub(super) struct Trial<'a> {
    as_given: Shuffle,
    shuffles: Vec<Shuffle>,
    reported: Option<Reported<'a>>,
    /// Whether the severities are levels, which the exponential scale needs.
    has_levels: bool,
}

impl<'a> Trial<'a> {
    /// The trial of the version numbered `version`.
    pub(super) fn new(
        (mut evidence, faults): (Evidence, Faults),
        reported: Option<Reported<'a>>,
        has_levels: bool,
        (seed, version): (u64, usize),
    ) -> Self {
        // Derived once here, and not again for each order.
        if let Ok(index) = fault_index(&evidence) {
            evidence = evidence.with_fault_index(index);
        }
        let mut shuffles = Vec::new();
        for number in 0..SHUFFLES {
            let mut random = Stream::Shuffle.at(seed, [number, version]);
            let mut places: Vec<usize> = (0..evidence.test_count()).collect();
            places.shuffle(&mut random);
            shuffles.push(Shuffle {
                evidence: evidence.select_tests(&places).expect("they are its own tests"),
                faults: faults.select_tests(&places),
                seed: random.random(),
            });
        }
        Self { as_given: Shuffle { evidence, faults, seed }, shuffles, reported, has_levels }
    }

    /// The contender's score under each of [`Measure::ALL`] that the version allows.
    pub(super) fn scores(
        &self,
        contender: &Contender,
    ) -> Result<Vec<Option<f64>>, MissingEvidence> {
        let has_ties = matches!(contender, Contender::Technique(it) if it.name() != "original");
        let shuffles = if has_ties { &self.shuffles } else { std::slice::from_ref(&self.as_given) };
        let mut by_shuffle = Vec::new();
        for shuffle in shuffles {
            by_shuffle.push(self.scores_on(shuffle, contender)?);
        }
        let measures = 0..Measure::ALL.len();
        Ok(measures.map(|at| mean(by_shuffle.iter().filter_map(|scores| scores[at]))).collect())
    }

    fn scores_on(
        &self,
        shuffle: &Shuffle,
        contender: &Contender,
    ) -> Result<Vec<Option<f64>>, MissingEvidence> {
        let equal_costs = Costs::unit(shuffle.evidence.test_count());
        let mut orders: Vec<(Told, Option<Order>)> = Vec::new();
        let mut scores = vec![None; Measure::ALL.len()];
        for (score, measure) in scores.iter_mut().zip(Measure::ALL) {
            // The best order differs from measure to measure, and only the main one needs it.
            let is_needless = matches!(contender, Contender::Optimal) && *measure != Measure::REAL;
            if is_needless || (measure.scale == Scale::Exponential && !self.has_levels) {
                continue;
            }
            let faults = measure.scale.weigh(&shuffle.faults);
            let at = orders.iter().position(|(told, _)| *told == measure.told);
            if at.is_none() {
                let Some(evidence) = self.tell(measure.told, &shuffle.evidence) else { continue };
                let order = contender.order(&evidence, &faults, Goal::Apfdc, shuffle.seed)?;
                orders.push((measure.told, order));
            }
            let costs = match measure.clock {
                Clock::Equal => &equal_costs,
                Clock::Measured => shuffle.evidence.costs(),
            };
            *score = match &orders[at.unwrap_or(orders.len() - 1)].1 {
                Some(order) => apfdc(order, costs, &faults),
                None => random_apfdc(costs, &faults),
            };
        }
        Ok(scores)
    }

    fn tell(&self, told: Told, evidence: &Evidence) -> Option<Evidence> {
        let evidence = evidence.clone();
        Some(match told {
            Told::MeasuredCosts => evidence,
            Told::EqualCosts => {
                let costs = Costs::unit(evidence.test_count());
                evidence.with_costs(costs).expect("each test has a cost")
            }
            Told::Learnt(scale) => evidence.with_criticality(self.reported.as_ref()?.learnt(scale)),
            Told::Oracle(scale) => evidence.with_criticality(self.reported.as_ref()?.oracle(scale)),
        })
    }
}
