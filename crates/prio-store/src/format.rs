//! The file's formats. Later ones only add tables and replace the traces, so an older store is read as
//! it is, and upgraded and scrubbed by the first transaction that records something in it.

use rusqlite::Connection;

use crate::error::{Cause, Damage};
use crate::scrub;

/// `user_version` in the file's header.
const CURRENT_FORMAT: i32 = 4;
/// Earlier formats may hold secrets.
const FIRST_WITHOUT_SECRETS: i32 = 3;
/// `application_id` in the file's header.
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"prio");

struct FileHeader {
    application_id: i32,
    format: i32,
    has_tables: bool,
}

impl FileHeader {
    /// One query reads it all, or another process could make the store between two of them.
    fn read(db: &Connection) -> rusqlite::Result<Self> {
        let query = "SELECT application_id, user_version, (SELECT count(*) > 0 FROM sqlite_schema)
                     FROM pragma_application_id, pragma_user_version";
        db.query_row(query, [], |row| {
            Ok(Self { application_id: row.get(0)?, format: row.get(1)?, has_tables: row.get(2)? })
        })
    }
}

/// Whether the database is still empty. Refuses one that is neither that nor a store.
pub(crate) fn is_blank(db: &Connection) -> Result<bool, Cause> {
    let FileHeader { application_id, format, has_tables } = FileHeader::read(db)?;
    if application_id == 0 && format == 0 && !has_tables {
        return Ok(true);
    }
    if application_id != APPLICATION_ID {
        return Err(Cause::Foreign);
    }
    if format > CURRENT_FORMAT {
        return Err(Cause::Newer(format));
    }
    if format < 1 {
        return Err(Damage::UnknownFormat(format).into());
    }
    Ok(false)
}

/// Makes the tables that the database lacks. It must be called within a transaction.
pub(crate) fn upgrade(db: &Connection) -> Result<(), Cause> {
    if is_blank(db)? {
        db.execute_batch(include_str!("format_1.sql"))?;
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
    }
    let format = format_of(db)?;
    if format < CURRENT_FORMAT {
        db.execute_batch(include_str!("format_2.sql"))?;
        db.execute_batch(include_str!("format_3.sql"))?;
        db.execute_batch(include_str!("format_4.sql"))?;
        db.pragma_update(None, "user_version", CURRENT_FORMAT)?;
    }
    if (1..FIRST_WITHOUT_SECRETS).contains(&format) {
        scrub::begin(db)?;
    }
    Ok(())
}

pub(crate) fn is_current(db: &Connection) -> Result<bool, Cause> {
    Ok(format_of(db)? == CURRENT_FORMAT)
}

fn format_of(db: &Connection) -> rusqlite::Result<i32> {
    db.pragma_query_value(None, "user_version", |row| row.get(0))
}
