//! The traces of each scope and interpreter. The store does not look inside them.

use std::time::Instant;

use rusqlite::{Connection, Params, params};

use crate::error::{Cause, Error};
use crate::store::Store;
use crate::{blob, sql};

/// A scope keeps the traces of this many interpreters, those that ran last.
const INTERPRETERS: u32 = 8;

impl Store {
    /// The traces of `interpreter`, or else the newest. Damaged ones are empty.
    pub fn traces(&self, scope: &str, interpreter: Option<&str>) -> Result<Option<Vec<u8>>, Error> {
        let query = "SELECT packed FROM traces WHERE number = (SELECT number FROM traces
                     WHERE scope = ? ORDER BY interpreter IS ? DESC, number DESC LIMIT 1)";
        self.read(|db| load(db, query, params![scope, interpreter]))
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
            let old = load(db, query, [scope, interpreter])?;
            replace(db, scope, interpreter, update(old))
        })
    }
}

fn load(db: &Connection, query: &str, params: impl Params) -> Result<Option<Vec<u8>>, Cause> {
    if !sql::has_table(db, "traces")? {
        return Ok(None);
    }
    let started = Instant::now();
    let Some(packed) = sql::first_value(db, query, params)? else {
        tracing::debug!("found no traces");
        return Ok(None);
    };
    // Traces can be taken anew, so damage to them is no error.
    let traces = blob::without_checksum(packed).unwrap_or_default();
    tracing::debug!(bytes = traces.len(), took = ?started.elapsed(), "read the traces");
    Ok(Some(traces))
}

fn replace(db: &Connection, scope: &str, interpreter: &str, traces: Vec<u8>) -> Result<(), Cause> {
    let packed = blob::with_checksum(traces);
    // The old ones go first, so that the new ones take their pages.
    db.execute("DELETE FROM traces WHERE scope = ? AND interpreter = ?", [scope, interpreter])?;
    db.execute("INSERT INTO traces VALUES (NULL, ?, ?, ?)", params![scope, interpreter, packed])?;
    db.execute(
        "DELETE FROM traces WHERE number IN
         (SELECT number FROM traces WHERE scope = ? ORDER BY number DESC LIMIT -1 OFFSET ?)",
        params![scope, INTERPRETERS],
    )?;
    Ok(())
}
