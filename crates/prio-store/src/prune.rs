//! Deleting old runs.

use foldhash::HashSet;
use rusqlite::Connection;

use crate::error::{Cause, Error};
use crate::scopes::{self, UNSCOPED};
use crate::store::Store;
use crate::test_index::TestIndex;
use crate::{accounts, results, sql, test_rows};

/// What [`Store::prune`] did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pruned {
    /// How many runs it deleted.
    pub dropped: usize,
    /// How many are left in the scopes that it looked at.
    pub kept: usize,
}

impl Store {
    /// Deletes all but the last `keep` runs of `scope`, or of each scope, with their accounts and
    /// the ids that only those runs had. Coverage stays, and a scope with nothing left goes.
    pub fn prune(&self, scope: Option<&str>, keep: usize) -> Result<Pruned, Error> {
        if self.scopes()?.is_empty() {
            return Ok(Pruned::default());
        }
        let pruned = self.write(|db| {
            let mut total = Pruned::default();
            for scope in scopes_to_prune(db, scope)? {
                let pruned = prune_scope(db, &scope, keep)?;
                total.dropped += pruned.dropped;
                total.kept += pruned.kept;
            }
            Ok(total)
        })?;
        if pruned.dropped > 0 {
            self.shrink_if_possible();
        }
        Ok(pruned)
    }
}

/// The empty name sorts first, so a runner's scope sees what is left of the unscoped runs.
fn scopes_to_prune(db: &Connection, asked: Option<&str>) -> Result<Vec<String>, Cause> {
    let known = scopes::names(db)?;
    let Some(asked) = asked else { return Ok(known) };
    scopes::check_known(asked, &known)?;
    Ok(vec![asked.into()])
}

fn prune_scope(db: &Connection, scope: &str, keep: usize) -> Result<Pruned, Cause> {
    let query = "SELECT number FROM run WHERE scope = ? ORDER BY time, number";
    let runs: Vec<i64> = sql::values(db, query, [scope])?;
    let (dropped, kept) = runs.split_at(runs.len().saturating_sub(keep));
    if let Some(newest) = dropped.last() {
        let time =
            db.query_row("SELECT time FROM run WHERE number = ?", [newest], |row| row.get(0))?;
        accounts::forget_up_to(db, scope, if kept.is_empty() { i64::MAX } else { time })?;
    }
    for run in dropped {
        db.execute("DELETE FROM run WHERE number = ?", [run])?;
    }
    if !dropped.is_empty() || kept.is_empty() {
        forget_unused_tests(db, scope, kept)?;
        // Runs with no scope are part of the other scopes' summaries.
        db.execute("DELETE FROM cache WHERE ? IN (scope, ?)", [scope, UNSCOPED])?;
    }
    if kept.is_empty() {
        forget_scope_if_empty(db, scope)?;
    }
    Ok(Pruned { dropped: dropped.len(), kept: kept.len() })
}

/// So that a misspelt or retired scope does not make every command ask for one.
fn forget_scope_if_empty(db: &Connection, scope: &str) -> Result<(), Cause> {
    let query =
        "SELECT 1 FROM test WHERE scope = ?1 UNION ALL SELECT 1 FROM snapshot WHERE scope = ?1";
    if sql::exists(db, query, [scope])? {
        return Ok(());
    }
    db.execute("DELETE FROM setup WHERE scope = ?", [scope])?;
    db.execute("DELETE FROM pair WHERE scope = ?", [scope])?;
    db.execute("DELETE FROM renamed WHERE scope = ?", [scope])?;
    db.execute("DELETE FROM traces WHERE scope = ?", [scope])?;
    db.execute("DELETE FROM timing WHERE scope = ?", [scope])?;
    db.execute("DELETE FROM scope WHERE name = ?", [scope])?;
    Ok(())
}

/// A listed test with no results of its own stays while another row, or coverage, counts toward it.
fn forget_unused_tests(db: &Connection, scope: &str, kept_runs: &[i64]) -> Result<(), Cause> {
    let rows = test_rows::load(db, scope)?;
    let mut unused_rows: HashSet<i64> = rows.iter().map(|row| row.number).collect();
    for &run in kept_runs {
        for stored in results::load(db, run)? {
            unused_rows.remove(&stored.test_row);
        }
    }
    for row in accounts::named_rows(db)? {
        unused_rows.remove(&row);
    }

    let index = TestIndex::from_rows(db, scope, &rows, None)?;
    let needed = needed_tests(db, &index, &unused_rows)?;
    for row in rows.iter().filter(|row| unused_rows.contains(&row.number)) {
        let is_needed = index.find(&row.id.text).is_some_and(|test| needed.contains(&test));
        if !(row.listed && is_needed) {
            db.prepare_cached("DELETE FROM test WHERE number = ?")?.execute([row.number])?;
        }
    }
    Ok(())
}

/// The tests of `index` that have coverage, or that a row counts for which is still in use.
fn needed_tests(
    db: &Connection,
    index: &TestIndex,
    unused_rows: &HashSet<i64>,
) -> Result<HashSet<usize>, Cause> {
    let mut needed = HashSet::default();
    for found in &index.matches {
        if !unused_rows.contains(&found.row) {
            needed.extend(found.test);
        }
    }
    for id in sql::values::<String>(db, "SELECT test FROM hits WHERE test IS NOT NULL", [])? {
        needed.extend(index.find(&id));
    }
    Ok(needed)
}
