//! The regions that each test has covered, by the store's snapshots.

use std::collections::{BTreeSet, HashMap};

use prio_core::{Change, Ids, Matrix, MatrixBuilder};
use prio_formats::{Files, Hits};
use prio_repo::{FileChange, Workspace, measured_module};
use prio_store::Snapshot;
use prio_suite::dotted;
use prio_techniques::names::is_named_as_tests;

use super::names::{changed_names, differing_functions};
use super::regions::{MeasuredFile, Regions};
use crate::known::KnownTests;

/// Where a test's coverage stands.
#[derive(Clone, Copy)]
pub(crate) struct MeasuredAs<'a> {
    pub(crate) snapshot: usize,
    /// Its id in that snapshot.
    pub(crate) id: &'a str,
}

/// One test's coverage, as it was recorded.
pub(super) struct Row<'a> {
    pub(super) measured: MeasuredAs<'a>,
    pub(super) files: &'a Files,
}

pub(crate) struct Covered<'a> {
    /// The ids of the regions that evidence shows. The tests' own code is not among them: each test
    /// alone covers its body, so that no suite could be reduced.
    pub(crate) functions: Ids,
    /// Each region's number among those.
    pub(super) function_of: Vec<Option<usize>>,
    pub(super) regions: Regions,
    /// Every test that was measured, whether or not it is in the suite.
    pub(super) rows: Vec<Row<'a>>,
    /// The regions that each of those reached.
    pub(super) matrix: Matrix,
    /// The row of each test of the suite.
    pub(super) row_of: Vec<Option<usize>>,
    /// For each snapshot, its files by the paths that they had then.
    pub(super) files: Vec<HashMap<&'a str, MeasuredFile>>,
}

impl<'a> Covered<'a> {
    pub(crate) fn new(
        workspace: &Workspace,
        snapshots: &'a [Snapshot],
        tests: &KnownTests,
    ) -> Self {
        let mut regions = Regions::default();
        let mut matrix = MatrixBuilder::new();
        let mut rows = Vec::new();
        let mut files = Vec::new();
        for (number, snapshot) in snapshots.iter().enumerate() {
            let measured = measured_files(workspace, snapshot, &mut regions);
            for (id, hit_files) in &snapshot.report.tests {
                for (path, hits) in hit_files {
                    let Some(file) = measured.get(path.as_str()) else { continue };
                    for region in regions.hit_by(hits, file) {
                        matrix.insert(rows.len(), region);
                    }
                }
                rows.push(Row { measured: MeasuredAs { snapshot: number, id }, files: hit_files });
            }
            files.push(measured);
        }

        let mut functions = Ids::new();
        let mut function_of = Vec::new();
        for (region, id) in regions.all.iter().zip(regions.ids.iter()) {
            function_of.push(if region.is_test_code { None } else { Some(functions.intern(id)) });
        }
        Self {
            matrix: matrix.finish(rows.len(), regions.all.len()).expect("all were counted"),
            row_of: match_rows(&rows, tests),
            functions,
            function_of,
            regions,
            rows,
            files,
        }
    }

    pub(crate) fn has_any_test(&self) -> bool {
        self.row_of.iter().any(Option::is_some)
    }

    pub(crate) fn is_covered(&self) -> Vec<bool> {
        self.row_of.iter().map(Option::is_some).collect()
    }

    pub(crate) fn measured_as(&self) -> Vec<Option<MeasuredAs<'a>>> {
        self.row_of.iter().map(|row| row.map(|row| self.rows[row].measured)).collect()
    }

    /// The functions that differ in `change`, or that use a name which does.
    pub(crate) fn changed_functions(&self, change: &[FileChange]) -> Change {
        let mut regions = BTreeSet::new();
        let mut names = Vec::new();
        for file in change {
            regions.extend(self.regions.ids.position(&file.path));
            let Some(code) = &file.code else { continue };
            for function in differing_functions(code) {
                regions.extend(self.regions.of_function(&file.path, function));
            }
            // The names in a file of tests are its own, though other files import the same ones.
            if !is_named_as_tests(&file.path) {
                names.extend_from_slice(&code.difference.names);
            }
        }
        if !names.is_empty() {
            self.add_users_of(&names, &mut regions);
        }
        let functions = regions.into_iter().filter_map(|region| self.function_of[region]);
        let mut changed = Change::new(functions.collect());
        changed.names = changed_names(change);
        changed
    }

    fn add_users_of(&self, names: &[String], regions: &mut BTreeSet<usize>) {
        for file in self.files.iter().flat_map(HashMap::values) {
            let Some(module) = &file.module else { continue };
            for function in module.users_of(names) {
                regions.extend(self.regions.of_function(&file.path, function));
            }
        }
    }
}

/// The files of `snapshot` in which anything ran, by the paths that they had then.
fn measured_files<'a>(
    workspace: &Workspace,
    snapshot: &'a Snapshot,
    regions: &mut Regions,
) -> HashMap<&'a str, MeasuredFile> {
    let report = &snapshot.report;
    let mut paths = BTreeSet::new();
    for (path, hits) in report.tests.values().chain([&report.outside_tests]).flatten() {
        if *hits != Hits::default() {
            paths.insert(path.as_str());
        }
    }
    let moved = moved_since(workspace, snapshot);
    let mut files = HashMap::new();
    for path in paths {
        let today = moved.get(path).map_or(path, String::as_str);
        let module = measured_module(workspace.repo(), snapshot, path);
        files.insert(path, regions.add_file(today, module));
    }
    files
}

/// Today's path of each file that has moved since `snapshot`.
fn moved_since(workspace: &Workspace, snapshot: &Snapshot) -> HashMap<String, String> {
    let root = workspace.repo().root();
    let is_any_gone = snapshot.sources.keys().any(|path| !root.join(path).exists());
    match &snapshot.commit {
        Some(commit) if is_any_gone => workspace.moves_since(commit).into_iter().collect(),
        _ => HashMap::new(),
    }
}

/// Each test's row. Coverage may name a test by its runner's id where a report has its JUnit id,
/// and may lack the parameters.
fn match_rows(rows: &[Row], tests: &KnownTests) -> Vec<Option<usize>> {
    let mut row_of = vec![None; tests.ids.len()];
    if rows.is_empty() {
        return row_of;
    }
    let by_id: HashMap<&str, usize> = rows.iter().map(|row| row.measured.id).zip(0..).collect();
    for (test, row) in row_of.iter_mut().enumerate() {
        *row = by_id.get(tests.stored_id(test)).copied();
    }
    if row_of.iter().all(Option::is_some) {
        return row_of;
    }

    let mut by_dotted_id: HashMap<String, usize> = HashMap::new();
    for (number, row) in rows.iter().enumerate() {
        // The newest snapshot comes first, and has the last word.
        by_dotted_id.entry(dotted(row.measured.id)).or_insert(number);
    }
    for (test, row) in row_of.iter_mut().enumerate() {
        if row.is_none() {
            let id = dotted(tests.stored_id(test));
            let without_parameters = id.split('[').next().unwrap_or(&id);
            *row = by_dotted_id.get(&id).or(by_dotted_id.get(without_parameters)).copied();
        }
    }
    row_of
}
