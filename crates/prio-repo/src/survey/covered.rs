//! Recorded lines as functions, under the paths that their files have today.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use prio_core::{Ids, Matrix, MatrixBuilder};
use prio_formats::{Files, Hits};
use prio_source::{Function, Module};
use prio_store::Snapshot;
use prio_suite::dotted;
use prio_techniques::names::{is_named_as_tests, stem};

use super::change::{FileChange, Finder};
use super::edited::differing;

/// A function, or all of a file that cannot be parsed.
pub(super) struct Region {
    pub(super) path: String,
    pub(super) is_test_code: bool,
    parsed: Option<(Rc<Module>, usize)>,
}

impl Region {
    pub(super) fn function(&self) -> Option<&Function> {
        self.parsed.as_ref().map(|(outline, at)| &outline.functions()[*at])
    }
}

/// A file as one snapshot saw it.
pub(super) struct Measured {
    pub(super) path: String,
    pub(super) outline: Option<Rc<Module>>,
    /// The region of each function of the outline.
    pub(super) regions: Vec<usize>,
}

/// One test's coverage, as it was recorded.
pub(super) struct Row<'a> {
    pub(super) snapshot: usize,
    pub(super) files: &'a Files,
    pub(super) test: &'a str,
}

pub(super) struct Covered<'a> {
    pub(super) ids: Ids,
    pub(super) regions: Vec<Region>,
    /// Every test that was measured, whether or not it is in the suite.
    pub(super) rows: Vec<Row<'a>>,
    /// The regions that each of those reached.
    pub(super) matrix: Matrix,
    /// The row of each test of the suite.
    pub(super) row_of: Vec<Option<usize>>,
    /// For each snapshot, its files by the paths that they had then.
    pub(super) files: Vec<HashMap<&'a str, Measured>>,
}

/// What numbers the regions while the snapshots are read.
#[derive(Default)]
struct Regions {
    ids: Ids,
    all: Vec<Region>,
}

impl<'a> Covered<'a> {
    pub(super) fn new<'t>(
        snapshots: &'a [Snapshot],
        tests: impl Iterator<Item = &'t str>,
        finder: &Finder<'_>,
    ) -> Self {
        let (mut regions, mut matrix) = (Regions::default(), MatrixBuilder::new());
        let (mut rows, mut files) = (Vec::new(), Vec::new());
        for (number, snapshot) in snapshots.iter().enumerate() {
            let (report, renamed) = (&snapshot.report, finder.moved_since(snapshot));
            let everything = report.tests.values().chain([&report.outside_tests]).flatten();
            let ran = everything.filter(|(_, hits)| **hits != Hits::default());
            let mut measured = HashMap::new();
            for path in ran.map(|(path, _)| path.as_str()).collect::<BTreeSet<_>>() {
                let outline = measured_outline(snapshot, path, finder);
                let today = renamed.get(path).map_or(path, String::as_str);
                measured.insert(path, regions.add_file(today, outline));
            }
            for (test, hit_files) in &report.tests {
                for (path, hits) in hit_files {
                    let Some(file) = measured.get(path.as_str()) else { continue };
                    regions
                        .hit(file, hits)
                        .into_iter()
                        .for_each(|it| matrix.insert(rows.len(), it));
                }
                rows.push(Row { snapshot: number, files: hit_files, test });
            }
            files.push(measured);
        }
        Self {
            matrix: matrix.finish(rows.len(), regions.all.len()).expect("all were counted"),
            row_of: match_rows(snapshots, tests),
            ids: regions.ids,
            regions: regions.all,
            rows,
            files,
        }
    }

    /// Each test's snapshot, and its id there.
    pub(super) fn measured(&self) -> Vec<Option<(usize, &'a str)>> {
        let row =
            |row: &Option<usize>| row.map(|row| (self.rows[row].snapshot, self.rows[row].test));
        self.row_of.iter().map(row).collect()
    }

    /// The regions that differ in `change`, or that use a name which does.
    pub(super) fn changed(&self, change: &[FileChange]) -> BTreeSet<usize> {
        let region =
            |path: &str, function: &Function| self.ids.position(&region_id(path, &function.name));
        let mut regions = BTreeSet::new();
        for file in change {
            regions.extend(self.ids.position(&file.path));
            regions.extend(
                file.code.iter().flat_map(differing).filter_map(|it| region(&file.path, it)),
            );
        }
        // The names in a file of tests are its own, though other files import the same ones.
        let shared = change.iter().filter(|file| !is_named_as_tests(&file.path));
        let names = shared.flat_map(|file| &file.code).flat_map(|it| &it.difference.names);
        let names: Vec<String> = names.cloned().collect();
        for file in self.files.iter().flat_map(HashMap::values).filter(|_| !names.is_empty()) {
            let users = file.outline.iter().flat_map(|outline| outline.users_of(&names));
            regions.extend(users.filter_map(|it| region(&file.path, it)));
        }
        regions
    }
}

