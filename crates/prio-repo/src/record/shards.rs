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
use super::warning::RecordWarning;

/// How many missing shards a message names.
const MISSING_SHARDS_NAMED: usize = 10;

/// What one `prio run` wrote: a report for each suite that its command started.
pub(super) struct ReportFile {
    pub(super) path: PathBuf,
    pub(super) suites: Vec<RunReport>,
}

impl ReportFile {
    /// Which shard of which plan it is, if it is one of several.
    fn part_and_time(&self) -> Option<(String, Option<i64>)> {
        let RunReport { scope, fingerprint, shard, batch, .. } = self.suites.first()?;
        let shard = shard.filter(|shard| shard.count() > 1)?;
        let run = &batch.history.runs[0];
        Some((format!("{shard} {fingerprint} {:?} {scope}", run.commit), run.time))
    }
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
pub(super) fn join(
    mut files: Vec<ReportFile>,
    warnings: &mut Vec<RecordWarning>,
) -> Result<Vec<RunReport>, RecordError> {
    let replaced = take_earlier_attempts(&mut files, warnings);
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
    let mut suites = Vec::new();
    for shards in shards_by_suite {
        suites.push(join_suite(shards)?);
    }
    // Their time was spent all the same.
    if let Some(first) = suites.first_mut() {
        let run = first.batch.history.runs[0].id.clone();
        first.jobs.extend(replaced.into_iter().flat_map(|file| file.suites).flat_map(|it| it.jobs));
        for job in suites.iter_mut().flat_map(|suite| &mut suite.jobs) {
            job.account.run.clone_from(&run);
        }
    }
    Ok(suites)
}

/// Takes out the reports of the shards that were run again later, with the same plan.
fn take_earlier_attempts(
    files: &mut Vec<ReportFile>,
    warnings: &mut Vec<RecordWarning>,
) -> Vec<ReportFile> {
    let mut latest: HashMap<String, Option<i64>> = HashMap::new();
    for (part, time) in files.iter().filter_map(ReportFile::part_and_time) {
        let known = latest.entry(part).or_default();
        *known = time.max(*known);
    }
    let is_earlier = |file: &mut ReportFile| {
        file.part_and_time().is_some_and(|(part, time)| time.is_some() && time < latest[&part])
    };
    let earlier: Vec<ReportFile> = files.extract_if(.., is_earlier).collect();
    warnings.extend(earlier.iter().map(|file| RecordWarning::RunAgain(file.path.clone())));
    earlier
}

/// There is at least one of `shards`.
fn join_suite(mut shards: Vec<ShardReport>) -> Result<RunReport, RecordError> {
    shards.sort_by_key(ShardReport::index);
    for [one, other] in shards.array_windows() {
        check_fit_together(one, other)?;
    }
    check_none_is_missing(&shards)?;
    check_no_test_ran_twice(&shards)?;
    Ok(join_parts(shards.into_iter().map(|shard| shard.report).collect()))
}

/// One run of `parts`, of which there is at least one, in the order of their shards. A test that
/// several have run counts once, and as failed if it failed in any.
pub fn join_parts(mut parts: Vec<RunReport>) -> RunReport {
    let id = match parts.as_slice() {
        [only] => only.batch.history.runs[0].id.clone(),
        several => hex_digest(several.iter().map(|part| &part.batch.history.runs[0].id)),
    };
    let mut whole = parts.remove(0);
    whole.shard = None;
    whole.batch.history.runs[0].id = id;
    for part in parts {
        whole.traces.extend(part.traces);
        whole.setup_costs.extend(part.setup_costs);
        whole.jobs.extend(part.jobs);
        add_shard(&mut whole.batch, part.batch);
    }
    add_failures_found_in_confirming(&mut whole.batch);
    whole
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
    let rows: HashMap<usize, usize> =
        run.results.iter().map(|result| result.test).zip(0..).collect();
    for mut result in part.results.iter().copied() {
        result.test = whole.history.tests.intern(&shard.history.tests[result.test]);
        match rows.get(&result.test) {
            None => run.results.push(result),
            Some(&row) if result.failed() || run.results[row].outcome == Outcome::Skipped => {
                run.results[row] = result;
            }
            Some(_) => {}
        }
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
