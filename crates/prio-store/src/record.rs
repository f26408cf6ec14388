//! Adding runs, a listing and coverage to a scope.

use std::collections::BTreeMap;
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use prio_core::{History, Run};
use prio_suite::{Finding, Listing, Pair};
use rusqlite::Connection;

use crate::branches::Branches;
use crate::error::{Cause, Error};
use crate::results::PackedRun;
use crate::run_notes::RunNote;
use crate::scopes::{self, UNSCOPED};
use crate::snapshot::Snapshot;
use crate::store::Store;
use crate::test_index::TestIndex;
use crate::test_rows::TestWriter;
use crate::{cache, coverage, findings, renames, runner_notes, runs};

/// Rows are numbered from 1, so this marks a test that no added run has named yet.
const NO_ROW: i64 = 0;

/// What is added to a scope in one transaction.
#[derive(Debug, Clone, Default)]
pub struct Batch {
    /// The runs and their tests. A run with no time is newer than all that came before it.
    pub history: History,
    /// The file of each of those tests, by number, as far as that is known.
    pub files: Vec<Option<String>>,
    /// Whether the runs are known to be filtered, cut short or under a budget.
    pub partial: bool,
    /// What the runner listed. It makes the scope a runner's, which takes over the matching tests
    /// of all runs that have no scope.
    pub listing: Option<Listing>,
    /// The tests that this listing shows to be gone from the suite.
    pub deleted: Vec<String>,
    /// Per-test coverage, oldest first. Each replaces the coverage of just the tests that it names.
    pub coverage: Vec<Snapshot>,
    /// What confirming found out about the tests of its one run.
    pub findings: BTreeMap<String, Finding>,
    /// The tests that it found to need another.
    pub pairs: Vec<Pair>,
}

impl Store {
    /// Adds `batch` to `scope`, and says for each run whether it was added. One whose id the scope
    /// already has is not. `branches` only tells which summary to have ready.
    ///
    /// # Panics
    ///
    /// If a result names a test that the batch lacks.
    pub fn record(
        &self,
        scope: &str,
        batch: &Batch,
        branches: &Branches,
    ) -> Result<Vec<bool>, Error> {
        let started = Instant::now();
        let added = self.write(|db| {
            let changes_before = db.total_changes();
            let mut tests = TestWriter::load(db, scope)?;
            if let Some(listing) = &batch.listing {
                add_listing(db, scope, listing, &mut tests)?;
            }
            let added = add_runs(db, scope, batch, &mut tests)?;
            // The coverage of a deleted test would keep its snapshot for good.
            coverage::forget(db, scope, &batch.deleted)?;
            for snapshot in &batch.coverage {
                coverage::add(db, scope, snapshot, self.tracking())?;
            }
            // A batch that brings nothing new leaves the file as it was.
            if db.total_changes() > changes_before {
                scopes::add(db, scope)?;
                let index = TestIndex::from_rows(db, scope, tests.rows(), None)?;
                cache::refresh(db, scope, &index, branches)?;
            }
            Ok(added)
        })?;
        tracing::debug!(
            scope,
            runs = batch.history.runs.len(),
            tests = batch.history.tests.len(),
            snapshots = batch.coverage.len(),
            took = ?started.elapsed(),
            "recorded a batch"
        );
        Ok(added)
    }
}

pub(crate) fn add_listing(
    db: &Connection,
    scope: &str,
    listing: &Listing,
    tests: &mut TestWriter,
) -> Result<(), Cause> {
    scopes::set_granularity(db, scope, listing.granularity)?;
    for id in listing.ids() {
        tests.add_listed(id)?;
    }
    renames::add(db, scope, listing)
}

/// Says for each run whether it was added.
fn add_runs(
    db: &Connection,
    scope: &str,
    batch: &Batch,
    tests: &mut TestWriter,
) -> Result<Vec<bool>, Cause> {
    // A report's clock may be ahead of this one, as when it leaves out its time zone.
    let mut newest_time = now().max(newest_stored_time(db, scope)?);
    // The row in the table `test` for each of the batch's tests.
    let mut test_rows = vec![NO_ROW; batch.history.tests.len()];
    let mut added = Vec::new();
    for run in &batch.history.runs {
        let time = run.time.unwrap_or(newest_time);
        let number = runs::add_header(db, scope, run, time, batch.partial)?;
        added.push(number.is_some());
        let Some(number) = number else { continue };
        newest_time = newest_time.max(time);

        add_tests_of(run, batch, tests, &mut test_rows)?;
        PackedRun::new(&run.results, &test_rows).save(db, number)?;
        RunNote::new(&run.results, deleted_rows(batch, tests)).save(db, number)?;
        findings::add(db, number, &batch.findings)?;
        for pair in &batch.pairs {
            runner_notes::add_pair(db, scope, pair)?;
        }
    }
    Ok(added)
}

/// Fills in `test_rows` for the tests that `run` is the first to name.
fn add_tests_of(
    run: &Run,
    batch: &Batch,
    tests: &mut TestWriter,
    test_rows: &mut [i64],
) -> Result<(), Cause> {
    for result in &run.results {
        let test = result.test;
        if test_rows[test] == NO_ROW {
            let file = batch.files.get(test).and_then(Option::as_deref);
            test_rows[test] = tests.add_reported(&batch.history.tests[test], file)?;
        }
    }
    Ok(())
}

fn deleted_rows(batch: &Batch, tests: &TestWriter) -> Vec<i64> {
    batch.deleted.iter().filter_map(|id| tests.get(id)).map(|row| row.number).collect()
}

fn newest_stored_time(db: &Connection, scope: &str) -> Result<i64, Cause> {
    let query = "SELECT coalesce(max(time), 0) FROM run WHERE scope IN (?, ?)";
    Ok(db.query_row(query, [scope, UNSCOPED], |row| row.get(0))?)
}

/// In milliseconds since the Unix epoch.
fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}
