//! Adds up how one contender does, run by run.

use prio_core::{Evidence, Faults, MatrixBuilder, Order, apfdc, delay, random_apfdc, random_delay};
use prio_costmodels::{Assessment, prioritization, selection};
use prio_techniques::{Contender, Goal, MissingEvidence, optimal, technique};

use super::walk::Trial;
use super::{BudgetScore, Options, Replay, ReplayScore};

/// A run's failures as faults, in each of the ways that replay counts them.
pub(super) struct Judge<'a> {
    trial: &'a Trial,
    each: Faults,
    first: Faults,
    as_one: Faults,
    new_as_one: Faults,
}

impl<'a> Judge<'a> {
    pub(super) fn new(trial: &'a Trial) -> Self {
        let faults = |tests: &[usize], as_one: bool| {
            let mut detections = MatrixBuilder::new();
            for (fault, &test) in tests.iter().enumerate() {
                detections.insert(test, if as_one { 0 } else { fault });
            }
            let detections =
                detections.finish(trial.costs.len(), if as_one { 1 } else { tests.len() });
            Faults::equally_severe(detections.expect("the failures are among the run's tests"))
        };
        Self {
            trial,
            each: faults(&trial.failures, false),
            first: faults(&trial.first_failures, false),
            as_one: faults(&trial.failures, true),
            new_as_one: faults(&trial.new_failures, true),
        }
    }

    /// `order` is `None` for the mean over all orders.
    fn apfdc(&self, order: Option<&Order>, faults: &Faults) -> Option<f64> {
        let costs = &self.trial.costs;
        order.map_or_else(|| random_apfdc(costs, faults), |order| apfdc(order, costs, faults))
    }

    fn time_to_red(&self, order: Option<&Order>) -> Option<f64> {
        let costs = &self.trial.costs;
        order.map_or_else(
            || random_delay(costs, &self.as_one),
            |order| delay(order, costs, &self.as_one),
        )
    }
}

#[derive(Default)]
struct Mean {
    sum: f64,
    count: usize,
}

impl Mean {
    fn add(&mut self, value: Option<f64>) {
        self.sum += value.unwrap_or(0.0);
        self.count += usize::from(value.is_some());
    }

    fn get(&self) -> Option<f64> {
        share(self.sum, self.count as f64)
    }
}

fn share(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

#[derive(Clone, Default)]
struct BudgetTally {
    new_failures_caught: usize,
    seconds_saved: f64,
    assessment: Assessment,
}

pub(super) struct Tally<'a> {
    contender: Contender<'a>,
    options: &'a Options,
    apfdc: Mean,
    apfdc_one_fault: Mean,
    apfdc_first_failures: Mean,
    time_to_red: Mean,
    ordering: Option<Assessment>,
    budgets: Vec<BudgetTally>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(contender: Contender<'a>, options: &'a Options) -> Self {
        Self {
            contender,
            options,
            apfdc: Mean::default(),
            apfdc_one_fault: Mean::default(),
            apfdc_first_failures: Mean::default(),
            time_to_red: Mean::default(),
            ordering: None,
            budgets: vec![BudgetTally::default(); options.budgets.len()],
        }
    }

    pub(super) fn add(&mut self, judge: &Judge<'_>) -> Result<(), MissingEvidence> {
        let Trial { evidence, costs, new_failures, position, .. } = judge.trial;
        let (prices, seed) =
            (&self.options.prices, self.options.seed.wrapping_add(*position as u64));
        let order = match self.contender {
            // Hindsight includes the run's own durations.
            Contender::Optimal => Some(optimal(costs, &judge.each, Goal::Apfdc).order),
            contender => contender.order(evidence, &judge.each, Goal::Apfdc, seed)?,
        };
        if !judge.trial.failures.is_empty() {
            self.apfdc.add(judge.apfdc(order.as_ref(), &judge.each));
            self.apfdc_one_fault.add(judge.apfdc(order.as_ref(), &judge.as_one));
            self.apfdc_first_failures.add(judge.apfdc(order.as_ref(), &judge.first));
            self.time_to_red.add(judge.time_to_red(order.as_ref()));
        }
        if let Some(order) = &order {
            let assessment = prioritization(costs, &judge.as_one, order, prices);
            self.ordering = Some(self.ordering.unwrap_or_default() + assessment);
        }
        let order = order.map_or_else(|| shuffle(evidence, seed), Ok)?;
        for (tally, budget) in self.budgets.iter_mut().zip(&self.options.budgets) {
            let subset = budget.fit(&order, evidence.costs()).subset();
            tally.new_failures_caught +=
                new_failures.iter().filter(|&&test| subset.contains(test)).count();
            tally.seconds_saved += costs.total_of(subset.left_out());
            tally.assessment =
                tally.assessment + selection(costs, &judge.new_as_one, &subset, prices);
        }
        Ok(())
    }

    pub(super) fn finish(self, replay: &Replay) -> ReplayScore {
        let runs = replay.runs_with_new_failures;
        let budget_score = |(tally, &budget): (BudgetTally, _)| BudgetScore {
            budget,
            runs_caught: share((runs - tally.assessment.missed_faults()) as f64, runs as f64),
            new_failures_caught: share(
                tally.new_failures_caught as f64,
                replay.new_failures as f64,
            ),
            time_saved: share(tally.seconds_saved, replay.seconds),
            assessment: tally.assessment,
        };
        ReplayScore {
            technique: self.contender.name().into(),
            apfdc: self.apfdc.get(),
            apfdc_one_fault: self.apfdc_one_fault.get(),
            apfdc_first_failures: self.apfdc_first_failures.get(),
            seconds_to_first_failure: self.time_to_red.get(),
            ordering: self.ordering,
            budgets: self
                .budgets
                .into_iter()
                .zip(&self.options.budgets)
                .map(budget_score)
                .collect(),
        }
    }
}

fn shuffle(evidence: &Evidence, seed: u64) -> Result<Order, MissingEvidence> {
    technique(Contender::RandomMean.name()).expect("it is built in").order(evidence, seed)
}
