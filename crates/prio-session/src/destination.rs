//! The one place that knows where results go.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use prio_impact::{Observed, Traces};
use prio_repo::{Error, Repository, RunReport, StoredTraces, TracesUpdate, WorkTree, Workspace};
use prio_store::{Batch, Store};
use prio_suite::SetupCosts;
use prio_techniques::Shard;

use crate::options::RunOptions;
use crate::warning::Warning;

/// Where a run's results go.
pub(crate) enum Destination {
    Store(StoreWriter),
    /// A file for `prio record`. Every shard must plan from the same store, so none may write to it.
    Report(ReportFile),
}

/// The store, opened to write when that is first needed.
pub(crate) struct StoreWriter {
    path: PathBuf,
    opened: RefCell<Option<Rc<Store>>>,
}

pub(crate) struct ReportFile {
    path: PathBuf,
    shard: Option<Shard>,
    /// Whether it lies in prio's own folder, since the user has named none.
    is_prios_own: bool,
}

/// One suite's run, ready to be kept.
pub(crate) struct SuiteRecord {
    pub(crate) scope: String,
    pub(crate) batch: Batch,
    /// That of its plan, by which `prio record` tells that shards belong together.
    pub(crate) fingerprint: String,
    pub(crate) was_listed: bool,
    pub(crate) has_failed_test: bool,
    pub(crate) setup_costs: SetupCosts,
    /// Whether a tracer made its tests and set-ups take much longer.
    pub(crate) is_slowed: bool,
    pub(crate) observed: Option<Observed>,
    /// What prio itself has taken for this suite so far.
    pub(crate) own_seconds: f64,
    /// What the runner took, if this was its one whole and green run.
    pub(crate) whole_seconds: Option<f64>,
}

impl Destination {
    pub(crate) fn of(options: &RunOptions, root: &Path) -> Self {
        let shard = options.plan.shard;
        if let Some(path) = &options.report {
            return Self::Report(ReportFile { path: path.clone(), shard, is_prios_own: false });
        }
        if let Some(part) = shard {
            let name = format!("reports/shard-{}-of-{}.json", part.index(), part.count());
            let path = Store::default_path(root).with_file_name(name);
            return Self::Report(ReportFile { path, shard, is_prios_own: true });
        }
        Self::Store(StoreWriter { path: options.store.clone(), opened: RefCell::new(None) })
    }

    /// If this shard never gets to report, an earlier report must not stand in for it.
    pub(crate) fn remove_earlier_report(&self) {
        if let Self::Report(report) = self
            && report.is_prios_own
        {
            let _ = fs::remove_file(&report.path);
        }
    }

    /// It is saved before the tests run, since the order that hangs or crashes is the one to repeat.
    pub(crate) fn save_order(&self, repo: &Repository, scope: &str, tests: &[&str]) {
        let Self::Store(writer) = self else { return };
        // If the store cannot be written, saving the results will say so.
        if let Ok(store) = writer.open(repo) {
            let _ = store.save_order(scope, tests);
        }
    }

    /// Keeps `suites`, and gives the file that has them all. `known` is the store as the run read it.
    pub(crate) fn save(
        &self,
        suites: Vec<SuiteRecord>,
        files: &FilesAfterRun,
        known: Option<&Store>,
        warnings: &mut Vec<Warning>,
    ) -> Option<PathBuf> {
        match self {
            Self::Store(writer) => writer.save(suites, files, warnings),
            Self::Report(report) => report.save(suites, files, known, warnings),
        }
    }
}

/// What the traces of a run hold for.
pub(crate) struct FilesAfterRun<'a> {
    pub(crate) workspace: &'a Workspace<'a>,
    /// `None` if no suite was traced.
    pub(crate) tree: Option<WorkTree<'a>>,
}

impl StoreWriter {
    /// A test may have deleted the file since it was opened.
    fn open(&self, repo: &Repository) -> Result<Rc<Store>, Error> {
        if let Some(store) = &*self.opened.borrow()
            && !store.is_stale()
        {
            return Ok(Rc::clone(store));
        }
        let store = Rc::new(repo.create_store(&self.path)?);
        self.opened.replace(Some(Rc::clone(&store)));
        Ok(store)
    }

