//! The tables that a store of format 1 may lack. They are made when one is first written, and a
//! prio that does not know them still opens the store.

use rusqlite::Connection;

use crate::store::rows;

pub(crate) fn create(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch(include_str!("additions.sql"))
}

pub(crate) fn exist(db: &Connection) -> rusqlite::Result<bool> {
    db.prepare_cached("SELECT 1 FROM sqlite_schema WHERE name = 'run_note'")?.exists([])
}

/// Like [`rows`], for a query on one of these tables.
pub(crate) fn rows_if_any<T>(
    db: &Connection,
    query: &str,
    params: impl rusqlite::Params,
) -> rusqlite::Result<Vec<T>>
where
    T: for<'a> TryFrom<&'a rusqlite::Row<'a>, Error = rusqlite::Error>,
{
    if exist(db)? { rows(db, query, params) } else { Ok(Vec::new()) }
}