impl Regions {
    fn add(&mut self, id: &str, path: &str, parsed: Option<(Rc<Module>, usize)>) -> usize {
        let number = self.ids.intern(id);
        if number == self.all.len() {
            let function = parsed.as_ref().map(|(outline, at)| &outline.functions()[*at]);
            let is_test_code = is_test_code(path, function);
            self.all.push(Region { path: path.into(), is_test_code, parsed });
        }
        number
    }

    fn add_file(&mut self, path: &str, outline: Option<Rc<Module>>) -> Measured {
        let mut regions = Vec::new();
        if let Some(outline) = &outline {
            for (at, function) in outline.functions().iter().enumerate() {
                regions.push(self.add(
                    &region_id(path, &function.name),
                    path,
                    Some((outline.clone(), at)),
                ));
            }
        }
        Measured { path: path.into(), outline, regions }
    }

    fn hit(&mut self, file: &Measured, hits: &Hits) -> Vec<usize> {
        let Some(outline) = &file.outline else {
            let named = hits.functions.iter().map(|name| region_id(&file.path, name));
            let whole = (*hits != Hits::default()).then(|| file.path.clone());
            return whole
                .into_iter()
                .chain(named)
                .map(|id| self.add(&id, &file.path, None))
                .collect();
        };
        // Searched once for each function, which is several times faster in a list than in a tree.
        let lines: Vec<u32> = hits.lines.iter().copied().collect();
        let ran = |function: &Function| {
            let first = lines.partition_point(|line| line < function.lines.start());
            lines.get(first).is_some_and(|line| function.lines.contains(line))
        };
        let functions = outline.functions().iter().zip(&file.regions);
        functions.filter(|(function, _)| ran(function)).map(|(_, &region)| region).collect()
    }
}

fn measured_outline(snapshot: &Snapshot, path: &str, finder: &Finder<'_>) -> Option<Rc<Module>> {
    if let Some(source) = snapshot.sources.get(path) {
        return finder.outlines.of_source(path, source);
    }
    finder.outlines.of_untracked(finder.repository.root(), path, snapshot.untracked.get(path)?)
}

fn region_id(path: &str, function: &str) -> String {
    format!("{path}::{function}")
}

/// Whether this is the code of tests or of their helpers, and not the code under test.
fn is_test_code(path: &str, function: Option<&Function>) -> bool {
    let is_rust_test = |function: &Function| {
        path.ends_with(".rs")
            && (function.is_test || function.name.split("::").any(|part| part == "tests"))
    };
    is_named_as_tests(path)
        || matches!(stem(path), "conftest" | "tests")
        || path.split('/').any(|part| matches!(part, "test" | "tests"))
        || function.is_some_and(is_rust_test)
}

/// Each test's row. Coverage may name a test by its runner's id where a report has its JUnit id,
/// and may lack the parameters.
fn match_rows<'t>(
    snapshots: &[Snapshot],
    tests: impl Iterator<Item = &'t str>,
) -> Vec<Option<usize>> {
    if snapshots.is_empty() {
        return tests.map(|_| None).collect();
    }
    let measured = || snapshots.iter().flat_map(|it| it.report.tests.keys()).enumerate();
    let exact: HashMap<&str, usize> = measured().map(|(row, id)| (id.as_str(), row)).collect();
    let mut loose: Option<HashMap<String, usize>> = None;
    let row_of = |id: &str| {
        exact.get(id).copied().or_else(|| {
            let loose = loose.get_or_insert_with(|| {
                let rows: Vec<_> = measured().map(|(row, id)| (dotted(id), row)).collect();
                // The newest snapshot comes first, and has the last word.
                rows.into_iter().rev().collect()
            });
            let id = dotted(id);
            loose.get(&id).or_else(|| loose.get(id.split_once('[')?.0)).copied()
        })
    };
    tests.map(row_of).collect()
}
