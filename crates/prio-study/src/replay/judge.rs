//! A run's failures as faults, in each of the ways that replay counts them.

use prio_core::{Faults, MatrixBuilder, Order, Weights, apfdc, delay, random_apfdc, random_delay};

use super::scores::RunScore;
use super::walk::Trial;

pub(super) struct Judge<'a> {
    pub(super) trial: &'a Trial,
    /// Each failure is as severe as its test, and several as one are as severe as the worst.
    pub(super) each: Faults,
    first: Faults,
    pub(super) as_one: Faults,
    pub(super) new_as_one: Faults,
}

impl<'a> Judge<'a> {
    pub(super) fn new(trial: &'a Trial) -> Self {
        Self {
            trial,
            each: faults(trial, trial.failures.chunks(1).collect()),
            first: faults(trial, trial.first_failures.chunks(1).collect()),
            as_one: faults(trial, vec![&trial.failures]),
            new_as_one: faults(trial, vec![&trial.new_failures]),
        }
    }

    /// `order` is `None` for the mean over all orders.
    pub(super) fn score(&self, order: Option<&Order>) -> RunScore {
        let costs = &self.trial.costs;
        // A run turns red at the same time, however severe its failures are.
        let red = Faults::equally_severe(self.as_one.detections().clone());
        RunScore {
            apfdc: self.apfdc(order, &self.each),
            apfdc_one_fault: self.apfdc(order, &red),
            apfdc_first_failures: self.apfdc(order, &self.first),
            seconds_to_first_failure: match order {
                Some(order) => delay(order, costs, &red),
                None => random_delay(costs, &red),
            },
        }
    }

    fn apfdc(&self, order: Option<&Order>, faults: &Faults) -> Option<f64> {
        match order {
            Some(order) => apfdc(order, &self.trial.costs, faults),
            None => random_apfdc(&self.trial.costs, faults),
        }
    }
}

/// A fault for each group of tests, which those tests detect.
fn faults(trial: &Trial, groups: Vec<&[usize]>) -> Faults {
    let mut detections = MatrixBuilder::new();
    for (fault, tests) in groups.iter().enumerate() {
        tests.iter().for_each(|&test| detections.insert(test, fault));
    }
    let severities = groups.iter().map(|tests| worst_severity(trial, tests));
    let detections = detections.finish(trial.costs.len(), groups.len());
    let faults = detections.and_then(|matrix| Faults::new(matrix, Weights::new(severities)?));
    faults.expect("the failures are among the run's tests, whose severities were checked")
}

fn worst_severity(trial: &Trial, tests: &[usize]) -> f64 {
    tests.iter().map(|&test| trial.evidence.hints(test).severity).fold(0.0, f64::max)
}
