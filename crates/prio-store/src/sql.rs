//! Short ways to run a query or a transaction.

use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Params, Row, Transaction, TransactionBehavior};

use crate::error::Cause;

/// Every row of `query`, as `read` makes it.
pub(crate) fn rows<T>(
    db: &Connection,
    query: &str,
    params: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    db.prepare_cached(query)?.query_map(params, read)?.collect()
}

/// Every row of a query with one column.
pub(crate) fn values<T: FromSql>(
    db: &Connection,
    query: &str,
    params: impl Params,
) -> rusqlite::Result<Vec<T>> {
    rows(db, query, params, |row| row.get(0))
}

/// Every row of a query with two columns.
pub(crate) fn pairs<A: FromSql, B: FromSql>(
    db: &Connection,
    query: &str,
    params: impl Params,
) -> rusqlite::Result<Vec<(A, B)>> {
    rows(db, query, params, |row| Ok((row.get(0)?, row.get(1)?)))
}

/// The first row of a query with one column, if it has any.
pub(crate) fn first_value<T: FromSql>(
    db: &Connection,
    query: &str,
    params: impl Params,
) -> rusqlite::Result<Option<T>> {
    db.prepare_cached(query)?.query_row(params, |row| row.get(0)).optional()
}

pub(crate) fn exists(db: &Connection, query: &str, params: impl Params) -> rusqlite::Result<bool> {
    db.prepare_cached(query)?.exists(params)
}

/// A store of an older format is read as it is, and lacks the tables that came later.
pub(crate) fn has_table(db: &Connection, table: &str) -> rusqlite::Result<bool> {
    exists(db, "SELECT 1 FROM sqlite_schema WHERE name = ?", [table])
}

/// Runs `work` on one consistent state of the database.
pub(crate) fn in_read_transaction<T>(
    db: &Connection,
    work: impl FnOnce(&Connection) -> Result<T, Cause>,
) -> Result<T, Cause> {
    in_transaction(db, TransactionBehavior::Deferred, work)
}

/// Runs `work` as the only writer. All of it lands, or none.
pub(crate) fn in_write_transaction<T>(
    db: &Connection,
    work: impl FnOnce(&Connection) -> Result<T, Cause>,
) -> Result<T, Cause> {
    in_transaction(db, TransactionBehavior::Immediate, work)
}

fn in_transaction<T>(
    db: &Connection,
    behavior: TransactionBehavior,
    work: impl FnOnce(&Connection) -> Result<T, Cause>,
) -> Result<T, Cause> {
    let transaction = Transaction::new_unchecked(db, behavior)?;
    let value = work(&transaction)?;
    transaction.commit()?;
    Ok(value)
}
