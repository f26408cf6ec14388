//! Recorded lines as functions, under the paths that their files have today.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use prio_core::{Ids, Matrix, MatrixBuilder};
use prio_formats::{Files, Hits};
use prio_store::Snapshot;
use prio_suite::dotted;

use super::change::Changes;
use super::test_files::is_test_code;
use crate::code::{Function, Language, Outline};
use crate::source::Outlines;

/// A function, or all of a file that cannot be parsed.
pub(super) struct Region {
    pub(super) path: String,
    pub(super) is_test_code: bool,
    pub(super) ran_outside_tests: bool,
    parsed: Option<(Rc<Outline>, usize)>,
}

impl Region {
    pub(super) fn function(&self) -> Option<&Function> {
        self.parsed.as_ref().map(|(outline, at)| &outline.functions[*at])
    }
}

/// A file as one snapshot saw it.
pub(super) struct Measured {
    pub(super) path: String,
    pub(super) outline: Option<Rc<Outline>>,
    /// The region of each function of the outline.
    pub(super) regions: Vec<usize>,
}

/// One test's coverage, as it was recorded.
pub(super) struct Row<'a> {
    pub(super) snapshot: usize,
    pub(super) files: &'a Files,
    /// The Python modules that it was the first to import.
    pub(super) imported: Vec<Rc<Outline>>,
}

pub(super) struct Reach<'a> {
    pub(super) snapshots: &'a [Snapshot],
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
    /// Today's paths of the files in which anything ran.
    pub(super) executed: BTreeSet<String>,
}

/// What numbers the regions while the snapshots are read.
#[derive(Default)]
struct Regions {
    ids: Ids,
    all: Vec<Region>,
}

impl<'a> Reach<'a> {
    pub(super) fn new<'t>(
        snapshots: &'a [Snapshot],
        changes: &Changes,
        tests: impl Iterator<Item = &'t str>,
        outlines: &Outlines,
    ) -> Self {
        let (mut regions, mut matrix) = (Regions::default(), MatrixBuilder::new());
        let (mut rows, mut files, mut executed) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (number, snapshot) in snapshots.iter().enumerate() {
            let (report, renamed) = (&snapshot.report, changes.renamed(number));
            let everything = report.tests.values().chain([&report.outside_tests]).flatten();
            let ran = everything.filter(|(_, hits)| **hits != Hits::default());
            let mut measured = HashMap::new();
            for path in ran.map(|(path, _)| path.as_str()).collect::<BTreeSet<_>>() {
                let outline =
                    snapshot.sources.get(path).and_then(|it| outlines.of_source(path, it));
                let today = renamed.get(path).copied().unwrap_or(path);
                executed.insert(today.to_string());
                measured.insert(path, regions.add_file(today, outline));
            }
            for (path, hits) in &report.outside_tests {
                let Some(file) = measured.get(path.as_str()) else { continue };
                for region in regions.hit(file, hits) {
                    regions.all[region].ran_outside_tests = true;
                }
            }
            for hit_files in report.tests.values() {
                let mut row = Row { snapshot: number, files: hit_files, imported: Vec::new() };
                for (path, hits) in hit_files {
                    let Some(file) = measured.get(path.as_str()) else { continue };
                    regions
                        .hit(file, hits)
                        .into_iter()
                        .for_each(|it| matrix.insert(rows.len(), it));
                    let before = report.outside_tests.get(path);
                    if before.is_none_or(|hits| hits.lines.is_empty()) {
                        row.imported.extend(imported(file, hits));
                    }
                }
                rows.push(row);
            }
            files.push(measured);
        }
        Self {
            snapshots,
            matrix: matrix.finish(rows.len(), regions.all.len()).expect("all were counted"),
            row_of: match_rows(snapshots, tests),
            ids: regions.ids,
            regions: regions.all,
            rows,
            files,
            executed,
        }
    }

    pub(super) fn snapshot_of(&self, test: usize) -> Option<usize> {
        self.row_of[test].map(|row| self.rows[row].snapshot)
    }

    pub(super) fn region(&self, path: &str, function: &str) -> Option<usize> {
        self.ids.position(&region_id(path, function))
    }

    /// The tests of the suite that reached any of `regions`.
    pub(super) fn tests_reaching(&self, regions: &BTreeSet<usize>) -> Vec<usize> {
        let reaches = |row: usize| self.matrix.row(row).any(|region| regions.contains(&region));
        let tests = 0..if regions.is_empty() { 0 } else { self.row_of.len() };
        tests.filter(|&test| self.row_of[test].is_some_and(reaches)).collect()
    }
}

impl Regions {
    fn add(&mut self, id: &str, path: &str, parsed: Option<(Rc<Outline>, usize)>) -> usize {
        let number = self.ids.intern(id);
        if number == self.all.len() {
            let function = parsed.as_ref().map(|(outline, at)| &outline.functions[*at]);
            let is_test_code = is_test_code(path, function);
            self.all.push(Region {
                path: path.into(),
                is_test_code,
                ran_outside_tests: false,
                parsed,
            });
        }
        number
    }

    fn add_file(&mut self, path: &str, outline: Option<Rc<Outline>>) -> Measured {
        let mut regions = Vec::new();
        if let Some(outline) = &outline {
            for (at, function) in outline.functions.iter().enumerate() {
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
        let functions = outline.functions.iter().zip(&file.regions);
        functions.filter(|(function, _)| ran(function)).map(|(_, &region)| region).collect()
    }
}

fn region_id(path: &str, function: &str) -> String {
    format!("{path}::{function}")
}

fn imported(file: &Measured, hits: &Hits) -> Option<Rc<Outline>> {
    let outline =
        file.outline.as_ref().filter(|_| Language::of(&file.path) == Some(Language::Python))?;
    hits.lines.iter().any(|&line| outline.function_at(line).is_none()).then(|| outline.clone())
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
