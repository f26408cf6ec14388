//! Adding and reading a scope's snapshots of coverage.

use std::time::Instant;

use foldhash::HashSet;
use prio_core::Ids;
use prio_formats::CoverageReport;
use prio_suite::Listing;
use rusqlite::{Connection, Row, params};

use crate::error::{Cause, Error};
use crate::hits::{self, Detail};
use crate::scopes::UNSCOPED;
use crate::snapshot::Snapshot;
use crate::store::Store;
use crate::test_index::TestIndex;
use crate::tracking::Tracking;
use crate::{blob, measured_files, sql};

/// Adds `snapshot`, in place of the older coverage of the tests that it names.
pub(crate) fn add(
    db: &Connection,
    scope: &str,
    snapshot: &Snapshot,
    tracking: &dyn Tracking,
) -> Result<(), Cause> {
    let report = &snapshot.report;
    let paths = paths_in(report);
    let packed_paths = blob::encode(&paths.iter().collect::<Vec<_>>());
    let mut insert = db.prepare("INSERT INTO snapshot VALUES (NULL, ?, ?, ?)")?;
    let number = insert.insert(params![scope, snapshot.commit, packed_paths])?;

    for (test, files) in &report.tests {
        hits::add(db, number, Some(test), files, &paths)?;
    }
    hits::add(db, number, None, &report.outside_tests, &paths)?;
    measured_files::add(db, number, snapshot, tracking)?;
    drop_superseded(db, scope, number)
}

fn paths_in(report: &CoverageReport) -> Ids {
    let mut paths = Ids::new();
    for files in report.tests.values().chain([&report.outside_tests]) {
        for path in files.keys() {
            paths.intern(path);
        }
    }
    paths
}

fn drop_superseded(db: &Connection, scope: &str, newest: i64) -> Result<(), Cause> {
    db.execute(
        "DELETE FROM hits
         WHERE snapshot IN (SELECT number FROM snapshot WHERE scope = ?1 AND number < ?2)
         AND test IN (SELECT test FROM hits WHERE snapshot = ?2)",
        params![scope, newest],
    )?;
    db.execute(
        "DELETE FROM snapshot WHERE scope = ? AND number < ?
         AND NOT EXISTS (SELECT 1 FROM hits WHERE snapshot = number AND test IS NOT NULL)",
        params![scope, newest],
    )?;
    measured_files::drop_unused_texts(db)
}

/// Drops the coverage of `tests`. The next snapshot then drops those that are left with none.
pub(crate) fn forget(db: &Connection, scope: &str, tests: &[String]) -> Result<(), Cause> {
    if tests.is_empty() {
        return Ok(());
    }
    let tests: HashSet<&String> = tests.iter().collect();
    let query = "SELECT hits.rowid, test FROM hits JOIN snapshot ON snapshot = number
                 WHERE scope = ? AND test IS NOT NULL";
    for (row, test) in sql::pairs::<i64, String>(db, query, [scope])? {
        if tests.contains(&test) {
            db.prepare_cached("DELETE FROM hits WHERE rowid = ?")?.execute([row])?;
        }
    }
    Ok(())
}

impl Store {
    /// The coverage of `scope`, newest first. A test stands only in the newest snapshot that
    /// measured it. A `listing` counts as in [`Self::summary`].
    pub fn coverage(
        &self,
        scope: &str,
        listing: Option<&Listing>,
        detail: Detail,
    ) -> Result<Vec<Snapshot>, Error> {
        let started = Instant::now();
        let snapshots = self.read(|db| load_snapshots(db, scope, listing, detail))?;
        tracing::debug!(
            scope,
            snapshots = snapshots.len(),
            tests = snapshots.iter().map(|snapshot| snapshot.report.tests.len()).sum::<usize>(),
            ?detail,
            took = ?started.elapsed(),
            "read the coverage"
        );
        Ok(snapshots)
    }
}

/// A row of the table `snapshot`.
struct SnapshotRow {
    number: i64,
    /// Whether it was recorded with no scope, and another scope is being read.
    taken_over: bool,
    commit: Option<String>,
    paths: Vec<u8>,
}

impl SnapshotRow {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            number: row.get(0)?,
            taken_over: row.get(1)?,
            commit: row.get(2)?,
            paths: row.get(3)?,
        })
    }
}

fn load_snapshots(
    db: &Connection,
    scope: &str,
    listing: Option<&Listing>,
    detail: Detail,
) -> Result<Vec<Snapshot>, Cause> {
    let query = "SELECT number, scope <> ?1, git_commit, paths FROM snapshot
                 WHERE scope IN (?1, ?2) ORDER BY number DESC";
    let rows = sql::rows(db, query, [scope, UNSCOPED], SnapshotRow::from_row)?;
    if rows.is_empty() {
        return Ok(Vec::new());
    }

    let index = TestIndex::load(db, scope, listing)?;
    let mut snapshots = Vec::new();
    let mut measured_later = HashSet::default();
    for row in rows {
        if row.taken_over && !index.takes_over {
            continue;
        }
        let report = load_report(db, &row, &index, &measured_later, detail)?;
        if report.tests.is_empty() {
            continue;
        }
        measured_later.extend(report.tests.keys().cloned());
        snapshots.push(Snapshot {
            report,
            commit: row.commit,
            sources: measured_files::load_tracked(db, row.number)?,
            untracked: measured_files::load_untracked(db, row.number)?,
        });
    }
    Ok(snapshots)
}

/// The hits of a snapshot under the ids of `index`, without the tests that were `measured_later`.
fn load_report(
    db: &Connection,
    snapshot: &SnapshotRow,
    index: &TestIndex,
    measured_later: &HashSet<String>,
    detail: Detail,
) -> Result<CoverageReport, Cause> {
    let paths: Vec<String> = blob::decode(&snapshot.paths)?;
    let mut report = CoverageReport::default();
    for row in hits::load(db, snapshot.number, detail)? {
        let Some(recorded_id) = row.test.as_deref() else {
            row.unpack_into(&mut report.outside_tests, &paths)?;
            continue;
        };
        let id = match index.find(recorded_id) {
            Some(test) => &index.tests[test],
            // It is a test of another suite.
            None if snapshot.taken_over => continue,
            None => recorded_id,
        };
        if !measured_later.contains(id) {
            row.unpack_into(report.tests.entry(id.into()).or_default(), &paths)?;
        }
    }
    Ok(report)
}
