//! Statement and branch coverage.

use std::collections::HashMap;

use prio_core::{Coverage, MatrixBuilder};
use prio_formats::Hits;
use prio_source::language_of;

use super::covered::Covered;
use super::regions::{MeasuredFile, Regions};

/// A statement or a branch. Within a parsed function it does not depend on line numbers, so that
/// snapshots agree on it for as long as the function stays the same.
#[derive(PartialEq, Eq, Hash)]
struct Element {
    region: usize,
    revision: u64,
    /// The statement's place in its function, or its line in a file that was not parsed.
    statement: usize,
    exit: Option<Exit>,
}

/// The way that a branch takes out of its statement.
#[derive(PartialEq, Eq, Hash)]
enum Exit {
    /// The arm of this number.
    Arm(i64),
    /// On to the statement at this place.
    To(usize),
    Return,
}

pub(super) fn statement_coverage(covered: &Covered) -> Option<Coverage> {
    coverage_of(covered, statements)
}

pub(super) fn branch_coverage(covered: &Covered) -> Option<Coverage> {
    let mut all_hits = covered.rows.iter().flat_map(|row| row.files.values());
    if all_hits.all(|hits| hits.branches.is_empty()) {
        return None;
    }
    coverage_of(covered, branches)
}

fn coverage_of(
    covered: &Covered,
    elements_of: fn(&Regions, &MeasuredFile, &Hits) -> Vec<Element>,
) -> Option<Coverage> {
    let mut columns = HashMap::new();
    let mut functions = Vec::new();
    let mut matrix = MatrixBuilder::new();
    for (test, row) in covered.row_of.iter().enumerate() {
        let Some(row) = row.map(|row| &covered.rows[row]) else { continue };
        for (path, hits) in row.files {
            let Some(file) = covered.files[row.measured.snapshot].get(path.as_str()) else {
                continue;
            };
            for element in elements_of(&covered.regions, file, hits) {
                let Some(function) = covered.function_of[element.region] else { continue };
                let column = *columns.entry(element).or_insert(functions.len());
                if column == functions.len() {
                    functions.push(Some(function));
                }
                matrix.insert(test, column);
            }
        }
    }
    if functions.is_empty() {
        return None;
    }
    let matrix = matrix.finish(covered.row_of.len(), functions.len()).expect("all were counted");
    Some(Coverage::new(matrix).with_functions(functions).expect("each has a function"))
}

fn statement_at(regions: &Regions, file: &MeasuredFile, line: u32) -> Option<Element> {
    let Some(module) = &file.module else {
        let region = regions.ids.position(&file.path)?;
        return Some(Element { region, revision: 0, statement: line as usize, exit: None });
    };
    let (function, statement) = module.statement_at(line)?;
    let revision = module.functions()[function].revision;
    Some(Element { region: file.regions[function], revision, statement, exit: None })
}

fn statements(regions: &Regions, file: &MeasuredFile, hits: &Hits) -> Vec<Element> {
    hits.lines.iter().filter_map(|&line| statement_at(regions, file, line)).collect()
}

/// The ways out of each decision, and the way into each function, so that covering every branch
/// covers every function.
fn branches(regions: &Regions, file: &MeasuredFile, hits: &Hits) -> Vec<Element> {
    let mut elements = Vec::new();
    for branch in &hits.branches {
        if let Some(statement) = statement_at(regions, file, branch.line)
            && let Some(exit) = exit_of(file, branch.line, branch.arm)
        {
            elements.push(Element { exit: Some(exit), ..statement });
        }
    }
    for statement in statements(regions, file, hits) {
        elements.push(Element { statement: 0, ..statement });
    }
    elements
}

/// `None` for a step from line to line that decides nothing.
fn exit_of(file: &MeasuredFile, line: u32, arm: i64) -> Option<Exit> {
    let has_arcs = language_of(&file.path).is_some_and(|language| language.has_arcs());
    match &file.module {
        Some(module) if has_arcs => {
            Some(module.branch_at(line, arm)?.to.map_or(Exit::Return, Exit::To))
        }
        _ => Some(Exit::Arm(arm)),
    }
}
