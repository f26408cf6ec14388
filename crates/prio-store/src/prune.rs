use std::collections::HashSet;

use rusqlite::{Connection, params};

use crate::error::{Cause, Error};
use crate::identity::{Roster, recorded_tests};
use crate::sql::rows;
use crate::{Store, UNSCOPED, runs, scopes};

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
    /// Deletes all but the last `keep` runs of `scope`, or of each scope, and the ids that only
    /// those runs had. Coverage stays, and a scope with nothing left goes.
    pub fn prune(&self, scope: Option<&str>, keep: usize) -> Result<Pruned, Error> {
        if self.scopes()?.is_empty() {
            return Ok(Pruned::default());
        }
        let pruned = self.write(|db| {
            let known = scopes::names(db)?;
            scope.map_or(Ok(()), |asked| scopes::check_known(asked, known.clone()))?;
            let mut pruned = Pruned::default();
            // The empty name sorts first, so a runner's scope sees what is left of the unscoped runs.
            for scope in known.iter().filter(|&known| scope.is_none_or(|asked| asked == known)) {
                let query = "SELECT number FROM run WHERE scope = ? ORDER BY time, number";
                let numbers: Vec<(i64,)> = rows(db, query, [scope])?;
                let (dropped, kept) = numbers.split_at(numbers.len().saturating_sub(keep));
                for (number,) in dropped {
                    db.execute("DELETE FROM run WHERE number = ?", [number])?;
                }
                if !dropped.is_empty() || kept.is_empty() {
                    forget_unused_tests(db, scope, kept)?;
                    // Runs with no scope are part of the other scopes' summaries.
                    db.execute(
                        "DELETE FROM cache WHERE ? IN (scope, ?)",
                        params![scope, UNSCOPED],
                    )?;
                }
                if kept.is_empty() {
                    forget_if_empty(db, scope)?;
                }
                pruned.dropped += dropped.len();
                pruned.kept += kept.len();
            }
            Ok(pruned)
        })?;
        if pruned.dropped > 0 {
            self.shrink_if_possible();
        }
        Ok(pruned)
    }
}

/// So that a misspelt or retired scope does not make every command ask for one.
fn forget_if_empty(db: &Connection, scope: &str) -> Result<(), Cause> {
    let query =
        "SELECT 1 FROM test WHERE scope = ?1 UNION ALL SELECT 1 FROM snapshot WHERE scope = ?1";
    if !db.prepare(query)?.exists([scope])? {
        db.execute("DELETE FROM setup WHERE scope = ?", [scope])?;
        db.execute("DELETE FROM pair WHERE scope = ?", [scope])?;
        db.execute("DELETE FROM renamed WHERE scope = ?", [scope])?;
        db.execute("DELETE FROM traces WHERE scope = ?", [scope])?;
        db.execute("DELETE FROM scope WHERE name = ?", [scope])?;
    }
    Ok(())
}

/// A listed test with no results of its own stays while another row, or coverage, counts toward it.
fn forget_unused_tests(db: &Connection, scope: &str, kept: &[(i64,)]) -> Result<(), Cause> {
    let mut used = HashSet::new();
    for &(run,) in kept {
        used.extend(runs::unpack(db, run)?.into_iter().map(|(test, _)| test));
    }
    let own = recorded_tests(db, scope)?;
    let roster = Roster::with_rows(db, scope, &own, None)?;
    let unused: HashSet<i64> =
        own.iter().map(|row| row.number).filter(|it| !used.contains(it)).collect();
    let remaining = roster.places.iter().filter(|(number, _)| !unused.contains(number));
    let mut needed: HashSet<usize> = remaining.filter_map(|&(_, place)| place).collect();
    let covered = rows::<(String,)>(db, "SELECT test FROM hits WHERE test IS NOT NULL", [])?;
    needed.extend(covered.iter().filter_map(|(id,)| roster.find(id)));

    for row in own.iter().filter(|row| unused.contains(&row.number)) {
        if !(row.listed && roster.find(&row.test.text).is_some_and(|it| needed.contains(&it))) {
            db.prepare_cached("DELETE FROM test WHERE number = ?")?.execute([row.number])?;
        }
    }
    Ok(())
}
