//! Reads all that a runner process has left in its folder.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use super::listing::Listed;
use super::logging;
use super::particulars::Particulars;
use super::suite::{SuiteFolder, files_with_extension, messages_in};
use super::tally::Tally;
use super::traces::TraceJoiner;
use crate::preserved::Preserved;
use crate::ran::{Ran, SuiteRun, Traced};
use crate::warning::Warning;

pub(super) struct Reader<'a> {
    pub(super) root: &'a Path,
    pub(super) particulars: &'a dyn Particulars,
    /// When the command started.
    pub(super) started: SystemTime,
}

impl Reader<'_> {
    /// `ran` tells how the command ended, and gets the warnings. `was_stopped` says that the
    /// failure of another suite has ended this one.
    pub(super) fn read(&self, suite: SuiteFolder, was_stopped: bool, ran: &mut Ran) -> SuiteRun {
        if let Err(error) = put_back_kept_files(&suite.path.join("kept")) {
            ran.warn(Warning::NotPutBack(error.into()));
        }
        let is_called_off = ran.interrupted || was_stopped;
        let logs = suite.logs();
        let mut tally = Tally::default();
        for log in &logs {
            tally.add_log(messages_in(log));
        }
        for text in tally.warnings.drain(..) {
            ran.warn(Warning::FromPlugin(text));
        }
        if let Some(listed) = suite.listed()
            && suite.trace_files().len() < tally.tracers
            && tally.has_results()
            && !is_called_off
        {
            ran.warn(Warning::TracesLost(listed.listing.runner.clone()));
        }

        // Where a log breaks off, nothing is known of the rest, which may hold a failure.
        let has_lost_results = has_lost_results(&logs, suite.listed());
        let traced = if has_lost_results { None } else { self.traces(&suite, &tally) };
        if !has_lost_results && !is_called_off {
            let has_tests = suite.listed().is_some_and(|listed| !listed.listing.tests.is_empty());
            tally.infer_failures(ran.code, has_tests);
        }

        let mut run = tally.finish();
        run.has_lost_results = has_lost_results;
        run.is_slowed |= traced.as_ref().is_some_and(has_counted_calls);
        run.traced = traced;
        match self.particulars.coverage(&suite.path) {
            Ok(coverage) => run.coverage = coverage,
            Err(error) => ran.warn(Warning::no_coverage(error)),
        }
        if let Some((listed, call)) = suite.listed {
            // A runner charges a set-up to whichever test happens to come first.
            run.share_setups(&listed.listing.tests);
            self.particulars.complete_run(&suite.path, &listed.listing, &mut run, ran);
            run.listed = Some((listed.listing, call));
        }
        logging::run(&run);
        run
    }

    fn traces(&self, suite: &SuiteFolder, tally: &Tally) -> Option<Traced> {
        let listed = suite.listed()?;
        let mut joiner = TraceJoiner::new(listed, tally.runs_of_repeated())?;
        for file in suite.trace_files() {
            for part in messages_in(&file) {
                joiner.add(part);
            }
        }
        joiner.finish(self.root, self.particulars, self.started)
    }
}

/// A tracer of modules that also knows the idle functions has had the engine count every call.
fn has_counted_calls(traced: &Traced) -> bool {
    !traced.observed.links.is_empty() && !traced.observed.lacks_functions
}

/// A process makes its log read-only while that lacks events, and may have had no room for one.
fn has_lost_results(logs: &[PathBuf], listed: Option<&Listed>) -> bool {
    let expected = listed.map_or(1, |listed| listed.logs);
    logs.len() < expected || logs.iter().any(|log| is_read_only(log))
}

fn is_read_only(file: &Path) -> bool {
    fs::metadata(file).is_ok_and(|metadata| metadata.permissions().readonly())
}

/// Undoes what a trial has changed, where its process did not live to do that itself.
fn put_back_kept_files(folder: &Path) -> io::Result<()> {
    let mut preserved = Preserved::default();
    for entry in files_with_extension(folder, "path") {
        let path = PathBuf::from(fs::read_to_string(&entry)?);
        preserved.add_copy(&path, &entry.with_extension("copy"))?;
    }
    preserved.put_back()
}
