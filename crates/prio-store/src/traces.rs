//! The passing states of each scope and interpreter, with their traces. The store does not look
//! inside them.

use std::time::Instant;

use rusqlite::{Connection, params};

use crate::error::{Cause, Error};
use crate::store::Store;
use crate::{blob, format, sql};

/// A scope keeps the states of this many interpreters, those that ran last.
const INTERPRETERS: u32 = 8;
/// Each of those keeps its newest states, up to this number and this size, and at least one.
const STATES: usize = 8;
const BYTES: i64 = 64 << 20;

/// Traces, and what they hold for.
#[derive(Debug, Clone, Default)]
pub struct PassingState {
    /// Where it was made, such as on which branch. It replaces the one from the same place.
    pub place: String,
    /// The one branch on which it vouches, if it does not on all.
    pub only_on: Option<String>,
    /// The object in a bucket that it came from.
    pub origin: Option<String>,
    /// What [`Store::traces`] chooses by.
    pub outline: Vec<u8>,
    /// They.
    pub traces: Vec<u8>,
}

/// Picks one of several outlines, which come newest first, by its position.
pub type Choose<'a> = &'a dyn Fn(&[Vec<u8>]) -> usize;

/// How one of a scope's states is chosen.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    /// The branch whose own states may be taken too.
    pub branch: Option<&'a str>,
    /// What picks among them.
    pub choose: Choose<'a>,
}

impl Choice<'_> {
    /// The newest state that vouches on every branch.
    pub const NEWEST: Self = Self { branch: None, choose: &|_| 0 };
}

impl Store {
    /// The chosen traces of `interpreter`, or else of the one that ran last. Damaged ones are empty.
    pub fn traces(
        &self,
        scope: &str,
        interpreter: Option<&str>,
        choice: Choice,
    ) -> Result<Option<Vec<u8>>, Error> {
        let query = "SELECT interpreter FROM traces WHERE scope = ?
                     AND (only_on IS NULL OR only_on = ?)
                     ORDER BY interpreter IS ? DESC, number DESC LIMIT 1";
        self.read(|db| {
            if !format::is_current(db)? {
                return of_an_earlier_format(db, scope);
            }
            match sql::first_value::<String>(db, query, params![scope, choice.branch, interpreter])?
            {
                Some(interpreter) => load(db, scope, &interpreter, choice),
                None => Ok(None),
            }
        })
    }

    /// Adds the state that `update` makes of the chosen traces of `interpreter`, as the only writer,
    /// and gives it back.
    pub fn update_traces(
        &self,
        scope: &str,
        interpreter: &str,
        choice: Choice,
        update: impl FnOnce(Option<Vec<u8>>) -> PassingState,
    ) -> Result<PassingState, Error> {
        self.write(|db| {
            let state = update(load(db, scope, interpreter, choice)?);
            add(db, scope, interpreter, &state)?;
            Ok(state)
        })
    }

    /// Adds a state that was made elsewhere.
    pub fn add_traces(
        &self,
        scope: &str,
        interpreter: &str,
        state: &PassingState,
    ) -> Result<(), Error> {
        self.write(|db| add(db, scope, interpreter, state))
    }

    /// The objects in a bucket whose states `scope` has.
    pub fn origins_of_traces(&self, scope: &str) -> Result<Vec<String>, Error> {
        let query = "SELECT origin FROM traces WHERE scope = ? AND origin NOT NULL";
        self.read(|db| {
            if !format::is_current(db)? {
                return Ok(Vec::new());
            }
            Ok(sql::values(db, query, [scope])?)
        })
    }
}

/// They vouch for nothing, and the first write deletes them. Until then, prio can say why.
fn of_an_earlier_format(db: &Connection, scope: &str) -> Result<Option<Vec<u8>>, Cause> {
    if !sql::has_table(db, "traces")? {
        return Ok(None);
    }
    let packed = sql::first_value(db, "SELECT packed FROM traces WHERE scope = ?", [scope])?;
    Ok(packed.map(unpacked))
}

fn load(
    db: &Connection,
    scope: &str,
    interpreter: &str,
    choice: Choice,
) -> Result<Option<Vec<u8>>, Cause> {
    let started = Instant::now();
    let query = "SELECT number, outline FROM traces WHERE scope = ? AND interpreter = ?
                 AND (only_on IS NULL OR only_on = ?) ORDER BY number DESC";
    let states = sql::pairs::<i64, Vec<u8>>(db, query, params![scope, interpreter, choice.branch])?;
    let (numbers, outlines): (Vec<_>, Vec<_>) = states.into_iter().unzip();
    let chosen = if outlines.len() > 1 { (choice.choose)(&outlines) } else { 0 };
    let Some(number) = numbers.get(chosen) else { return Ok(None) };
    let packed = sql::first_value(db, "SELECT packed FROM traces WHERE number = ?", [number])?;
    let traces = packed.map(unpacked);
    tracing::debug!(chosen, of = numbers.len(), took = ?started.elapsed(), "read the traces");
    Ok(traces)
}

/// Traces can be taken anew, so damage to them is no error.
fn unpacked(packed: Vec<u8>) -> Vec<u8> {
    blob::without_checksum(packed).unwrap_or_default()
}

fn add(db: &Connection, scope: &str, interpreter: &str, state: &PassingState) -> Result<(), Cause> {
    let PassingState { place, only_on, origin, outline, traces } = state;
    let packed = blob::with_checksum(traces.clone());
    // The old one goes first, so that the new one takes its pages.
    db.execute(
        "DELETE FROM traces WHERE scope = ? AND interpreter = ? AND place = ?",
        [scope, interpreter, place],
    )?;
    db.execute(
        "INSERT INTO traces VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        params![scope, interpreter, place, only_on, origin, outline, packed],
    )?;
    forget_old(db, scope, interpreter)
}

fn forget_old(db: &Connection, scope: &str, interpreter: &str) -> Result<(), Cause> {
    let query = "SELECT number, length(packed) FROM traces WHERE scope = ? AND interpreter = ?
                 ORDER BY number DESC";
    let mut bytes = 0;
    let states = sql::pairs::<i64, i64>(db, query, [scope, interpreter])?;
    for (newer, (number, length)) in states.into_iter().enumerate() {
        bytes += length;
        if newer >= STATES || newer > 0 && bytes > BYTES {
            db.execute("DELETE FROM traces WHERE number = ?", [number])?;
        }
    }
    db.execute(
        "DELETE FROM traces WHERE scope = ?1 AND interpreter IN
         (SELECT interpreter FROM traces WHERE scope = ?1 GROUP BY interpreter
          ORDER BY max(number) DESC LIMIT -1 OFFSET ?2)",
        params![scope, INTERPRETERS],
    )?;
    Ok(())
}
