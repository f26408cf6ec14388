//! The one place that knows where results go.

mod report_file;
mod store_writer;
mod suite_record;

use std::path::{Path, PathBuf};
use std::time::Instant;

use prio_accounts::Account;
use prio_repo::{Job, Repository, RunReport};
use prio_store::Store;

use self::report_file::ReportFile;
use self::store_writer::StoreWriter;
pub(crate) use self::suite_record::{FilesAfterRun, SuiteRecord};
use crate::options::RunOptions;
use crate::sharing::{Sender, Sharing};
use crate::warning::Warning;

/// Where a run's results go: to the store or to a report, and from CI also to the bucket.
pub(crate) struct Destination {
    pub(crate) store: StoreWriter,
    /// A file for `prio record`, in place of the store. Every shard must plan from the same state.
    report: Option<ReportFile>,
}

/// All that a run has to keep.
pub(crate) struct Results<'a> {
    pub(crate) suites: Vec<SuiteRecord>,
    pub(crate) job: Job,
    /// When prio started.
    pub(crate) started: Instant,
    pub(crate) files: FilesAfterRun<'a>,
    /// The store as the run read it.
    pub(crate) known: Option<&'a Store>,
    pub(crate) sharing: Option<&'a Sharing>,
}

/// Where they went.
#[derive(Debug, Default)]
pub struct Recorded {
    /// The store or the report that has them all.
    pub file: Option<PathBuf>,
    /// The bucket's prefix that has them.
    pub shared: Option<String>,
}

impl Destination {
    pub(crate) fn of(options: &RunOptions, root: &Path) -> Self {
        Self {
            store: StoreWriter::new(options.store.clone()),
            report: ReportFile::of(options, root),
        }
    }

    pub(crate) fn remove_earlier_report(&self) {
        if let Some(report) = &self.report {
            report.remove_earlier();
        }
    }

    /// It is saved before the tests run, since the order that hangs or crashes is the one to repeat.
    pub(crate) fn save_order(&self, repo: &Repository, scope: &str, tests: &[&str]) {
        // If the store cannot be written, saving the results will say so.
        if self.report.is_none()
            && let Ok(store) = self.store.open(repo)
        {
            let _ = store.save_order(scope, tests);
        }
    }

    pub(crate) fn save(&self, mut results: Results, warnings: &mut Vec<Warning>) -> Recorded {
        // An empty shard still reports, or it would count as missing.
        results.suites.retain(|suite| suite.has_results() || suite.key.is_some());
        if results.suites.is_empty() {
            return Recorded::default();
        }
        if let Some(known) = results.known {
            results.suites.iter_mut().for_each(|suite| suite.forget_slowed_setups(known));
        }
        close(&mut results.job.account, results.started);
        let writer = results.sharing.filter(|sharing| sharing.writes);
        let sender = writer
            .map(|sharing| Sender::new(&sharing.remote, results.files.workspace, &results.job));
        match &self.report {
            Some(report) => self.save_as_report(report, results, sender, warnings),
            None => self.save_in_store(results, sender, warnings),
        }
    }

    fn save_in_store(
        &self,
        results: Results,
        sender: Option<Sender>,
        warnings: &mut Vec<Warning>,
    ) -> Recorded {
        let Results { suites, mut job, started, files, .. } = results;
        if let Some(sender) = &sender {
            for suite in &suites {
                sender.queue_run(&suite.scope, &suite.batch, &suite.setup_costs);
            }
        }
        let (saved, is_whole) = self.store.save(suites, &files, warnings);
        let store = self.store.open(files.workspace.repo()).ok();
        if let Some(sender) = &sender {
            sender.send_results(store.as_deref());
            if let Some(store) = &store {
                saved.iter().for_each(|run| sender.follow_up(store, run));
            }
        }

        close(&mut job.account, started);
        let mut recorded = Recorded::default();
        if is_whole && let Some(store) = &store {
            if let Err(error) = store.save_job(&job.account, &job.left_out) {
                warnings.push(Warning::AccountNotRecorded(error.into()));
            }
            if !saved.is_empty() {
                recorded.file = Some(self.store.path.clone());
            }
        }
        recorded.shared = sender.and_then(|sender| sender.finish(&job.account));
        recorded
    }

    fn save_as_report(
        &self,
        file: &ReportFile,
        results: Results,
        sender: Option<Sender>,
        warnings: &mut Vec<Warning>,
    ) -> Recorded {
        let Results { suites, mut job, started, files, known, sharing } = results;
        let sharded_run = sharing.and_then(|sharing| sharing.sharded_run.as_ref());
        let mut reports: Vec<RunReport> = Vec::new();
        for suite in suites {
            let key = suite.key.clone();
            let report = reports.push_mut(file.report_of(suite, &files, known, warnings));
            match (&sender, sharded_run, key) {
                (Some(sender), Some(run), Some(key)) => sender.queue_part(run, &key, report),
                // With no plan, every shard has run every test.
                (Some(sender), ..) => {
                    sender.queue_run(&report.scope, &report.batch, &report.setup_costs);
                }
                (None, ..) => {}
            }
        }
        if let Some(sender) = &sender {
            sender.send_results(self.store.open(files.workspace.repo()).ok().as_deref());
        }

        close(&mut job.account, started);
        let shared = sender.and_then(|sender| sender.finish(&job.account));
        reports[0].jobs.push(job);
        if let Err(error) = file.write(&reports) {
            warnings.push(Warning::NotRecorded(error));
            return Recorded { file: None, shared };
        }
        Recorded { file: Some(file.path.clone()), shared }
    }
}

/// All the time since prio `started` that the command did not take is prio's own.
fn close(account: &mut Account, started: Instant) {
    let times = &mut account.times;
    times.own = (started.elapsed().as_secs_f64() - times.runner - times.confirming).max(0.0);
}
