//! The JUnit reports that a command writes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use prio_formats::Case;

use crate::warning::Warning;

/// A glob that could never match.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.msg)]
pub struct BadGlob(glob::PatternError);

/// Refuses a glob that could never match, so that the user hears of it before the tests run.
pub fn check_glob(pattern: &str) -> Result<String, BadGlob> {
    glob::glob(pattern).map_err(BadGlob)?;
    Ok(pattern.into())
}

/// The cases of a JUnit report, or none and a warning that says why.
pub(crate) fn read(path: &Path, warnings: &mut Vec<Warning>) -> Vec<Case> {
    match prio_formats::read_junit(path) {
        Ok(report) => report.warn(|text| warnings.push(Warning::OddReport(text))).cases,
        Err(error) => {
            warnings.push(Warning::UnreadableReport(error.into()));
            Vec::new()
        }
    }
}

/// When a file was last written, if it exists.
pub(crate) fn written(path: &Path) -> Option<SystemTime> {
    let metadata = path.metadata().ok()?;
    if !metadata.is_file() {
        return None;
    }
    metadata.modified().ok()
}

/// The files that match `globs`, and the XML files below each folder that does.
pub(crate) fn matching(globs: &[String]) -> BTreeMap<PathBuf, SystemTime> {
    let mut reports = BTreeMap::new();
    for path in globs.iter().flat_map(|pattern| matches(pattern)) {
        for file in reports_at(path) {
            if let Some(time) = written(&file) {
                reports.insert(file, time);
            }
        }
    }
    reports
}

fn reports_at(path: PathBuf) -> Vec<PathBuf> {
    match path.to_str() {
        Some(folder) if path.is_dir() => {
            matches(&format!("{}/**/*.xml", glob::Pattern::escape(folder)))
        }
        _ => vec![path],
    }
}

fn matches(pattern: &str) -> Vec<PathBuf> {
    match glob::glob(pattern) {
        Ok(paths) => paths.flatten().collect(),
        Err(_) => Vec::new(),
    }
}
