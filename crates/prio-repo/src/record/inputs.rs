//! Tells the kinds of report apart, and reads them.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::tz::TimeZone;
use prio_core::History;
use prio_formats::{CoverageReport, Parsed, Report, Syntax};
use prio_runners::RUNNERS;
use walkdir::WalkDir;

use super::{RunReport, junit, modified};
use crate::Error;
use prio_suite::{digest, hex_digest};

pub(super) struct Inputs {
    pub(super) results: Results,
    pub(super) coverage: Vec<(PathBuf, CoverageReport)>,
}

pub(super) enum Results {
    None,
    /// JUnit reports as one, with a hash of their bytes and the time of the oldest file.
    Junit {
        id: String,
        report: Report,
        written: Option<i64>,
    },
    Histories(Vec<History>),
    Shards(Vec<(PathBuf, Vec<RunReport>)>),
}

/// `run-2` comes before `run-10`.
pub(super) fn natural_order(one: &Path, other: &Path) -> Ordering {
    natord::compare(&one.to_string_lossy(), &other.to_string_lossy()).then_with(|| one.cmp(other))
}

/// Reads the files and folders of one run.
pub(super) fn read(paths: &[PathBuf], warnings: &mut Vec<String>) -> Result<Inputs, Error> {
    let (mut junit, mut histories, mut shards) = (Vec::new(), Vec::new(), Vec::new());
    let mut coverage = Vec::new();
    for path in files(paths, warnings)? {
        let is_named_xml = has_extension(&path, "xml");
        match Syntax::of(&path)? {
            Syntax::Json => shards.push((path.clone(), RunReport::read(&path)?)),
            Syntax::Sqlite => {
                let read = RUNNERS.iter().find_map(|runner| runner.read_coverage_database(&path));
                coverage.push(per_test(&path, read.transpose()?.unwrap_or_default())?);
            }
            Syntax::Lcov => {
                coverage.push(per_test(&path, take(prio_formats::read_lcov(&path)?, warnings))?)
            }
            Syntax::Table | Syntax::Workbook if !is_named_xml => {
                histories.push(take(prio_formats::read_history(&path)?, warnings));
            }
            _ => junit.push(path),
        }
    }
    let results = match (junit.is_empty(), histories.is_empty(), shards.is_empty()) {
        (true, true, true) => Results::None,
        (false, true, true) => read_junit(&junit, warnings)?,
        (true, false, true) => Results::Histories(histories),
        (true, true, false) => Results::Shards(shards),
        _ => {
            let cause = "JUnit reports, histories and reports of `prio run` do not make one run \
                         together\n  record each kind by itself, or pass `--each`";
            return Err(Error::Mismatch(cause.into()));
        }
    };
    Ok(Inputs { results, coverage })
}

fn take<T>(parsed: Parsed<T>, warnings: &mut Vec<String>) -> T {
    parsed.warn(|warning| warnings.push(warning))
}

fn per_test(path: &Path, report: CoverageReport) -> Result<(PathBuf, CoverageReport), Error> {
    if report.tests.is_empty() {
        let flags: Vec<_> =
            RUNNERS.iter().filter_map(|it| it.description().advice.per_test_coverage).collect();
        let cause = format!(
            "this coverage does not say which test ran what\n  use `prio run --coverage`, {}, or \
             LCOV with a `TN:` for each test",
            flags.join(", ")
        );
        return Err(prio_formats::Error::invalid(path, None, cause).into());
    }
    Ok((path.into(), report))
}

fn read_junit(paths: &[PathBuf], warnings: &mut Vec<String>) -> Result<Results, Error> {
    let mut all = Report::default();
    let mut reports = Vec::new();
    let mut digests = Vec::new();
    for path in paths {
        let report = take(prio_formats::read_junit(path)?, warnings);
        let time = junit::start_time(&report, modified(path), &TimeZone::system());
        all.time = all.time.into_iter().chain(time).min();
        reports.push((path.clone(), report.cases));
        digests.push(digest_of(path).map_err(|cause| prio_formats::Error::io(path, &cause))?);
    }
    all.cases = take(prio_formats::join_reports(reports), warnings);
    // The same reports are the same run under any names.
    digests.sort_unstable();
    let id = hex_digest(digests.into_iter().map(u64::to_be_bytes));
    Ok(Results::Junit {
        id,
        report: all,
        written: paths.iter().filter_map(|it| modified(it)).min(),
    })
}

/// A piece at a time, since a report may be larger than memory.
fn digest_of(path: &Path) -> io::Result<u64> {
    const PIECE_BYTES: u64 = 1 << 20;
    let (file, mut so_far) = (fs::File::open(path)?, 0_u64);
    loop {
        let mut piece = so_far.to_be_bytes().to_vec();
        if io::copy(&mut io::Read::take(&file, PIECE_BYTES), &mut piece)? == 0 {
            return Ok(so_far);
        }
        so_far = digest([piece]);
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// The files that `paths` stand for, each once.
fn files(paths: &[PathBuf], warnings: &mut Vec<String>) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(reports_in(path, warnings)?)
        } else {
            files.push(path.clone())
        }
    }
    let mut seen = std::collections::HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(files)
}

/// The reports of `prio run` below `folder`, or if there are none, the XML files.
fn reports_in(
    folder: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<PathBuf>, prio_formats::Error> {
    let (mut xml, mut own) = (Vec::new(), Vec::new());
    let walk = WalkDir::new(folder).follow_links(true);
    for entry in walk.sort_by(|a, b| natural_order(a.path(), b.path())) {
        let entry = entry.map_err(|error| prio_formats::Error::io(folder, &error.into()))?;
        // macOS puts a `._` file of its own beside each one in an archive.
        if !entry.file_type().is_file() || entry.file_name().as_encoded_bytes().starts_with(b"._") {
            continue;
        }
        let path = entry.into_path();
        if has_extension(&path, "xml") {
            xml.push(path);
        } else if RunReport::is_at(&path) {
            own.push(path);
        }
    }
    // Maven, for one, keeps a summary beside its reports. With nothing but such files, the reader
    // says what is wrong with them.
    let (others, reports): (Vec<_>, Vec<_>) =
        xml.iter().cloned().partition(|path| prio_formats::is_other_xml(path));
    if own.is_empty() && !reports.is_empty() {
        let passed_over =
            |path: &PathBuf| format!("{} is no JUnit report, and is passed over", path.display());
        warnings.extend(others.iter().map(passed_over));
        xml = reports;
    }
    let cause = "this folder holds no `.xml` report, and none of `prio run`";
    let found = [own, xml].into_iter().find(|found| !found.is_empty());
    found.ok_or_else(|| prio_formats::Error::invalid(folder, None, cause))
}
