//! Puts what ran into the store, or into a report for `prio record`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, process};

use jiff::Timestamp;
use prio_formats::CoverageReport;
use prio_runners::SuiteRun;
use prio_store::{Batch, Store};

use super::attempt::AttemptedSuite;
use super::confirm::Confirmed;
use super::planning::Answer;
use super::{Session, Summary};
use crate::{Error, RunReport};

/// What all the suites of one command have in common.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub(super) started: Timestamp,
    /// The same, to compare with the times of files.
    pub(super) clock: SystemTime,
    pub(super) dirty: bool,
    pub(super) interrupted: bool,
}

impl Session<'_> {
    pub(super) fn record(&self, confirmed: Confirmed, moment: Moment, summary: &mut Summary) {
        let Confirmed { attempt, mut lessons, .. } = confirmed;
        let mut suites = attempt.suites;
        let (mut reports, mut written) = (Vec::new(), Vec::new());
        if !self.leaves_store_alone() {
            // Where a test runs in several suites, such as under two interpreters, red has the last word.
            suites.sort_by_key(|suite| suite.run.has_failed_test());
        }
        for (number, AttemptedSuite { answer, mut run }) in suites.into_iter().enumerate() {
            let answer = answer.as_ref();
            // An empty shard still reports, or it would count as missing.
            if run.cases.is_empty() && !(self.leaves_store_alone() && answer.is_some()) {
                continue;
            }
            let mut batch = self.batch(answer, &mut run, number, moment);
            if let Some(lessons) = answer.and_then(|answer| lessons.remove(&answer.key)) {
                batch.findings = lessons.findings;
                batch.pairs = lessons.pairs;
            }
            let scope = self.scope(batch.listing.as_ref());
            if !self.leaves_store_alone() {
                written.push(self.write_store(&scope, &batch, &mut run));
            }
            let warnings = &mut summary.warnings;
            let listed_and_recorded = answer.filter(|_| written.last().is_none_or(Result::is_ok));
            let traces =
                listed_and_recorded.map(|it| self.keep_traces(it, run, &batch, moment, warnings));
            let traces = traces.unwrap_or(Ok(None)).unwrap_or_else(|error| {
                warnings.push(format!("this run's traces are not recorded: {error}"));
                None
            });
            if self.leaves_store_alone() {
                let decision = answer.and_then(|answer| answer.decision.as_ref());
                let fingerprint =
                    decision.map(|it| it.planned.fingerprint.clone()).unwrap_or_default();
                let (shard, traces) = (self.plan.shard, Vec::from_iter(traces));
                reports.push(RunReport { scope, fingerprint, shard, batch, traces });
            }
        }
        if !reports.is_empty() {
            written.push(self.write_report(reports));
        }
        let what =
            if written.iter().any(Result::is_ok) { "a part of this run" } else { "this run" };
        match written.into_iter().collect::<Result<Vec<_>, _>>() {
            Ok(paths) => summary.recorded_in = paths.first().map(|path| self.shown(path)),
            Err(error) => summary.warnings.push(format!("{what} is not recorded: {error}")),
        }
    }

    /// The run of the command's suite with this `number`.
    fn batch(
        &self,
        answer: Option<&Answer>,
        run: &mut SuiteRun,
        number: usize,
        Moment { started, dirty, interrupted, .. }: Moment,
    ) -> Batch {
        let decision = answer.and_then(|answer| answer.decision.as_ref());
        let id = match number {
            0 => format!("{started:.3}-{}", process::id()),
            _ => format!("{started:.3}-{}-{number}", process::id()),
        };
        let mut batch = self.repo.batch(&id, &run.cases, dirty);
        let recorded = &mut batch.history.runs[0];
        recorded.time = Some(started.as_millisecond());
        for (result, case) in recorded.results.iter_mut().zip(&run.cases) {
            result.inflated = self.is_slowed(run) || run.warmed_up.contains(&case.id);
        }
        batch.listing = run.listed.take().map(|(listing, _)| listing);
        let listing = batch.listing.as_ref();
        batch.deleted = decision.map(|decision| decision.deleted.clone()).unwrap_or_default();
        let elsewhere = decision.map_or(0, |decision| decision.planned.other_shards.len());
        batch.partial = interrupted
            || listing
                .is_some_and(|it| it.filtered || run.cases.len() + elsewhere < it.tests.len());
        if let Some(report) = run.coverage.take().map(|it| of_whole_passes(it, run)) {
            batch.coverage.push(self.repo.snapshot(report, self.repo.root()));
        }
        batch
    }

    fn is_slowed(&self, run: &SuiteRun) -> bool {
        run.is_slowed || self.coverage && self.runner.description().measures_coverage()
    }

    fn write_store(
        &self,
        scope: &str,
        batch: &Batch,
        run: &mut SuiteRun,
    ) -> Result<PathBuf, Error> {
        let store = self.repo.create_store(&self.store)?;
        store.record(scope, batch, &self.repo.branches())?;
        // They only tune the order, and the next run times them again.
        let mut setups = std::mem::take(&mut run.setups);
        if self.is_slowed(run) {
            let known = store.setup_costs(scope).unwrap_or_default();
            setups.retain(|setup, _| !known.contains_key(setup));
        }
        if !setups.is_empty() {
            let _ = store.save_setup_costs(scope, setups.iter().map(|(id, &it)| (id.as_str(), it)));
        }
        Ok(self.store.clone())
    }

    fn write_report(&self, reports: Vec<RunReport>) -> Result<PathBuf, Error> {
        let own = self.own_report();
        if let Some(folder) = own.as_deref().and_then(Path::parent) {
            fs::create_dir_all(folder)
                .and_then(|()| fs::write(folder.join(".gitignore"), "*\n"))
                .map_err(|cause| prio_formats::Error::io(folder, &cause))?;
        }
        let path = own.or_else(|| self.report.clone()).unwrap_or_default();
        RunReport::write_all(reports, &path)?;
        Ok(path)
    }

    /// Where a shard reports when the user names no file.
    pub(super) fn own_report(&self) -> Option<PathBuf> {
        let shard = self.plan.shard.filter(|_| self.report.is_none())?;
        let name = format!("reports/shard-{}-of-{}.json", shard.index(), shard.count());
        Some(Store::default_path(self.repo.root()).with_file_name(name))
    }

    /// `path` from the current folder, if it lies below.
    fn shown(&self, path: &Path) -> String {
        let below = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
        below.unwrap_or(path).display().to_string()
    }
}

/// A test that failed or was cut short has not shown all that it reaches.
fn of_whole_passes(mut report: CoverageReport, run: &SuiteRun) -> CoverageReport {
    let passed = run.whole_passes();
    report.tests.retain(|test, _| passed.contains(test.as_str()));
    report
}
