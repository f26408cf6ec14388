//! The file's formats. Later ones only add tables, so an older store is read as it is, and
//! upgraded and scrubbed by the first transaction that records something in it.

use rusqlite::Connection;

use crate::error::Cause;
use crate::scrub;
use crate::sql::rows;

/// `user_version` in the file's header.
const FORMAT: i32 = 3;
/// Earlier formats may hold secrets.
const FIRST_WITHOUT_SECRETS: i32 = 3;
/// `application_id` in the file's header.
const APPLICATION: i32 = i32::from_be_bytes(*b"prio");

/// Whether the database is still empty. Refuses one that is neither that nor a store.
pub(crate) fn is_blank(db: &Connection) -> Result<bool, Cause> {
    let header = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                  FROM pragma_application_id, pragma_user_version";
    match db.query_row(header, [], |row| <(i32, i32, i64)>::try_from(row))? {
        (0, 0, 0) => Ok(true),
        (APPLICATION, 1..=FORMAT, _) => Ok(false),
        (APPLICATION, format, _) if format > FORMAT => Err(Cause::Newer(format)),
        (APPLICATION, format, _) => Err(Cause::Damaged(format!("there is no format {format}"))),
        _ => Err(Cause::Foreign),
    }
}

/// Makes the tables that the database lacks. It must be called within a transaction.
pub(crate) fn upgrade(db: &Connection) -> Result<(), Cause> {
    if is_blank(db)? {
        db.execute_batch(include_str!("format_1.sql"))?;
        db.pragma_update(None, "application_id", APPLICATION)?;
    }
    let format = number(db)?;
    if format < FORMAT {
        db.execute_batch(include_str!("format_2.sql"))?;
        db.execute_batch(include_str!("format_3.sql"))?;
        db.pragma_update(None, "user_version", FORMAT)?;
    }
    if (1..FIRST_WITHOUT_SECRETS).contains(&format) {
        scrub::begin(db)?;
    }
    Ok(())
}

pub(crate) fn is_current(db: &Connection) -> Result<bool, Cause> {
    Ok(number(db)? == FORMAT)
}

fn number(db: &Connection) -> rusqlite::Result<i32> {
    db.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Like [`rows`], for a query on a `table` that an older format lacks.
pub(crate) fn rows_if_any<T>(
    db: &Connection,
    table: &str,
    query: &str,
    params: impl rusqlite::Params,
) -> rusqlite::Result<Vec<T>>
where
    T: for<'a> TryFrom<&'a rusqlite::Row<'a>, Error = rusqlite::Error>,
{
    let exists =
        db.prepare_cached("SELECT 1 FROM sqlite_schema WHERE name = ?")?.exists([table])?;
    if exists { rows(db, query, params) } else { Ok(Vec::new()) }
}
