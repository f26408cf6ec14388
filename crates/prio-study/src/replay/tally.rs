//! Adds up how one contender does, run by run.

use prio_core::{Evidence, Order};
use prio_costmodels::{Assessment, prioritization, selection};
use prio_techniques::{Contender, Goal, MissingEvidence, optimal, technique};

use super::judge::Judge;
use super::walk::Trial;
use super::{BudgetScore, Options, Replay, ReplayScore, RunScore};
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
        let (prices, seed) =
            (&self.options.prices, self.options.seed.wrapping_add(*position as u64));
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
        let over_runs = |measure: fn(&RunScore) -> _| mean(self.runs.iter().filter_map(measure));
        ReplayScore {
            technique: self.contender.name().into(),
            apfdc: over_runs(|run| run.apfdc),
            apfdc_one_fault: over_runs(|run| run.apfdc_one_fault),
            apfdc_first_failures: over_runs(|run| run.apfdc_first_failures),
            seconds_to_first_failure: over_runs(|run| run.seconds_to_first_failure),
            ordering: self.ordering,
            budgets: self
                .budgets
                .into_iter()
                .zip(&self.options.budgets)
                .map(budget_score)
                .collect(),
            runs: self.runs,
        }
    }
}

fn shuffle(evidence: &Evidence, seed: u64) -> Result<Order, MissingEvidence> {
    technique(Contender::RandomMean.name()).expect("it is built in").order(evidence, seed)
}
