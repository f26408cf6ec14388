//! The table `results`: how a run's results are packed into one blob.

use std::ops::Range;

use prio_core::{Outcome, TestResult};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use crate::blob;
use crate::error::{Cause, Damage};

const NANOS_PER_SECOND: f64 = 1e9;

const PASSED: i64 = 0;
const FAILED: i64 = 1;
const SKIPPED: i64 = 2;
const OUTCOME_BITS: i64 = 0b011;
const FLAKY_BIT: i64 = 0b100;
const FLAG_WIDTH: u32 = 3;

/// All numbers are varints, so a report that lists its tests as before and in milliseconds takes
/// two or three bytes a result.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct PackedRun {
    nanos_per_tick: u64,
    results: Vec<PackedResult>,
}

#[derive(Debug, Serialize, Deserialize)]
struct PackedResult {
    /// The step from the last result's row in `test` to this one's, above three bits of flags.
    head: i64,
    ticks: u64,
}

/// A result as it is stored.
pub(crate) struct StoredResult {
    /// Its row in the table `test`.
    pub(crate) test_row: i64,
    /// Its `test` is left at 0.
    pub(crate) result: TestResult,
}

impl PackedRun {
    /// `test_rows` gives the row in the table `test` for each result's test.
    pub(crate) fn new(results: &[TestResult], test_rows: &[i64]) -> Self {
        let nanos_per_tick = longest_tick(results);
        let mut packed = Self { nanos_per_tick, results: Vec::with_capacity(results.len()) };
        let mut last_row = 0;
        for result in results {
            let row = test_rows[result.test];
            let head = (row - last_row) << FLAG_WIDTH | flags(result);
            packed.results.push(PackedResult { head, ticks: nanos(result) / nanos_per_tick });
            last_row = row;
        }
        packed
    }

    /// Whether every result has an outcome, and a row among `rows`.
    pub(crate) fn has_rows_within(&self, rows: &Range<i64>) -> bool {
        let mut row = 0_i64;
        self.results.iter().all(|result| {
            row = row.wrapping_add(result.head >> FLAG_WIDTH);
            rows.contains(&row) && outcome(result.head).is_ok()
        })
    }

    /// The same with `new_rows[row]` in place of each row.
    pub(crate) fn renumbered(&self, new_rows: &[i64]) -> Self {
        let mut results = Vec::with_capacity(self.results.len());
        let mut row = 0;
        let mut last_new_row = 0;
        for &PackedResult { head, ticks } in &self.results {
            row += head >> FLAG_WIDTH;
            let new_row = new_rows[row as usize];
            let head = (new_row - last_new_row) << FLAG_WIDTH | head & (OUTCOME_BITS | FLAKY_BIT);
            results.push(PackedResult { head, ticks });
            last_new_row = new_row;
        }
        Self { nanos_per_tick: self.nanos_per_tick, results }
    }

    pub(crate) fn save(&self, db: &Connection, run: i64) -> Result<(), Cause> {
        let mut insert = db.prepare_cached("INSERT INTO results VALUES (?, ?)")?;
        insert.execute(params![run, blob::encode(self)])?;
        Ok(())
    }
}

pub(crate) fn load(db: &Connection, run: i64) -> Result<Vec<StoredResult>, Cause> {
    let mut query = db.prepare_cached("SELECT packed FROM results WHERE run = ?")?;
    let bytes: Vec<u8> = query.query_row([run], |row| row.get(0))?;
    let packed: PackedRun = blob::decode(&bytes)?;

    let mut results = Vec::with_capacity(packed.results.len());
    let mut test_row = 0_i64;
    for PackedResult { head, ticks } in packed.results {
        // The numbers come from a file, so they may overflow.
        test_row = test_row.wrapping_add(head >> FLAG_WIDTH);
        let seconds = ticks.saturating_mul(packed.nanos_per_tick) as f64 / NANOS_PER_SECOND;
        let mut result = TestResult::new(0, seconds, outcome(head)?);
        result.flaky = head & FLAKY_BIT != 0;
        results.push(StoredResult { test_row, result });
    }
    Ok(results)
}

/// The largest power of ten of nanoseconds, up to a second, that divides every duration.
fn longest_tick(results: &[TestResult]) -> u64 {
    let mut tick = NANOS_PER_SECOND as u64;
    for result in results {
        while !nanos(result).is_multiple_of(tick) {
            tick /= 10;
        }
    }
    tick
}

fn nanos(result: &TestResult) -> u64 {
    (result.seconds * NANOS_PER_SECOND).round() as u64
}

fn flags(result: &TestResult) -> i64 {
    let outcome = match result.outcome {
        Outcome::Passed => PASSED,
        Outcome::Failed => FAILED,
        Outcome::Skipped => SKIPPED,
    };
    if result.flaky { outcome | FLAKY_BIT } else { outcome }
}

fn outcome(head: i64) -> Result<Outcome, Damage> {
    match head & OUTCOME_BITS {
        PASSED => Ok(Outcome::Passed),
        FAILED => Ok(Outcome::Failed),
        SKIPPED => Ok(Outcome::Skipped),
        _ => Err(Damage::UnknownOutcome),
    }
}
