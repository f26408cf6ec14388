//! Any other command: it runs unchanged, and the JUnit reports that it wrote are read.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use prio_formats::Case;

use crate::process::{self, Running};
use crate::{Error, Ran, Request, SuiteRun};

/// Runs `command` as if prio were not there.
pub fn run_unchanged(command: &[OsString]) -> Result<Ran, Error> {
    Ok(Running::start(&mut process::command(command))?.finish())
}

/// Refuses a glob that could never match, so that the user hears of it before the tests run.
pub fn check_glob(pattern: &str) -> Result<String, String> {
    glob::glob(pattern).map(|_| pattern.into()).map_err(|error| error.msg.into())
}

pub(crate) fn run(request: &Request) -> Result<Ran, Error> {
    let before = reports(&request.junit);
    let mut ran = run_unchanged(&request.command)?;
    let mut fresh = reports(&request.junit);
    // A report that an earlier run left behind says nothing about this one.
    fresh.retain(|path, written| before.get(path) != Some(written));
    if fresh.is_empty() && !request.junit.is_empty() {
        let globs = request.junit.join("` or `");
        ran.warnings.push(format!("the command wrote no report that matches `{globs}`"));
    }
    let cases = fresh.keys().flat_map(|report| read_report(report, &mut ran.warnings)).collect();
    ran.suites.push(SuiteRun { cases, ..SuiteRun::default() });
    Ok(ran)
}

/// The cases of a JUnit report, or none and a warning that says why.
pub(crate) fn read_report(path: &Path, warnings: &mut Vec<String>) -> Vec<Case> {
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
fn reports(globs: &[String]) -> BTreeMap<PathBuf, SystemTime> {
    let matches = |pattern: &str| glob::glob(pattern).into_iter().flatten().flatten();
    let within = |path: PathBuf| match path.to_str().filter(|_| path.is_dir()) {
        Some(folder) => matches(&format!("{}/**/*.xml", glob::Pattern::escape(folder))).collect(),
        None => vec![path],
    };
    let files = globs.iter().flat_map(|pattern| matches(pattern)).flat_map(within);
    files.filter_map(|path| written(&path).map(|time| (path, time))).collect()
}
