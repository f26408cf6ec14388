//! What a runner knew about a run, and a report would not tell.

use prio_core::TestResult;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use crate::error::Cause;
use crate::{blob, format};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunNote {
    /// The rows in `test` that the runner showed to be gone.
    pub(crate) deleted: Vec<i64>,
    /// A bit for each result up to the last whose time is inflated, lowest first.
    inflated: Vec<u8>,
}

impl RunNote {
    pub(crate) fn new(results: &[TestResult], deleted: Vec<i64>) -> Self {
        let mut inflated = Vec::new();
        for (at, _) in results.iter().enumerate().filter(|(_, result)| result.inflated) {
            inflated.resize(at / 8 + 1, 0);
            inflated[at / 8] |= 1 << (at % 8);
        }
        Self { deleted, inflated }
    }

    pub(crate) fn is_inflated(&self, result: usize) -> bool {
        self.inflated.get(result / 8).is_some_and(|bits| bits >> (result % 8) & 1 == 1)
    }

    pub(crate) fn save(&self, db: &Connection, run: i64) -> Result<(), Cause> {
        if *self != Self::default() {
            db.execute("INSERT INTO run_note VALUES (?, ?)", params![run, blob::seal(self)])?;
        }
        Ok(())
    }

    pub(crate) fn load(db: &Connection, run: i64) -> Result<Self, Cause> {
        let query = "SELECT packed FROM run_note WHERE run = ?";
        let packed = format::rows_if_any::<(Vec<u8>,)>(db, "run_note", query, [run])?.pop();
        packed.map_or(Ok(Self::default()), |(packed,)| blob::open(&packed))
    }
}
