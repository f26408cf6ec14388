//! Turns reports into what is to be added to each scope.

use std::path::{Path, PathBuf};

use prio_core::{History, Run};
use prio_store::{Batch, Snapshot, UNSCOPED};

use super::cases::{results_of, set_checkout};
use super::error::RecordError;
use super::files;
use super::inputs::{self, Coverage, Inputs, Results};
use super::junit::JunitRun;
use super::options::RecordOptions;
use super::run_report::RunReport;
use super::shards::{self, ReportFile};
use super::warning::RecordWarning;
use crate::error::Error;
use crate::repository::Repository;
use crate::snapshot::{snapshot, snapshot_at};
use crate::workspace::Workspace;

/// Reads the reports at `paths`. Each suite of `prio run` is added by itself, and all else as one.
pub(super) fn read(
    workspace: &Workspace,
    paths: &[PathBuf],
    options: &RecordOptions,
    warnings: &mut Vec<RecordWarning>,
) -> Result<Vec<RunReport>, Error> {
    let mut paths = paths.to_vec();
    paths.sort_by(|one, other| files::natural_order(one, other));
    let repo = workspace.repo();
    let mut reader =
        Reader { workspace, repo, options, warnings, others: Batch::default(), suites: Vec::new() };
    if options.each {
        for path in paths {
            reader.read_run(&[path])?;
        }
    } else {
        reader.read_run(&paths)?;
    }
    Ok(reader.finish())
}

struct Reader<'a> {
    workspace: &'a Workspace<'a>,
    repo: &'a Repository,
    options: &'a RecordOptions,
    warnings: &'a mut Vec<RecordWarning>,
    /// What came from other tools than `prio run`.
    others: Batch,
    /// What came from `prio run`.
    suites: Vec<RunReport>,
}

impl Reader<'_> {
    fn read_run(&mut self, paths: &[PathBuf]) -> Result<(), Error> {
        let Inputs { results, coverage } = inputs::read(paths, self.warnings)?;
        match results {
            Some(Results::Junit(junit)) => self.add_junit(junit, paths),
            Some(Results::Histories(histories)) => self.add_histories(histories)?,
            Some(Results::RunReports(files)) => self.add_run_reports(files)?,
            None => {}
        }
        if let Some(coverage) = coverage {
            let snapshot = self.snapshot(coverage)?;
            // Coverage beside reports of `prio run` belongs in their scope.
            match self.suites.last_mut() {
                Some(suite) => suite.batch.coverage.push(snapshot),
                None => self.others.coverage.push(snapshot),
            }
        }
        Ok(())
    }

    fn finish(self) -> Vec<RunReport> {
        let mut additions = self.suites;
        if !self.others.history.runs.is_empty() || !self.others.coverage.is_empty() {
            let scope = self.options.scope.as_deref().unwrap_or(UNSCOPED).into();
            additions.insert(0, RunReport { scope, batch: self.others, ..RunReport::default() });
        }
        additions
    }

    /// The reports at `paths` are no edits to the work tree.
    fn add_junit(&mut self, junit: JunitRun, paths: &[PathBuf]) {
        let results = results_of(self.repo, &junit.cases, &mut self.others);
        let mut run = Run::new(&junit.id, results);
        run.time = junit.started;
        if self.is_of_checkout(&junit) {
            set_checkout(self.repo, &mut run, self.workspace.is_dirty_beside(paths));
        }
        self.apply_options(&mut run);
        self.others.history.runs.push(run);
    }

    /// Were an old report taken for today's commit, its tests would look flaky.
    fn is_of_checkout(&self, junit: &JunitRun) -> bool {
        if self.options.each || self.options.commit.is_some() {
            return false;
        }
        let Some(committed) = self.repo.git().commit_time() else { return true };
        let made = self.options.at.or(junit.started).or(junit.written);
        made.is_some_and(|made| made >= committed)
    }

    fn add_histories(&mut self, histories: Vec<History>) -> Result<(), RecordError> {
        if self.options.run.is_some() || self.options.at.is_some() {
            return Err(RecordError::HistoryHasOwnRuns);
        }
        for history in histories {
            for mut run in history.runs {
                for result in &mut run.results {
                    result.test = self.others.history.tests.intern(&history.tests[result.test]);
                }
                self.apply_options(&mut run);
                self.others.history.runs.push(run);
            }
        }
        Ok(())
    }

    fn add_run_reports(&mut self, files: Vec<ReportFile>) -> Result<(), RecordError> {
        let suites = shards::join(files, self.warnings)?;
        if suites.len() > 1 && (self.options.scope.is_some() || self.options.run.is_some()) {
            return Err(RecordError::SeveralSuites);
        }
        for mut suite in suites {
            for run in &mut suite.batch.history.runs {
                self.apply_options(run);
            }
            if let Some(scope) = &self.options.scope {
                suite.move_to(scope);
            }
            self.suites.push(suite);
        }
        Ok(())
    }

    /// What the user says of a run counts for more than what its report says.
    fn apply_options(&self, run: &mut Run) {
        if let Some(id) = &self.options.run {
            run.id.clone_from(id);
        }
        if let Some(commit) = &self.options.commit {
            // A report may be of a commit that this clone lacks.
            run.commit = Some(self.repo.git().commit(commit).unwrap_or_else(|_| commit.clone()));
            run.dirty = false;
        }
        if let Some(time) = self.options.at {
            run.time = Some(time);
        }
        if let Some(branch) = &self.options.branch {
            run.branch = Some(branch.clone());
        }
    }

    /// `coverage` with the sources that it was measured on.
    fn snapshot(&mut self, coverage: Coverage) -> Result<Snapshot, Error> {
        if let Some(commit) = &self.options.commit {
            return snapshot_at(self.repo, coverage.report, Path::new("."), commit);
        }
        let mut snapshot = snapshot(self.repo, coverage.report, Path::new("."));
        if let Some(written) = coverage.written
            && let Some(path) = self.first_file_newer_than(written, &snapshot)
        {
            self.warnings.push(RecordWarning::NewerThanCoverage(path));
            snapshot.commit = None;
        }
        Ok(snapshot)
    }

    fn first_file_newer_than(&self, time: i64, snapshot: &Snapshot) -> Option<String> {
        for path in snapshot.paths() {
            let modified = files::modified(&self.repo.root().join(path));
            if modified.is_some_and(|modified| modified > time) {
                return Some(path.clone());
            }
        }
        None
    }
}
