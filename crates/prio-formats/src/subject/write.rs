//! Writes a subject as the folder that reads back as it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use prio_core::{Ids, Level, Matrix, Release, Subject, Version};

use super::code::PARTS;
use super::labels::{FUNCTION_NAMES, NameTable, TEST_NAMES};
use super::proneness::BASE;
use super::series::is_folder_name;
use super::{list, provenance, reports};
use crate::error::quoted;
use crate::table::CsvWriter;
use crate::{Error, Result};

/// Writes `subject` into `folder`, as a series if it has several releases. It makes the folder if
/// need be, and fails rather than overwrite a file.
///
/// The tables have no place for the subject's name, or for evidence from a repository: track
/// records, hints, and a change that belongs to no version. Functions with no id, statements,
/// branches and metrics are written as numbers.
pub fn write_subject(subject: &Subject, folder: impl AsRef<Path>) -> Result<()> {
    let folder = folder.as_ref();
    let releases = subject.releases();
    let is_series = releases.len() > 1;
    if is_series {
        if let Some(odd) = releases.iter().find(|release| !is_folder_name(release.name())) {
            let cause = format!("the release {} cannot be a folder's name", quoted(odd.name()));
            return Err(Error::invalid(folder, None, cause));
        }
        write(folder, "releases", &["release"], releases.iter().map(|it| vec![it.name().into()]))?;
    }
    for (number, release) in releases.iter().enumerate() {
        let versions: Vec<_> =
            subject.versions().iter().filter(|it| it.release == number).collect();
        let (folder, prefix) = if is_series {
            (folder.join(release.name()), format!("{}/", release.name()))
        } else {
            (folder.to_owned(), String::new())
        };
        let functions = function_ids(release, &versions);
        let tables = Tables { folder: &folder, release, functions, versions, prefix };
        tables.tests()?;
        tables.functions()?;
        tables.names()?;
        tables.faults()?;
        tables.versions()?;
        tables.metrics()?;
    }
    let origins = provenance::rows(subject.provenance());
    if !origins.is_empty() {
        write(folder, "provenance", &provenance::COLUMNS, origins.into_iter())?;
    }
    if !subject.reports().is_empty() {
        write(folder, "reports", &reports::COLUMNS, reports::rows(subject.reports()).into_iter())?;
    }
    if subject.suites().is_empty() {
        return Ok(());
    }
    let rows =
        subject.suites().iter().map(|it| vec![it.name.clone(), list::of_ids(it.tests.iter())]);
    write(folder, "suites", &["suite", "tests"], rows)
}

/// The tables of one release.
struct Tables<'a> {
    folder: &'a Path,
    release: &'a Release,
    functions: Ids,
    versions: Vec<&'a Version>,
    /// What reading a series puts before a version's name.
    prefix: String,
}

