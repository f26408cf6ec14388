//! The JUnit reports that a command writes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use prio_formats::Case;

/// Refuses a glob that could never match, so that the user hears of it before the tests run.
pub fn check_glob(pattern: &str) -> Result<String, String> {
    glob::glob(pattern).map(|_| pattern.into()).map_err(|error| error.msg.into())
}

/// The cases of a JUnit report, or none and a warning that says why.
pub(crate) fn read(path: &Path, warnings: &mut Vec<String>) -> Vec<Case> {
    match prio_formats::read_junit(path) {
        Ok(report) => report.warn(|warning| warnings.push(warning)).cases,
        Err(error) => {
            warnings.push(format!("a report is not recorded: {error}"));
            Vec::new()
        }
    }
}

/// When a file was last written, if it exists.
pub(crate) fn written(path: &Path) -> Option<SystemTime> {
    path.metadata().ok().filter(|metadata| metadata.is_file())?.modified().ok()
}

/// The files that match `globs`, and the XML files below each folder that does.
pub(crate) fn matching(globs: &[String]) -> BTreeMap<PathBuf, SystemTime> {
    let matches = |pattern: &str| glob::glob(pattern).into_iter().flatten().flatten();
    let within = |path: PathBuf| match path.to_str().filter(|_| path.is_dir()) {
        Some(folder) => matches(&format!("{}/**/*.xml", glob::Pattern::escape(folder))).collect(),
        None => vec![path],
    };
    let files = globs.iter().flat_map(|pattern| matches(pattern)).flat_map(within);
    files.filter_map(|path| written(&path).map(|time| (path, time))).collect()
}
