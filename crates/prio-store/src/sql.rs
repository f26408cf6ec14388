//! Short ways to run a query or a transaction.

use rusqlite::{Connection, Params, Row, Transaction, TransactionBehavior};

use crate::error::Cause;

/// Every row of `query`, as a tuple of its columns.
pub(crate) fn rows<T>(db: &Connection, query: &str, params: impl Params) -> rusqlite::Result<Vec<T>>
where
    T: for<'a> TryFrom<&'a Row<'a>, Error = rusqlite::Error>,
{
    db.prepare_cached(query)?.query_map(params, |row| T::try_from(row))?.collect()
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