impl Tables<'_> {
    fn tests(&self) -> Result<()> {
        let evidence = self.release.evidence();
        let tests = self.release.tests().iter().zip(evidence.costs().iter());
        let rows = tests.map(|(test, cost)| vec![test.into(), cost.to_string()]);
        write(self.folder, "tests", &["test", "cost"], rows)?;
        for &level in Level::ALL {
            let Some(coverage) = evidence.coverage(level) else { continue };
            let rows = self
                .lists(coverage.matrix(), (level == Level::Function).then_some(&self.functions));
            write(&self.folder.join("coverage"), level.name(), &["test", "covers"], rows)?;
        }
        Ok(())
    }

    /// A row for each test that has something in `matrix`.
    fn lists(&self, matrix: &Matrix, ids: Option<&Ids>) -> impl Iterator<Item = Vec<String>> {
        let tests = self.release.tests().iter().enumerate();
        tests.filter(|&(test, _)| matrix.words(test).len() > 0).map(move |(test, id)| {
            let list = match ids {
                Some(ids) => list::of_columns(matrix.row(test).map(|column| &ids[column])),
                None => list::of_integers(matrix.row(test)),
            };
            vec![id.into(), list]
        })
    }

    fn functions(&self) -> Result<()> {
        let evidence = self.release.evidence();
        let count = self.functions.len();
        let mut header = vec!["function"];
        let mut columns: Vec<Vec<String>> = vec![self.functions.iter().map(String::from).collect()];
        if (0..count).any(|function| evidence.criticality(function) != 1.0) {
            header.push("criticality");
            columns.push(
                (0..count).map(|function| evidence.criticality(function).to_string()).collect(),
            );
        }
        for (level, title) in PARTS {
            let Some(coverage) = evidence.coverage(level) else { continue };
            let mut parts = vec![Vec::new(); count];
            for element in 0..coverage.matrix().columns() {
                if let Some(function) = coverage.function_of(element) {
                    parts[function].push(element);
                }
            }
            header.push(title);
            columns.push(parts.into_iter().map(list::of_integers).collect());
        }
        let rows = (0..count).map(|row| columns.iter().map(|column| column[row].clone()).collect());
        if count == 0 { Ok(()) } else { write(self.folder, "functions", &header, rows) }
    }

    fn names(&self) -> Result<()> {
        let Some(names) = self.release.evidence().names() else { return Ok(()) };
        self.name_table(&TEST_NAMES, self.release.tests(), names.tests())?;
        self.name_table(&FUNCTION_NAMES, &self.functions, names.functions())
    }

    fn name_table<'a>(
        &self,
        table: &NameTable,
        ids: &Ids,
        names: impl Iterator<Item = &'a str>,
    ) -> Result<()> {
        let mut rows = Vec::new();
        for (id, name) in ids.iter().zip(names) {
            if name != id {
                rows.push(vec![id.into(), name.into()]);
            }
        }
        if rows.is_empty() {
            return Ok(());
        }
        write(self.folder, table.file, table.header, rows.into_iter())
    }

    fn faults(&self) -> Result<()> {
        let Some(faults) = self.release.faults() else { return Ok(()) };
        let ids = self.release.fault_ids();
        let rows = self.release.fault_functions().iter().enumerate().map(|(fault, function)| {
            let function = function.map_or("", |function| &self.functions[function]);
            vec![ids[fault].into(), faults.severities()[fault].to_string(), function.into()]
        });
        write(self.folder, "faults", &["fault", "severity", "function"], rows)?;
        write(
            self.folder,
            "detections",
            &["test", "detects"],
            self.lists(faults.detections(), Some(ids)),
        )
    }

    fn name(&self, version: &Version) -> String {
        version.name.strip_prefix(&self.prefix).unwrap_or(&version.name).into()
    }

    fn versions(&self) -> Result<()> {
        if self.versions.is_empty() {
            return Ok(());
        }
        // An empty list says that nothing changed, which is not the same as not knowing.
        let has_changes = self
            .versions
            .iter()
            .all(|version| version.change.as_ref().is_some_and(|change| !change.unplaced));
        let rows = self.versions.iter().map(|version| {
            let faults = version.faults.iter().map(|&fault| &self.release.fault_ids()[fault]);
            let mut row = vec![self.name(version), list::of_ids(faults)];
            if has_changes && let Some(change) = &version.change {
                let changed = change.functions.iter().map(|&function| &self.functions[function]);
                row.push(list::of_ids(changed));
            }
            row
        });
        let header = &["version", "faults", "changed"][..2 + usize::from(has_changes)];
        write(self.folder, "versions", header, rows)?;
        if self.versions.iter().all(|version| version.fault_index.is_none()) {
            return Ok(());
        }
        let rows = self.versions.iter().flat_map(|version| {
            let indexes = self.functions.iter().zip(version.fault_index.as_deref().unwrap_or(&[]));
            let indexes = indexes.filter(|(_, index)| **index > 0.0);
            indexes.map(|(function, index)| {
                vec![self.name(version), function.into(), index.to_string()]
            })
        });
        write(self.folder, "fault-index", &["version", "function", "fault_index"], rows)
    }

    fn metrics(&self) -> Result<()> {
        let mut measured = Vec::new();
        for version in &self.versions {
            if let Some(metrics) = &version.code_metrics {
                measured.push((version, metrics));
            }
        }
        let Some((_, first)) = measured.first() else { return Ok(()) };
        let base = first.base();
        let Some(width) = base.iter().flatten().next().map(Vec::len) else { return Ok(()) };
        if measured.iter().any(|(_, metrics)| metrics.base() != base) {
            return Err(Error::invalid(
                self.folder,
                None,
                "the versions' metrics differ in their base",
            ));
        }
        let currents =
            measured.iter().map(|(version, metrics)| (self.name(version), metrics.current()));
        let sides: Vec<_> = [(BASE.to_owned(), base)].into_iter().chain(currents).collect();
        let rows = sides.iter().flat_map(|(version, side)| {
            self.functions.iter().zip(*side).filter_map(move |(function, values)| {
                let values = values.as_ref()?.iter().map(f64::to_string);
                Some([version.clone(), function.into()].into_iter().chain(values).collect())
            })
        });
        let titles: Vec<String> = (1..=width).map(|metric| format!("metric_{metric}")).collect();
        let header = ["version", "function"].into_iter().chain(titles.iter().map(String::as_str));
        write(self.folder, "metrics", &header.collect::<Vec<_>>(), rows)
    }
}

/// The release's ids of functions, and a number for each further one that anything refers to.
fn function_ids(release: &Release, versions: &[&Version]) -> Ids {
    let coverages = Level::ALL.iter().filter_map(|&level| release.evidence().coverage(level));
    let covered =
        coverages.flat_map(|it| (0..it.matrix().columns()).filter_map(|at| it.function_of(at)));
    let changed = versions.iter().flat_map(|it| &it.change).flat_map(|it| &it.functions);
    let named = covered.chain(changed.chain(release.fault_functions().iter().flatten()).copied());
    let indexed = versions.iter().flat_map(|it| &it.fault_index).map(|it| it.len());
    let measured = versions.iter().flat_map(|it| &it.code_metrics).map(|it| it.base().len());
    let count =
        named.map(|function| function + 1).chain(indexed).chain(measured).max().unwrap_or(0);
    let mut ids = release.functions().clone();
    let mut next = ids.len();
    while ids.len() < count {
        ids.intern(&next.to_string());
        next += 1;
    }
    ids
}

fn write(
    folder: &Path,
    name: &str,
    header: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> Result<()> {
    let path = folder.join(name).with_extension("tsv");
    fs::create_dir_all(folder)
        .and_then(|()| write_new(&path, header, rows))
        .map_err(|cause| Error::io(&path, &cause))
}

fn write_new(
    path: &Path,
    header: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> io::Result<()> {
    let mut table = CsvWriter::tab_separated(File::create_new(path)?);
    table.row(header)?;
    for row in rows {
        table.row(row)?;
    }
    table.finish()?;
    Ok(())
}
