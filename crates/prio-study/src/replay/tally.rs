//! Adds up how one contender does, run by run.

use prio_core::{Evidence, Order};
use prio_costmodels::{Assessment, prioritization, selection};
use prio_techniques::{Budget, Contender, Goal, MissingEvidence, optimal, technique};

use super::judge::Judge;
use super::options::Options;
use super::scores::{BudgetScore, Replay, ReplayScore, RunScore};
use super::walk::Trial;
use crate::stats::mean;

fn share(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

#[derive(Clone, Default)]
struct BudgetTally {
    new_failures_caught: usize,
    seconds_saved: f64,
    assessment: Assessment,
}

impl BudgetTally {
    fn score(&self, budget: Budget, replay: &Replay) -> BudgetScore {
        let runs = replay.runs_with_new_failures;
        BudgetScore {
            budget,
            runs_caught: share((runs - self.assessment.missed_faults()) as f64, runs as f64),
            new_failures_caught: share(self.new_failures_caught as f64, replay.new_failures as f64),
            time_saved: share(self.seconds_saved, replay.seconds),
            assessment: self.assessment,
        }
    }
}

pub(super) struct Tally<'a> {
    contender: Contender<'a>,
    options: &'a Options,
    runs: Vec<RunScore>,
    ordering: Option<Assessment>,
    budgets: Vec<BudgetTally>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(contender: Contender<'a>, options: &'a Options) -> Self {
        Self {
            contender,
            options,
            runs: Vec::new(),
            ordering: None,
            budgets: vec![BudgetTally::default(); options.budgets.len()],
        }
    }

    pub(super) fn add(&mut self, judge: &Judge<'_>) -> Result<(), MissingEvidence> {
        let Trial { evidence, costs, new_failures, position, .. } = judge.trial;
        let prices = &self.options.prices;
        let seed = self.options.seed.wrapping_add(*position as u64);
        let order = match self.contender {
            // Hindsight includes the run's own durations.
            Contender::Optimal => Some(optimal(costs, &judge.each, Goal::Apfdc).order),
            contender => contender.order(evidence, &judge.each, Goal::Apfdc, seed)?,
        };
        if let Contender::Technique(technique) = self.contender {
            technique.learn(evidence, &judge.trial.results);
        }
        if !judge.trial.failures.is_empty() {
            self.runs.push(judge.score(order.as_ref()));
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
        let budgets = self.budgets.iter().zip(&self.options.budgets);
        ReplayScore {
            technique: self.contender.name().into(),
            apfdc: self.mean_over_runs(|run| run.apfdc),
            apfdc_one_fault: self.mean_over_runs(|run| run.apfdc_one_fault),
            apfdc_first_failures: self.mean_over_runs(|run| run.apfdc_first_failures),
            seconds_to_first_failure: self.mean_over_runs(|run| run.seconds_to_first_failure),
            ordering: self.ordering,
            budgets: budgets.map(|(tally, &budget)| tally.score(budget, replay)).collect(),
            runs: self.runs,
        }
    }

    fn mean_over_runs(&self, measure: fn(&RunScore) -> Option<f64>) -> Option<f64> {
        mean(self.runs.iter().filter_map(measure))
    }
}

fn shuffle(evidence: &Evidence, seed: u64) -> Result<Order, MissingEvidence> {
    technique(Contender::RandomMean.name()).expect("it is built in").order(evidence, seed)
}
