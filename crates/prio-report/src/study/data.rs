//! The study's files for programs.

use prio_costmodels::Verdict;
use prio_study::{Experiment, Scoreboard, Trial};
use serde_json::{Map, Value, json};

use super::StudyReport;
use crate::data::{self, Sheet, optional};

pub(super) fn summary(report: &StudyReport) -> Map<String, Value> {
    let (observations, experiments) = (report.observations(), &report.results.experiments);
    let defined = observations.iter().filter(|it| it.apfdc.is_some()).count();
    let origin = &report.provenance;
    let provenance = json!({
        "faults": origin.faults.map(|it| it.name()),
        "paper": origin.paper,
        "regenerated": origin.regenerated,
        "notes": origin.notes,
    });
    data::object([
        ("subject", json!(report.subject)),
        ("simulated", json!(report.is_simulated())),
        ("provenance", provenance),
        ("seed", json!(observations.seed())),
        ("suites", json!(observations.suites().len())),
        ("versions", json!(observations.versions().len())),
        ("techniques", json!(observations.techniques())),
        ("observations", json!(observations.iter().len())),
        ("defined", json!(defined)),
        ("undefined", json!(observations.iter().len() - defined)),
        ("findings", json!(report.findings())),
        ("notes", json!(report.notes())),
        ("claims", json!(report.claims)),
        ("comparison", json!(report.contest)),
        ("analysis", json!(report.analysis)),
        ("selection", experiments.selection.iter().map(experiment).collect()),
        ("reduction", experiments.reduction.iter().map(experiment).collect()),
        ("prioritization", experiments.prioritization.iter().map(experiment).collect()),
    ])
}

fn experiment(experiment: &Experiment) -> Value {
    let (verdict, break_even) = match experiment.verdict() {
        Verdict::AlwaysPays => ("always", None),
        Verdict::PaysBelow(price) => ("below", Some(price)),
        Verdict::PaysAbove(price) => ("above", Some(price)),
        Verdict::NeverPays => ("never", None),
    };
    let savings = |(at, price): (usize, &f64)| {
        let by_version = experiment.by_version(|trial| trial.assessments[at].savings());
        json!({ "price": price, "by_version": by_version })
    };
    json!({
        "technique": experiment.technique,
        "pays": verdict,
        "break_even": break_even,
        "empty_selections": experiment.empty_selections(),
        "versions": experiment.versions,
        "savings": experiment.prices.iter().enumerate().map(savings).collect::<Value>(),
        "savings_ignoring_faults":
            experiment.by_version(|trial| trial.assessments[0].savings_ignoring_faults()),
    })
}

pub(super) fn sheets(report: &StudyReport) -> Vec<Sheet> {
    let header = ["suite", "version", "costs", "severities", "technique", "apfdc"];
    let observations = report.observations().iter().map(|it| {
        let (costs, severities) = (it.combination.costs.name(), it.combination.severities.name());
        let names = [it.suite, it.version, costs, severities, it.technique];
        names.into_iter().map(String::from).chain([optional(it.apfdc)]).collect()
    });
    let experiments = &report.results.experiments;
    let mut sheets = vec![
        Sheet::new("observations", &header, observations),
        Sheet::new("versions", &["version", "technique", "apfdc"], report.version_rows()),
    ];
    sheets.extend(trials("selection", "fault_cost", experiments.selection.as_slice()));
    sheets.extend(trials("reduction", "fault_cost", experiments.reduction.as_slice()));
    sheets.extend(trials("prioritization", "waiting_cost", &experiments.prioritization));
    sheets
}

pub(super) fn version_rows(board: &Scoreboard) -> impl Iterator<Item = Vec<String>> {
    board.units().iter().enumerate().flat_map(move |(at, version)| {
        let score = move |name: &String| optional(board.scores(name)[at]);
        board.techniques().iter().map(move |name| vec![version.clone(), name.clone(), score(name)])
    })
}

/// A row for each trial at each price, if the experiment could run.
fn trials(name: &'static str, price: &'static str, experiments: &[Experiment]) -> Option<Sheet> {
    let header = [
        ["suite", "version", "technique", price, "tests", "kept", "missed_faults"].as_slice(),
        &["savings", "savings_ignoring_faults", "break_even", "mean_test_cost"],
    ]
    .concat();
    let row = |experiment: &Experiment, trial: &Trial, at: usize| {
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
    };
    let trials = experiments.iter().flat_map(|it| it.trials.iter().map(move |trial| (it, trial)));
    let rows =
        trials.flat_map(|(it, trial)| (0..it.prices.len()).map(move |at| row(it, trial, at)));
    (!experiments.is_empty()).then(|| Sheet::new(name, &header, rows))
}
