//! The table `scope`.

use prio_suite::Granularity;
use rusqlite::Connection;

use crate::error::Cause;
use crate::sql;

/// The scope of the runs that were recorded with none.
pub const UNSCOPED: &str = "";

pub(crate) fn names(db: &Connection) -> Result<Vec<String>, Cause> {
    Ok(sql::values(db, "SELECT name FROM scope ORDER BY name", [])?)
}

/// A misspelt scope must not read as an empty one. In an empty store, any scope is empty.
pub(crate) fn check_known(asked: &str, known: &[String]) -> Result<(), Cause> {
    if known.is_empty() || known.iter().any(|scope| scope == asked) {
        return Ok(());
    }
    Err(Cause::UnknownScope { asked: asked.into(), known: known.to_vec() })
}

pub(crate) fn add(db: &Connection, scope: &str) -> Result<(), Cause> {
    db.execute("INSERT OR IGNORE INTO scope (name) VALUES (?)", [scope])?;
    Ok(())
}

/// What the ids of `scope` stand for, once a runner has listed its tests.
pub(crate) fn granularity(db: &Connection, scope: &str) -> Result<Option<Granularity>, Cause> {
    let query = "SELECT unit FROM scope WHERE name = ? AND unit IS NOT NULL";
    let unit: Option<String> = sql::first_value(db, query, [scope])?;
    Ok(match unit.as_deref() {
        Some("file") => Some(Granularity::File),
        Some(_) => Some(Granularity::Test),
        None => None,
    })
}

/// Adds the scope if it is new. Where nothing changes, nothing is written.
pub(crate) fn set_granularity(
    db: &Connection,
    scope: &str,
    granularity: Granularity,
) -> Result<(), Cause> {
    let unit = match granularity {
        Granularity::File => "file",
        Granularity::Test => "test",
    };
    db.execute(
        "INSERT INTO scope (name, unit) VALUES (?1, ?2)
         ON CONFLICT DO UPDATE SET unit = ?2 WHERE unit IS NOT ?2",
        [scope, unit],
    )?;
    Ok(())
}
