//! Results into the store.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Instant;

use prio_repo::{Error, Repository, SavedTraces, TracesUpdate};
use prio_store::Store;

use super::suite_record::{FilesAfterRun, SuiteRecord};
use crate::sharing::SavedRun;
use crate::warning::Warning;

/// The store, opened to write when that is first needed.
pub(crate) struct StoreWriter {
    pub(super) path: PathBuf,
    opened: RefCell<Option<Rc<Store>>>,
}

impl StoreWriter {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path, opened: RefCell::new(None) }
    }

    /// A test may have deleted the file since it was opened.
    pub(crate) fn open(&self, repo: &Repository) -> Result<Rc<Store>, Error> {
        if let Some(store) = &*self.opened.borrow()
            && !store.is_stale()
        {
            return Ok(Rc::clone(store));
        }
        let store = Rc::new(repo.create_store(&self.path)?);
        self.opened.replace(Some(Rc::clone(&store)));
        Ok(store)
    }

    /// Gives the runs that it has saved, and whether those are all.
    pub(super) fn save(
        &self,
        mut suites: Vec<SuiteRecord>,
        files: &FilesAfterRun,
        warnings: &mut Vec<Warning>,
    ) -> (Vec<SavedRun>, bool) {
        suites.retain(SuiteRecord::has_results);
        // Where a test runs in several suites, such as under two interpreters, red has the last word.
        suites.sort_by_key(|suite| suite.has_failed_test);

        let mut saved = Vec::new();
        let mut first_error = None;
        for suite in suites {
            match self.save_results(&suite, files.workspace.repo()) {
                Ok(store) => {
                    let run = saved.push_mut(SavedRun::of(&suite.scope, &suite.batch));
                    match save_traces(&store, suite, files) {
                        Ok(state) => run.states.extend(state),
                        Err(error) => warnings.push(Warning::TracesNotRecorded(error)),
                    }
                }
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        let is_whole = first_error.is_none();
        match first_error {
            Some(error) if saved.is_empty() => warnings.push(Warning::NotRecorded(error)),
            Some(error) => warnings.push(Warning::PartNotRecorded(error)),
            None => {}
        }
        (saved, is_whole)
    }

    fn save_results(&self, suite: &SuiteRecord, repo: &Repository) -> Result<Rc<Store>, Error> {
        let store = self.open(repo)?;
        store.record(&suite.scope, &suite.batch, &repo.branches())?;
        if let Some(seconds) = suite.whole_seconds {
            let tests = suite.batch.history.runs.iter().map(|run| run.results.len()).sum();
            // It only informs an estimate.
            let _ = store.save_timing(&suite.scope, suite.observed.is_some(), tests, seconds);
        }
        if !suite.setup_costs.is_empty() {
            let costs = suite.setup_costs.iter().map(|(setup, &seconds)| (setup.as_str(), seconds));
            // They only tune the order, and the next run times them again.
            let _ = store.save_setup_costs(&suite.scope, costs);
        }
        Ok(store)
    }
}

fn save_traces(
    store: &Store,
    suite: SuiteRecord,
    files: &FilesAfterRun,
) -> Result<Option<SavedTraces>, Error> {
    let (Some(observed), Some(tree)) = (suite.observed, &files.tree) else { return Ok(None) };
    let rules = files.workspace.rules()?;
    let interpreter = observed.interpreter.clone();
    let environment = observed.environment.clone();
    let started = Instant::now();
    let update = TracesUpdate {
        repo: files.workspace.repo(),
        scope: &suite.scope,
        interpreter: &interpreter,
        environment: Some(&environment),
        batch: &suite.batch,
        tree,
        rules: &rules,
    };
    let saved = update.save(store, |earlier| {
        let mut traces = observed.into_traces(tree, &rules, earlier);
        traces.own_seconds = suite.own_seconds + started.elapsed().as_secs_f64();
        traces
    })?;
    Ok(Some(saved))
}
