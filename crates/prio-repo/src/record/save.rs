//! Writes what the reports hold to the store, and counts it.

use std::path::{Path, PathBuf};

use prio_core::{Outcome, Run};
use prio_store::{Batch, Store};
use serde::Serialize;

use super::additions;
use super::options::RecordOptions;
use super::run_report::RunReport;
use super::warning::RecordWarning;
use crate::error::Error;
use crate::repository::Repository;
use crate::stored_traces::{SavedTraces, TracesUpdate};
use crate::workspace::Workspace;

/// What was added.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Recorded {
    /// The runs that the store did not have. The other counts are of these.
    pub runs: usize,
    /// Their results.
    pub cases: usize,
    /// Those that passed.
    pub passed: usize,
    /// Those that failed.
    pub failed: usize,
    /// Those that were skipped.
    pub skipped: usize,
    /// The sum of their durations.
    pub seconds: f64,
    /// The tests whose coverage was added.
    pub covered_tests: usize,
    /// The ids of the runs that the store already had.
    pub repeated: Vec<String>,
    /// What was doubtful in the reports.
    #[serde(skip)]
    pub warnings: Vec<RecordWarning>,
}

impl Recorded {
    /// `added` says for each run of `batch` whether it was new to the store.
    fn count_batch(&mut self, batch: &Batch, added: &[bool]) {
        for (run, &is_new) in batch.history.runs.iter().zip(added) {
            if is_new {
                self.count_run(run);
            } else {
                self.repeated.push(run.id.clone());
            }
        }
        for snapshot in &batch.coverage {
            self.covered_tests += snapshot.report.tests.len();
        }
    }

    fn count_run(&mut self, run: &Run) {
        self.runs += 1;
        self.cases += run.results.len();
        for result in &run.results {
            self.seconds += result.seconds;
            match result.outcome {
                Outcome::Passed => self.passed += 1,
                Outcome::Failed => self.failed += 1,
                Outcome::Skipped => self.skipped += 1,
            }
        }
    }
}

/// Adds the reports at `paths`, which are files or folders of them, to the store at `store`.
pub fn record(
    repo: &Repository,
    store: &Path,
    paths: &[PathBuf],
    options: &RecordOptions,
) -> Result<Recorded, Error> {
    // A bad `prio.toml` is refused before anything is written.
    repo.config()?;
    let workspace = Workspace::new(repo, store);
    let mut recorded = Recorded::default();
    let additions = additions::read(&workspace, paths, options, &mut recorded.warnings)?;

    let store = repo.create_store(store)?;
    for addition in additions {
        let added = store.record(&addition.scope, &addition.batch, &repo.branches())?;
        recorded.count_batch(&addition.batch, &added);
        // The traces of a run that was recorded before would replace newer ones.
        if added.contains(&true) {
            record_the_rest(&workspace, &store, addition)?;
        }
    }
    Ok(recorded)
}

/// Adds one whole run, and gives the passing states that it has led to.
pub fn record_run(
    workspace: &Workspace,
    store: &Store,
    run: RunReport,
) -> Result<Vec<SavedTraces>, Error> {
    store.record(&run.scope, &run.batch, &workspace.repo().branches())?;
    record_the_rest(workspace, store, run)
}

/// What a report has beside its batch.
fn record_the_rest(
    workspace: &Workspace,
    store: &Store,
    report: RunReport,
) -> Result<Vec<SavedTraces>, Error> {
    let RunReport { scope, batch, traces, setup_costs, jobs, .. } = report;
    for job in &jobs {
        store.save_job(&job.account, &job.left_out)?;
    }
    if !setup_costs.is_empty() {
        let costs = setup_costs.iter().map(|(setup, &seconds)| (setup.as_str(), seconds));
        store.save_setup_costs(&scope, costs)?;
    }
    let mut saved: Vec<SavedTraces> = Vec::new();
    if traces.is_empty() {
        return Ok(saved);
    }
    let rules = workspace.rules()?;
    let tree = workspace.tree();
    for newer in traces {
        let interpreter = newer.interpreter.clone();
        let update = TracesUpdate {
            repo: workspace.repo(),
            scope: &scope,
            interpreter: &interpreter,
            environment: None,
            batch: &batch,
            tree: &tree,
            rules: &rules,
        };
        // Each shard's state has those of the shards before it.
        saved.retain(|earlier| earlier.interpreter != interpreter);
        saved.push(update.save(store, |_| newer)?);
    }
    Ok(saved)
}
