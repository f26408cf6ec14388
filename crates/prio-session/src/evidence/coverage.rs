//! What tests go through, as the evidence that techniques take: recorded coverage, or else the
//! places that the change reaches.

use std::collections::HashMap;

use prio_core::{Change, CodeMetrics, Coverage, Evidence, Level, Matrix, MatrixBuilder, Weights};
use prio_impact::Selection;
use prio_repo::{CodeChange, Config, FileChange};
use prio_source::Module;
use prio_store::Detail;

use super::covered::Covered;
use super::elements::{branch_coverage, statement_coverage};
use super::regions::Region;

/// `evidence` with the coverage, criticality and code metrics of the code under test.
pub(crate) fn with_coverage(
    evidence: Evidence,
    covered: &Covered,
    change: &[FileChange],
    config: &Config,
    detail: Detail,
) -> Evidence {
    let regions: Vec<&Region> =
        covered.regions.all.iter().filter(|region| !region.is_test_code).collect();
    let criticality = Weights::new(regions.iter().map(|region| config.criticality(&region.path)));
    let mut evidence = evidence.with_criticality(criticality.expect("the weights were checked"));
    evidence = with_level(evidence, Level::Function, function_coverage(covered));
    if detail == Detail::Everything {
        if let Some(coverage) = statement_coverage(covered) {
            evidence = with_level(evidence, Level::Statement, coverage);
        }
        if let Some(coverage) = branch_coverage(covered) {
            evidence = with_level(evidence, Level::Branch, coverage);
        }
    }
    if regions.iter().any(|region| region.function().is_some()) {
        evidence = evidence.with_code_metrics(code_metrics(&regions, change));
    }
    evidence
}

/// `evidence` with the reached places as the functions that tests cover. Those near the change
/// count as changed, or all of them if none is near.
pub(crate) fn with_reached_places(
    evidence: Evidence,
    selection: &Selection,
    config: &Config,
) -> Evidence {
    let places = selection.places();
    let rows = (0..evidence.test_count()).map(|test| selection.places_of(test).iter().copied());
    let matrix = Matrix::from_rows(places.len(), rows).expect("all were counted");
    let mut changed: Vec<usize> = (0..places.len()).collect();
    if places.iter().any(|place| place.is_near) {
        changed.retain(|&place| places[place].is_near);
    }
    let criticality = Weights::new(places.iter().map(|place| config.criticality(&place.path)));
    with_level(evidence, Level::Function, Coverage::new(matrix))
        .with_criticality(criticality.expect("the weights were checked"))
        .with_change(Change::new(changed))
}

fn with_level(evidence: Evidence, level: Level, coverage: Coverage) -> Evidence {
    evidence.with_coverage(level, coverage).expect("each test has a row")
}

fn function_coverage(covered: &Covered) -> Coverage {
    let mut matrix = MatrixBuilder::new();
    for (test, row) in covered.row_of.iter().enumerate() {
        let Some(row) = *row else { continue };
        for region in covered.matrix.row(row) {
            if let Some(function) = covered.function_of[region] {
                matrix.insert(test, function);
            }
        }
    }
    let matrix = matrix.finish(covered.row_of.len(), covered.functions.len());
    Coverage::new(matrix.expect("all were counted"))
}

/// The metrics of each region before and after `change`.
fn code_metrics(regions: &[&Region], change: &[FileChange]) -> CodeMetrics {
    let mut changed: HashMap<&str, &CodeChange> = HashMap::new();
    for file in change {
        if let Some(code) = &file.code {
            changed.insert(&file.path, code);
        }
    }
    let mut before = vec![None; regions.len()];
    let mut after = vec![None; regions.len()];
    for (number, region) in regions.iter().enumerate() {
        let Some(function) = region.function() else { continue };
        if let Some(code) = changed.get(region.path.as_str()) {
            before[number] = metrics_in(&code.old, &function.name);
            after[number] = metrics_in(&code.new, &function.name);
        } else {
            before[number] = Some(function.metrics.clone());
            after[number] = Some(function.metrics.clone());
        }
    }
    CodeMetrics::new(before, after).expect("metrics are counts, as many for each function")
}

fn metrics_in(module: &Module, function: &str) -> Option<Vec<f64>> {
    Some(module.function(function)?.metrics.clone())
}
