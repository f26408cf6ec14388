//! What a runner knew about a run, and a report would not tell.

use bitvec::prelude::{BitVec, Lsb0};
use bitvec::view::BitView;
use prio_core::TestResult;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use crate::error::Cause;
use crate::{blob, sql};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunNote {
    /// The rows in `test` that the runner showed to be gone.
    pub(crate) deleted: Vec<i64>,
    /// A bit for each result up to the last whose time is inflated, lowest first.
    inflated: Vec<u8>,
}

impl RunNote {
    pub(crate) fn new(results: &[TestResult], deleted: Vec<i64>) -> Self {
        let mut inflated: BitVec<u8> = results.iter().map(|result| result.inflated).collect();
        inflated.truncate(inflated.len() - inflated.trailing_zeros());
        inflated.set_uninitialized(false);
        Self { deleted, inflated: inflated.into_vec() }
    }

    pub(crate) fn is_inflated(&self, result: usize) -> bool {
        self.inflated.view_bits::<Lsb0>().get(result).is_some_and(|bit| *bit)
    }

    /// A note that says nothing takes no row.
    pub(crate) fn save(&self, db: &Connection, run: i64) -> Result<(), Cause> {
        if *self != Self::default() {
            db.execute("INSERT INTO run_note VALUES (?, ?)", params![run, blob::encode(self)])?;
        }
        Ok(())
    }

    pub(crate) fn load(db: &Connection, run: i64) -> Result<Self, Cause> {
        if !sql::has_table(db, "run_note")? {
            return Ok(Self::default());
        }
        let query = "SELECT packed FROM run_note WHERE run = ?";
        match sql::first_value::<Vec<u8>>(db, query, [run])? {
            Some(packed) => Ok(blob::decode(&packed)?),
            None => Ok(Self::default()),
        }
    }
}
