//! Coverage, criticality and code metrics of the code under test, as evidence.

use std::collections::HashMap;

use prio_core::{CodeMetrics, Coverage, Evidence, Ids, Level, Matrix, MatrixBuilder, Weights};
use prio_formats::Hits;
use prio_source::Module;
use prio_source::language_of;
use prio_store::Detail;

use super::change::FileChange;
use super::covered::{Covered, Measured, Region};
use crate::Config;

/// Each region's number in the evidence, and the ids by those numbers. The tests' own code has none:
/// each test alone covers its body, so that no suite could be reduced.
pub(super) fn shown_functions(covered: &Covered<'_>) -> (Vec<Option<usize>>, Ids) {
    let mut ids = Ids::new();
    let show = |(region, id): (&Region, &str)| (!region.is_test_code).then(|| ids.intern(id));
    (covered.regions.iter().zip(covered.ids.iter()).map(show).collect(), ids)
}

pub(super) fn add(
    evidence: Evidence,
    covered: &Covered<'_>,
    shown: &[Option<usize>],
    change: &[FileChange],
    config: &Config,
    detail: Detail,
) -> Evidence {
    let regions: Vec<&Region> =
        covered.regions.iter().filter(|region| !region.is_test_code).collect();
    let row = |row: &Option<usize>| {
        row.map(|row| covered.matrix.row(row))
            .into_iter()
            .flatten()
            .filter_map(|region| shown[region])
    };
    let functions = Matrix::from_rows(regions.len(), covered.row_of.iter().map(row));
    let mut levels = vec![(Level::Function, Coverage::new(functions.expect("all were counted")))];
    if detail == Detail::Everything {
        levels.extend(elements(covered, shown, statements).map(|it| (Level::Statement, it)));
        let has_branches =
            covered.rows.iter().flat_map(|it| it.files.values()).any(|it| !it.branches.is_empty());
        levels.extend(
            has_branches
                .then(|| elements(covered, shown, branches))
                .flatten()
                .map(|it| (Level::Branch, it)),
        );
    }
    let criticality = Weights::new(regions.iter().map(|region| config.criticality(&region.path)));
    let mut evidence = evidence.with_criticality(criticality.expect("the weights were checked"));
    for (level, coverage) in levels {
        evidence = evidence.with_coverage(level, coverage).expect("each test has a row");
    }
    if regions.iter().any(|region| region.function().is_some()) {
        evidence = evidence.with_code_metrics(code_metrics(&regions, change));
    }
    evidence
}

fn code_metrics(regions: &[&Region], change: &[FileChange]) -> CodeMetrics {
    let changed: HashMap<&str, _> =
        change.iter().filter_map(|file| Some((file.path.as_str(), file.code.as_ref()?))).collect();
    let before_and_after = |region: &&Region| {
        let Some(function) = region.function() else { return (None, None) };
        let within = |outline: &Module| Some(outline.function(&function.name)?.metrics.to_vec());
        match changed.get(region.path.as_str()) {
            Some(code) => (within(&code.old), within(&code.new)),
            None => (Some(function.metrics.to_vec()), Some(function.metrics.to_vec())),
        }
    };
    let (base, current) = regions.iter().map(before_and_after).unzip();
    CodeMetrics::new(base, current).expect("metrics are counts, as many for each function")
}

/// A statement or a branch. Within a parsed function it does not depend on line numbers, so that
/// snapshots agree on it for as long as the function stays the same.
#[derive(PartialEq, Eq, Hash)]
struct Element {
    region: usize,
    revision: u64,
    from: usize,
    to: Option<i64>,
}

type Finder = fn(&Covered<'_>, &Measured, &Hits) -> Vec<Element>;

fn elements(covered: &Covered<'_>, shown: &[Option<usize>], find: Finder) -> Option<Coverage> {
    let (mut columns, mut functions) = (HashMap::new(), Vec::new());
    let mut matrix = MatrixBuilder::new();
    for (test, row) in covered.row_of.iter().enumerate() {
        let Some(row) = row.map(|row| &covered.rows[row]) else { continue };
        for (path, hits) in row.files {
            let Some(file) = covered.files[row.snapshot].get(path.as_str()) else { continue };
            for element in find(covered, file, hits) {
                let Some(function) = shown[element.region] else { continue };
                let column = *columns.entry(element).or_insert_with(|| {
                    functions.push(Some(function));
                    functions.len() - 1
                });
                matrix.insert(test, column);
            }
        }
    }
    let matrix = matrix.finish(covered.row_of.len(), functions.len()).expect("all were counted");
    (!functions.is_empty())
        .then(|| Coverage::new(matrix).with_functions(functions).expect("each has a function"))
}

fn statement(covered: &Covered<'_>, file: &Measured, line: u32) -> Option<Element> {
    let (region, revision, from) = match &file.outline {
        Some(outline) => {
            let (function, statement) = outline.statement_at(line)?;
            (file.regions[function], outline.functions()[function].revision, statement)
        }
        None => (covered.ids.position(&file.path)?, 0, line as usize),
    };
    Some(Element { region, revision, from, to: None })
}

fn statements(covered: &Covered<'_>, file: &Measured, hits: &Hits) -> Vec<Element> {
    hits.lines.iter().filter_map(|&line| statement(covered, file, line)).collect()
}

/// The ways out of each decision, and the way into each function, so that covering every branch
/// covers every function.
fn branches(covered: &Covered<'_>, file: &Measured, hits: &Hits) -> Vec<Element> {
    let with_arcs =
        file.outline.as_ref().filter(|_| language_of(&file.path).is_some_and(|it| it.has_arcs()));
    let taken = hits.branches.iter().filter_map(|branch| {
        let from = statement(covered, file, branch.line)?;
        let Some(outline) = with_arcs else {
            return Some(Element { to: Some(branch.arm), ..from });
        };
        let to = outline.branch_at(branch.line, branch.arm)?.to;
        Some(Element { to: Some(to.map_or(-1, |to| to as i64)), ..from })
    });
    let entries = statements(covered, file, hits).into_iter().map(|it| Element { from: 0, ..it });
    taken.chain(entries).collect()
}
