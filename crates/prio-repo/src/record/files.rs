//! Finds the reports that the user's paths stand for.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use prio_formats::Error;
use walkdir::WalkDir;

use super::error::BadInput;
use super::run_report::RunReport;
use super::warning::RecordWarning;

/// The files that `paths` stand for, each once.
pub(super) fn find(
    paths: &[PathBuf],
    warnings: &mut Vec<RecordWarning>,
) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(reports_in(path, warnings)?);
        } else {
            files.push(path.clone());
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(files)
}

/// The reports of `prio run` below `folder`, or if there are none, the XML files.
fn reports_in(folder: &Path, warnings: &mut Vec<RecordWarning>) -> Result<Vec<PathBuf>, Error> {
    let mut xml_files = Vec::new();
    let mut run_reports = Vec::new();
    for path in files_below(folder)? {
        if is_named_xml(&path) {
            xml_files.push(path);
        } else if RunReport::is_at(&path) {
            run_reports.push(path);
        }
    }
    if !run_reports.is_empty() {
        return Ok(run_reports);
    }
    if xml_files.is_empty() {
        return Err(BadInput::NoReports.at(folder));
    }

    // A build tool may keep a summary beside its reports.
    let (other_xml, junit): (Vec<_>, Vec<_>) =
        xml_files.into_iter().partition(|path| prio_formats::is_other_xml(path));
    if junit.is_empty() {
        // The reader will say what is wrong with them.
        return Ok(other_xml);
    }
    warnings.extend(other_xml.into_iter().map(RecordWarning::NotJunit));
    Ok(junit)
}

fn files_below(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).follow_links(true);
    for entry in walk.sort_by(|one, other| natural_order(one.path(), other.path())) {
        let entry = entry.map_err(|error| Error::io(folder, &error.into()))?;
        // macOS puts a `._` file of its own beside each one in an archive.
        let is_from_macos = entry.file_name().as_encoded_bytes().starts_with(b"._");
        if entry.file_type().is_file() && !is_from_macos {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// `run-2` comes before `run-10`.
pub(super) fn natural_order(one: &Path, other: &Path) -> Ordering {
    natord::compare(&one.to_string_lossy(), &other.to_string_lossy()).then_with(|| one.cmp(other))
}

pub(super) fn is_named_xml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml"))
}

/// When a file was last written, in milliseconds since the Unix epoch.
pub(super) fn modified(path: &Path) -> Option<i64> {
    let time = fs::metadata(path).ok()?.modified().ok()?;
    time.duration_since(UNIX_EPOCH).ok()?.as_millis().try_into().ok()
}

/// The earlier of two times, of those that are known.
pub(super) fn earliest(one: Option<i64>, other: Option<i64>) -> Option<i64> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one.min(other)),
        _ => one.or(other),
    }
}
