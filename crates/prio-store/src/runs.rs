//! The table `run`, and reading a scope's runs one at a time.

use foldhash::{HashMap, HashSet};
use prio_core::Run;
use rusqlite::{Connection, Row, params};

use crate::error::{Cause, Damage};
use crate::results::{self, StoredResult};
use crate::run_notes::RunNote;
use crate::scopes::UNSCOPED;
use crate::sql;
use crate::test_index::TestIndex;

/// A run without its results.
#[derive(Debug)]
pub(crate) struct RunHeader {
    pub(crate) number: i64,
    pub(crate) run: Run,
    partial: bool,
    /// Whether it was recorded with no scope, and is read by a runner's.
    taken_over: bool,
}

impl RunHeader {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let mut run = Run::default();
        run.id = row.get(1)?;
        run.time = row.get(2)?;
        run.commit = row.get(3)?;
        run.branch = row.get(4)?;
        run.dirty = row.get(5)?;
        Ok(Self { number: row.get(0)?, run, partial: row.get(6)?, taken_over: row.get(7)? })
    }
}

/// The runs that `scope` reads, oldest first, and in their order of arrival within one time.
pub(crate) fn headers(
    db: &Connection,
    scope: &str,
    index: &TestIndex,
) -> Result<Vec<RunHeader>, Cause> {
    let query = "SELECT number, id, time, git_commit, branch, dirty, partial, scope <> ?1 FROM run
                 WHERE scope IN (?1, ?2) ORDER BY time, number";
    let other_scope = if index.takes_over { UNSCOPED } else { scope };
    let mut headers = sql::rows(db, query, [scope, other_scope], RunHeader::from_row)?;

    // A run that was recorded both with the scope and without it counts once.
    let mut own_ids = HashSet::default();
    for header in &headers {
        if !header.taken_over {
            own_ids.insert(header.run.id.clone());
        }
    }
    headers.retain(|header| !(header.taken_over && own_ids.contains(&header.run.id)));
    Ok(headers)
}

/// The numbers of the runs that came from a bucket.
pub(crate) fn fetched(db: &Connection) -> Result<HashSet<i64>, Cause> {
    if !sql::has_table(db, "fetched")? {
        return Ok(HashSet::default());
    }
    Ok(sql::values(db, "SELECT run FROM fetched", [])?.into_iter().collect())
}

/// Adds `run` without its results, and gives its number. `None` if the scope already has its id.
pub(crate) fn add_header(
    db: &Connection,
    scope: &str,
    run: &Run,
    time: i64,
    partial: bool,
) -> Result<Option<i64>, Cause> {
    // An ignored insert would still use up a number, and so change the file.
    if sql::exists(db, "SELECT 1 FROM run WHERE scope = ? AND id = ?", [scope, &run.id])? {
        return Ok(None);
    }
    let mut insert = db.prepare_cached("INSERT INTO run VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)")?;
    let row = params![scope, run.id, time, run.commit, run.branch, run.dirty, partial];
    Ok(Some(insert.insert(row)?))
}

/// A run with its results, whose tests are numbered as in a [`TestIndex`].
pub(crate) struct LoadedRun {
    pub(crate) run: Run,
    pub(crate) partial: bool,
    /// The tests that it showed to be gone.
    pub(crate) deleted: Vec<usize>,
}

/// Reads the results of one run at a time, so that a long history need not fit in memory.
pub(crate) struct RunReader<'a> {
    db: &'a Connection,
    tests_by_row: HashMap<i64, Option<usize>>,
}

impl<'a> RunReader<'a> {
    pub(crate) fn new(db: &'a Connection, index: &TestIndex) -> Self {
        let tests_by_row = index.matches.iter().map(|found| (found.row, found.test)).collect();
        Self { db, tests_by_row }
    }

    /// A run that was recorded with no scope keeps only the index's tests, and is `None` if it has
    /// none of them.
    pub(crate) fn load(&self, header: RunHeader) -> Result<Option<LoadedRun>, Cause> {
        let RunHeader { number, mut run, partial, taken_over } = header;
        let note = RunNote::load(self.db, number)?;
        for (position, stored) in results::load(self.db, number)?.into_iter().enumerate() {
            let StoredResult { test_row, mut result } = stored;
            let test = self.tests_by_row.get(&test_row).ok_or(Damage::MissingTest)?;
            if let Some(test) = *test {
                result.test = test;
                result.inflated = note.is_inflated(position);
                run.results.push(result);
            }
        }
        if taken_over && run.results.is_empty() {
            return Ok(None);
        }

        let mut deleted = Vec::new();
        for row in &note.deleted {
            // Pruning may have removed the row since.
            if let Some(&Some(test)) = self.tests_by_row.get(row) {
                deleted.push(test);
            }
        }
        Ok(Some(LoadedRun { run, partial, deleted }))
    }
}
