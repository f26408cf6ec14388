//! Tells a test that has failed and then repaired itself, as by writing the snapshot that it lacked.
//!
//! The plain command would have been red, and no second try can show that any more.

use std::collections::{BTreeMap, BTreeSet};

use prio_repo::Workspace;
use prio_runners::{Traced, Tracing};

use super::progress::Progress;
use super::state::Confirming;
use crate::attempt::PlannedSuite;
use crate::error::Error;
use crate::trials::{Reruns, outcomes_of};

/// Whether a failed test now passes by reading a file that it wrote as it failed.
pub(super) fn a_failure_has_repaired_itself(
    confirming: &mut Confirming,
    suite: PlannedSuite,
) -> Result<bool, Error> {
    let written = files_written_by_failed_tests(&confirming.context.workspace, suite);
    let Some(&first) = written.keys().next() else { return Ok(false) };
    (confirming.tell)(Progress::RunningAlone { file: first.into(), earlier_tests: 0 });
    let mut reruns = Reruns::of_suite(confirming.context, suite.key);
    reruns.tracing = Tracing::Always;
    let ran = reruns.run_chosen(&|_| written.keys().map(|test| test.to_string()).collect())?;

    let outcomes = outcomes_of(&ran);
    let Some(traced) = ran.suites.iter().find_map(|suite| suite.traced.as_ref()) else {
        return Ok(false);
    };
    for (test, files) in written {
        let passes_now = outcomes.get(test) == Some(&false);
        if passes_now && files.iter().any(|file| only_reads(test, file, traced)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// What git ignores is a cache or a log, and no part of what is tested.
fn files_written_by_failed_tests<'a>(
    workspace: &Workspace,
    suite: PlannedSuite<'a>,
) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
    let mut written = BTreeMap::new();
    let Some(traced) = &suite.run.traced else { return written };
    for test in suite.failed() {
        if let Some(files) = traced.written_by.get(test) {
            written.insert(test, BTreeSet::from_iter(files.iter().map(String::as_str)));
        }
    }
    if written.is_empty() || !workspace.is_under_git() {
        return BTreeMap::new();
    }
    let tree = workspace.tree();
    for files in written.values_mut() {
        files.retain(|file| tree.lists(file));
    }
    written.retain(|_, files| !files.is_empty());
    written
}

fn only_reads(test: &str, file: &str, traced: &Traced) -> bool {
    let writes = traced.written_by.get(test).is_some_and(|files| files.contains(file));
    !writes && traced.observed.files_used_by(test).is_some_and(|files| files.contains(file))
}
