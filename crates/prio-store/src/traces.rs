//! The traces of each scope and interpreter. The store does not look inside them.

use rusqlite::{Connection, params};

use crate::error::Cause;
use crate::{Error, Store, blob, format};

/// A scope keeps the traces of this many interpreters, those that ran last.
const INTERPRETERS: u32 = 8;

impl Store {
    /// The traces of `interpreter`, or else the newest. Damaged ones are empty.
    pub fn traces(&self, scope: &str, interpreter: Option<&str>) -> Result<Option<Vec<u8>>, Error> {
        self.read(|db| {
            let query = "SELECT packed FROM traces WHERE number = (SELECT number FROM traces
                         WHERE scope = ? ORDER BY interpreter IS ? DESC, number DESC LIMIT 1)";
            first(db, query, params![scope, interpreter])
        })
    }

    /// Replaces the traces of `interpreter` by what `update` makes of them, as the only writer.
    pub fn update_traces(
        &self,
        scope: &str,
        interpreter: &str,
        update: impl FnOnce(Option<Vec<u8>>) -> Vec<u8>,
    ) -> Result<(), Error> {
        self.write(|db| {
            let query = "SELECT packed FROM traces WHERE scope = ? AND interpreter = ?";
            let packed = blob::seal_bytes(update(first(db, query, [scope, interpreter])?));
            // The old ones go first, so that the new ones take their pages.
            db.execute("DELETE FROM traces WHERE scope = ? AND interpreter = ?", [scope, interpreter])?;
            db.execute("INSERT INTO traces VALUES (NULL, ?, ?, ?)", params![scope, interpreter, packed])?;
            db.execute(
                "DELETE FROM traces WHERE number IN
                 (SELECT number FROM traces WHERE scope = ? ORDER BY number DESC LIMIT -1 OFFSET ?)",
                params![scope, INTERPRETERS],
            )?;
            Ok(())
        })
    }
}

fn first(
    db: &Connection,
    query: &str,
    params: impl rusqlite::Params,
) -> Result<Option<Vec<u8>>, Cause> {
    let packed = format::rows_if_any::<(Vec<u8>,)>(db, "traces", query, params)?.pop();
    Ok(packed.map(|(packed,)| blob::open_bytes(packed).unwrap_or_default()))
}
