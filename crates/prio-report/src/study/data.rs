//! The study's files for programs.

use prio_costmodels::Verdict;
use prio_study::{Experiment, Observation, Trial};
use serde_json::{Map, Value, json};

use super::report::StudyReport;
use crate::data::{self, Sheet, optional};

impl StudyReport {
    /// The fields of `summary.json`, after its schema.
    pub fn summary(&self) -> Map<String, Value> {
        let observations = self.observations();
        let experiments = &self.results.experiments;
        let defined = observations.iter().filter(|it| it.apfdc.is_some()).count();
        let origin = &self.provenance;
        let provenance = json!({
            "faults": origin.faults.map(|it| it.name()),
            "paper": origin.paper,
            "regenerated": origin.regenerated,
            "notes": origin.notes,
        });
        data::object([
            ("subject", json!(self.subject)),
            ("simulated", json!(self.is_simulated())),
            ("provenance", provenance),
            ("seed", json!(observations.seed())),
            ("suites", json!(observations.suites().len())),
            ("versions", json!(observations.versions().len())),
            ("techniques", json!(observations.techniques())),
            ("observations", json!(observations.iter().len())),
            ("defined", json!(defined)),
            ("undefined", json!(observations.iter().len() - defined)),
            ("findings", json!(self.findings())),
            ("headline", json!(self.headline())),
            ("notes", json!(self.notes())),
            ("claims", json!(self.claims)),
            ("comparison", json!(self.contest)),
            ("analysis", json!(self.analysis)),
            ("selection", experiments.selection.iter().map(experiment).collect()),
            ("reduction", experiments.reduction.iter().map(experiment).collect()),
            ("prioritization", experiments.prioritization.iter().map(experiment).collect()),
        ])
    }

    /// Every observation, each version's means, and the trials of the 2002 experiments.
    pub fn sheets(&self) -> Vec<Sheet> {
        let header = ["suite", "version", "costs", "severities", "technique", "apfdc"];
        let observations = self.observations().iter().map(observation_row);
        let experiments = &self.results.experiments;
        let mut sheets = vec![
            Sheet::new("observations", &header, observations),
            Sheet::new("versions", &["version", "technique", "apfdc"], self.version_rows()),
        ];
        sheets.extend(trials("selection", "fault_cost", experiments.selection.as_slice()));
        sheets.extend(trials("reduction", "fault_cost", experiments.reduction.as_slice()));
        sheets.extend(trials("prioritization", "waiting_cost", &experiments.prioritization));
        sheets
    }

    /// The rows of `versions.csv`.
    pub(crate) fn version_rows(&self) -> impl Iterator<Item = Vec<String>> {
        let board = &self.contest.board;
        board.units().iter().enumerate().flat_map(move |(at, version)| {
            board.techniques().iter().map(move |name| {
                vec![version.clone(), name.clone(), optional(board.scores(name)[at])]
            })
        })
    }
}

fn observation_row(observation: Observation) -> Vec<String> {
    vec![
        observation.suite.into(),
        observation.version.into(),
        observation.combination.costs.name().into(),
        observation.combination.severities.name().into(),
        observation.technique.into(),
        optional(observation.apfdc),
    ]
}

fn experiment(experiment: &Experiment) -> Value {
    let (verdict, break_even) = match experiment.verdict() {
        Verdict::AlwaysPays => ("always", None),
        Verdict::PaysBelow(price) => ("below", Some(price)),
        Verdict::PaysAbove(price) => ("above", Some(price)),
        Verdict::NeverPays => ("never", None),
    };
    let mut savings = Vec::new();
    for (at, price) in experiment.prices.iter().enumerate() {
        let by_version = experiment.by_version(|trial| trial.assessments[at].savings());
        savings.push(json!({ "price": price, "by_version": by_version }));
    }
    json!({
        "technique": experiment.technique,
        "pays": verdict,
        "break_even": break_even,
        "empty_selections": experiment.empty_selections(),
        "versions": experiment.versions,
        "savings": savings,
        "savings_ignoring_faults":
            experiment.by_version(|trial| trial.assessments[0].savings_ignoring_faults()),
    })
}

/// A row for each trial at each price, if the experiment could run.
fn trials(name: &'static str, price: &'static str, experiments: &[Experiment]) -> Option<Sheet> {
    if experiments.is_empty() {
        return None;
    }
    let header = [
        ["suite", "version", "technique", price, "tests", "kept", "missed_faults"].as_slice(),
        &["savings", "savings_ignoring_faults", "break_even", "mean_test_cost"],
    ]
    .concat();
    let mut rows = Vec::new();
    for experiment in experiments {
        for trial in &experiment.trials {
            rows.extend((0..experiment.prices.len()).map(|at| trial_row(experiment, trial, at)));
        }
    }
    Some(Sheet::new(name, &header, rows.into_iter()))
}

/// `trial` at the price numbered `at`.
fn trial_row(experiment: &Experiment, trial: &Trial, at: usize) -> Vec<String> {
    let assessment = trial.assessments[at];
    vec![
        experiment.suites[trial.suite].clone(),
        experiment.versions[trial.version].clone(),
        experiment.technique.clone(),
        experiment.prices[at].to_string(),
        trial.tests.to_string(),
        trial.kept.to_string(),
        assessment.missed_faults().to_string(),
        assessment.savings().to_string(),
        assessment.savings_ignoring_faults().to_string(),
        optional(assessment.break_even()),
        trial.mean_test_cost.to_string(),
    ]
}
