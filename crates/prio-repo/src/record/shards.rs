//! Joins the reports of a run's shards.

use std::collections::HashMap;
use std::path::PathBuf;

use prio_core::{Outcome, Run, TestResult};
use prio_store::{Batch, Snapshot};
use prio_suite::hex_digest;
use prio_techniques::Shard;

use super::error::{RecordError, TwoReports};
use super::files::earliest;
use super::run_report::RunReport;

/// How many missing shards a message names.
const MISSING_SHARDS_NAMED: usize = 10;

/// What one `prio run` wrote: a report for each suite that its command started.
pub(super) struct ReportFile {
    pub(super) path: PathBuf,
    pub(super) suites: Vec<RunReport>,
}

/// One shard's report of one suite. A run that was not divided is shard 1 of 1.
struct ShardReport {
    path: PathBuf,
    report: RunReport,
}

impl ShardReport {
    fn run(&self) -> &Run {
        &self.report.batch.history.runs[0]
    }

    fn index(&self) -> usize {
        self.report.shard.map_or(1, Shard::index)
    }

    fn count(&self) -> usize {
        self.report.shard.map_or(1, Shard::count)
    }

    fn has_same_plan_as(&self, other: &Self) -> bool {
        self.count() == other.count()
            && self.run().commit == other.run().commit
            && self.report.fingerprint == other.report.fingerprint
    }
}

/// The report of the whole run, for each suite that every one of `files` has a part of.
pub(super) fn join(files: Vec<ReportFile>) -> Result<Vec<RunReport>, RecordError> {
    for [one, other] in files.array_windows() {
        if one.suites.len() != other.suites.len() {
            let reports = TwoReports(one.path.clone(), other.path.clone());
            return Err(RecordError::UnequalSuites(reports));
        }
    }
    let mut shards_by_suite: Vec<Vec<ShardReport>> = Vec::new();
    for file in files {
        shards_by_suite.resize_with(file.suites.len(), Vec::new);
        for (shards, report) in shards_by_suite.iter_mut().zip(file.suites) {
            shards.push(ShardReport { path: file.path.clone(), report });
        }
    }
    shards_by_suite.into_iter().map(join_suite).collect()
}

/// There is at least one of `shards`.
fn join_suite(mut shards: Vec<ShardReport>) -> Result<RunReport, RecordError> {
    shards.sort_by_key(ShardReport::index);
    for [one, other] in shards.array_windows() {
        check_fit_together(one, other)?;
    }
    check_none_is_missing(&shards)?;
    check_no_test_ran_twice(&shards)?;

    let id = match shards.as_slice() {
        [only] => only.run().id.clone(),
        several => hex_digest(several.iter().map(|shard| &shard.run().id)),
    };
    let mut whole = shards.remove(0).report;
    whole.shard = None;
    whole.batch.history.runs[0].id = id;
    for shard in shards {
        whole.traces.extend(shard.report.traces);
        add_shard(&mut whole.batch, shard.report.batch);
    }
    add_failures_found_in_confirming(&mut whole.batch);
    Ok(whole)
}

fn check_fit_together(one: &ShardReport, other: &ShardReport) -> Result<(), RecordError> {
    let reports = TwoReports(one.path.clone(), other.path.clone());
    if one.count() == 1 && other.count() == 1 {
        return Err(RecordError::WholeRuns(reports));
    }
    if one.report.scope != other.report.scope {
        return Err(RecordError::DifferentScopes(reports));
    }
    if !one.has_same_plan_as(other) {
        return Err(RecordError::DifferentPlans(reports));
    }
    if one.index() == other.index() {
        return Err(RecordError::SameShard { reports, index: one.index(), count: one.count() });
    }
    Ok(())
}

/// `shards` are sorted, and fit together.
fn check_none_is_missing(shards: &[ShardReport]) -> Result<(), RecordError> {
    let count = shards[0].count();
    let mut first_missing = Vec::new();
    for index in 1..=count {
        if shards.binary_search_by_key(&index, ShardReport::index).is_err() {
            first_missing.push(index);
        }
        // The count comes from a file, and may be huge.
        if first_missing.len() == MISSING_SHARDS_NAMED {
            break;
        }
    }
    if first_missing.is_empty() {
        return Ok(());
    }
    let has_more = count - shards.len() > MISSING_SHARDS_NAMED;
    Err(RecordError::MissingShards { first_missing, has_more, count })
}

/// Shards that had no plan agree on that, and yet each has run every test.
fn check_no_test_ran_twice(shards: &[ShardReport]) -> Result<(), RecordError> {
    let mut ran_in: HashMap<&str, &PathBuf> = HashMap::new();
    for shard in shards {
        for result in shard.run().executed() {
            let test = &shard.report.batch.history.tests[result.test];
            if let Some(earlier) = ran_in.insert(test, &shard.path) {
                let reports = TwoReports(earlier.clone(), shard.path.clone());
                return Err(RecordError::TestRanTwice { reports, test: test.into() });
            }
        }
    }
    Ok(())
}

fn add_shard(whole: &mut Batch, shard: Batch) {
    whole.partial |= shard.partial;
    whole.pairs.extend(shard.pairs);
    for (test, finding) in shard.findings {
        // What one shard saw fail, no other clears.
        let has_failed = whole.findings.get(&test).is_some_and(|known| known.is_failure());
        if !has_failed {
            whole.findings.insert(test, finding);
        }
    }
    for snapshot in shard.coverage {
        add_coverage(&mut whole.coverage, snapshot);
    }

    let run = &mut whole.history.runs[0];
    let part = &shard.history.runs[0];
    run.time = earliest(run.time, part.time);
    run.dirty |= part.dirty;
    for mut result in part.results.iter().copied() {
        result.test = whole.history.tests.intern(&shard.history.tests[result.test]);
        run.results.push(result);
    }
}

/// A shard that confirms runs other shards' tests too, and may see one fail that passed in its own.
fn add_failures_found_in_confirming(batch: &mut Batch) {
    let results = &mut batch.history.runs[0].results;
    let rows: HashMap<usize, usize> = results.iter().map(|result| result.test).zip(0..).collect();
    for (test, finding) in &batch.findings {
        if !finding.is_failure() {
            continue;
        }
        let test = batch.history.tests.intern(test);
        match rows.get(&test) {
            Some(&row) => results[row].outcome = Outcome::Failed,
            None => results.push(TestResult::new(test, 0.0, Outcome::Failed)),
        }
    }
}

/// Shards make one snapshot, since what one of them cached or ran at import holds for all.
fn add_coverage(all: &mut Vec<Snapshot>, snapshot: Snapshot) {
    match all.iter_mut().find(|other| snapshot.agrees_with(other)) {
        Some(other) => {
            other.report.merge(snapshot.report);
            other.sources.extend(snapshot.sources);
            other.untracked.extend(snapshot.untracked);
        }
        None => all.push(snapshot),
    }
}
