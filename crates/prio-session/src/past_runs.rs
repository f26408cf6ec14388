//! Past runs with what the repository would have told about each, for a replay.

use prio_core::{History, Run};
use prio_repo::{FileChange, PastChanges};
use prio_suite::TestId;

use crate::error::Error;
use crate::evidence::{TestNames, changed_names};
use crate::stored_suite::StoredSuite;
use crate::warning::Note;

/// The runs of `suite`, with the default branch and the severities of `prio.toml`.
pub(crate) fn history(suite: StoredSuite) -> Result<History, Error> {
    let repo = suite.workspace.repo();
    let config = repo.config()?;
    let mut history = suite.store.history(suite.scope)?;
    history.default_branch.clone_from(&repo.checkout().default_branch);
    let severities: Vec<f64> = history.tests.iter().map(|id| config.severity(id)).collect();
    for run in &mut history.runs {
        for result in &run.results {
            if severities[result.test] != 1.0 {
                run.hints.entry(result.test).or_default().severity = severities[result.test];
            }
        }
    }
    Ok(history)
}

/// The runs of `suite` with the default branch, the severities of `prio.toml`, and what each run's
/// commit changed. The note tells of the commits whose change cannot be had.
pub fn history_with_changes(suite: StoredSuite) -> Result<(History, Option<Note>), Error> {
    let repo = suite.workspace.repo();
    let mut history = history(suite)?;
    let summary = suite.store.summary(suite.scope, &repo.branches(), None)?;
    let mut tests = Vec::new();
    for id in history.tests.iter() {
        let file = summary.find(id).and_then(|number| summary.files[number].clone());
        tests.push(TestId { file, ..TestId::new(id) });
    }
    let names = TestNames::new(&tests);

    let rules = suite.workspace.rules()?;
    let mut changes = PastChanges::new(repo, &rules);
    let mut unknown = Vec::new();
    for run in &mut history.runs {
        match changes.of(run) {
            Ok(files) if files.is_empty() => {}
            Ok(files) => add_hints(run, &files, &names),
            Err(cause) => unknown.push(cause),
        }
    }
    let note = unknown.first().map(|cause| Note::RunsWithoutChange {
        count: unknown.len(),
        all: history.runs.len(),
        cause: cause.clone(),
    });
    Ok((history, note))
}

fn add_hints(run: &mut Run, files: &[FileChange], names: &TestNames) {
    let ran: Vec<usize> = run.executed().iter().map(|result| result.test).collect();
    run.changed = changed_names(files);
    let edited = names.edited_in(files);
    for (&test, affinity) in ran.iter().zip(names.affinity_to(files, &ran)) {
        if edited.contains(&test) || affinity > 0.0 {
            let hints = run.hints.entry(test).or_default();
            hints.edited = edited.contains(&test);
            hints.name_affinity = affinity;
        }
    }
}