    fn save(
        &self,
        mut suites: Vec<SuiteRecord>,
        files: &FilesAfterRun,
        warnings: &mut Vec<Warning>,
    ) -> Option<PathBuf> {
        suites.retain(SuiteRecord::has_results);
        // Where a test runs in several suites, such as under two interpreters, red has the last word.
        suites.sort_by_key(|suite| suite.has_failed_test);

        let mut is_any_saved = false;
        let mut first_error = None;
        for mut suite in suites {
            match self.save_results(&mut suite, files.workspace.repo()) {
                Ok(store) => {
                    is_any_saved = true;
                    if let Err(error) = save_traces(&store, suite, files) {
                        warnings.push(Warning::TracesNotRecorded(error));
                    }
                }
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        match first_error {
            Some(error) if is_any_saved => warnings.push(Warning::PartNotRecorded(error)),
            Some(error) => warnings.push(Warning::NotRecorded(error)),
            None if is_any_saved => return Some(self.path.clone()),
            None => {}
        }
        None
    }

    fn save_results(&self, suite: &mut SuiteRecord, repo: &Repository) -> Result<Rc<Store>, Error> {
        let store = self.open(repo)?;
        store.record(&suite.scope, &suite.batch, &repo.branches())?;
        if let Some(seconds) = suite.whole_seconds {
            let tests = suite.batch.history.runs.iter().map(|run| run.results.len()).sum();
            // It only informs an estimate.
            let _ = store.save_timing(&suite.scope, suite.observed.is_some(), tests, seconds);
        }
        if suite.is_slowed {
            let known = store.setup_costs(&suite.scope).unwrap_or_default();
            suite.setup_costs.retain(|setup, _| !known.contains_key(setup));
        }
        if !suite.setup_costs.is_empty() {
            let costs = suite.setup_costs.iter().map(|(setup, &seconds)| (setup.as_str(), seconds));
            // They only tune the order, and the next run times them again.
            let _ = store.save_setup_costs(&suite.scope, costs);
        }
        Ok(store)
    }
}

fn save_traces(store: &Store, suite: SuiteRecord, files: &FilesAfterRun) -> Result<(), Error> {
    let (Some(observed), Some(tree)) = (suite.observed, &files.tree) else { return Ok(()) };
    let rules = files.workspace.rules()?;
    let interpreter = observed.interpreter.clone();
    let environment = observed.environment.clone();
    let started = Instant::now();
    let update = TracesUpdate {
        scope: &suite.scope,
        interpreter: &interpreter,
        environment: Some(&environment),
        batch: &suite.batch,
        tree,
        rules: &rules,
    };
    update.save(store, |earlier| {
        let mut traces = observed.into_traces(tree, &rules, earlier);
        traces.own_seconds = suite.own_seconds + started.elapsed().as_secs_f64();
        traces
    })
}

impl ReportFile {
    fn save(
        &self,
        mut suites: Vec<SuiteRecord>,
        files: &FilesAfterRun,
        known: Option<&Store>,
        warnings: &mut Vec<Warning>,
    ) -> Option<PathBuf> {
        // An empty shard still reports, or it would count as missing.
        suites.retain(|suite| suite.has_results() || suite.was_listed);
        if suites.is_empty() {
            return None;
        }
        let mut reports = Vec::new();
        for mut suite in suites {
            let traces = traces_for_report(&mut suite, files, known).unwrap_or_else(|error| {
                warnings.push(Warning::TracesNotRecorded(error));
                None
            });
            reports.push(RunReport {
                scope: suite.scope,
                fingerprint: suite.fingerprint,
                shard: self.shard,
                batch: suite.batch,
                traces: Vec::from_iter(traces),
            });
        }
        if let Err(error) = self.write(reports) {
            warnings.push(Warning::NotRecorded(error));
            return None;
        }
        Some(self.path.clone())
    }

    fn write(&self, reports: Vec<RunReport>) -> Result<(), Error> {
        if self.is_prios_own
            && let Some(folder) = self.path.parent()
        {
            fs::create_dir_all(folder)
                .and_then(|()| fs::write(folder.join(".gitignore"), "*\n"))
                .map_err(|cause| prio_formats::Error::io(folder, &cause))?;
        }
        RunReport::write_all(reports, &self.path)
    }
}

fn traces_for_report(
    suite: &mut SuiteRecord,
    files: &FilesAfterRun,
    known: Option<&Store>,
) -> Result<Option<Traces>, Error> {
    let (Some(observed), Some(tree)) = (suite.observed.take(), &files.tree) else {
        return Ok(None);
    };
    let rules = files.workspace.rules()?;
    let started = Instant::now();
    // The earlier traces only save parsing, so a store that cannot be read does no harm.
    let earlier = known
        .and_then(|store| {
            let interpreter = Some(observed.interpreter.as_str());
            StoredTraces::load(files.workspace, store, &suite.scope, interpreter, None).ok()
        })
        .unwrap_or(StoredTraces::Missing);
    let mut traces = observed.into_traces(tree, &rules, earlier.found());
    traces.own_seconds = suite.own_seconds + started.elapsed().as_secs_f64();
    Ok(Some(traces))
}

impl SuiteRecord {
    fn has_results(&self) -> bool {
        self.batch.history.runs.iter().any(|run| !run.results.is_empty())
    }
}
