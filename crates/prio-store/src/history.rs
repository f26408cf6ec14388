//! A scope's runs, read whole.

use std::time::Instant;

use prio_core::{History, Ids};
use rusqlite::Connection;

use crate::error::{Cause, Error};
use crate::runs::{self, LoadedRun, RunHeader, RunReader};
use crate::store::Store;
use crate::test_index::TestIndex;

impl Store {
    /// Every run of `scope` on any branch, oldest first. Tests are numbered as they first appear.
    pub fn history(&self, scope: &str) -> Result<History, Error> {
        self.read(|db| {
            let index = TestIndex::load(db, scope, None)?;
            let headers = runs::headers(db, scope, &index)?;
            load_history(db, scope, &index, headers)
        })
    }

    /// The runs of the last command that ran here in `scope`. It has several if it started several suites.
    pub fn last_runs(&self, scope: &str) -> Result<History, Error> {
        self.read(|db| {
            let index = TestIndex::load(db, scope, None)?;
            let mut headers = runs::headers(db, scope, &index)?;
            let fetched = runs::fetched(db)?;
            headers.retain(|header| !fetched.contains(&header.number));
            let last_time = headers.last().and_then(|header| header.run.time);
            headers.retain(|header| header.run.time == last_time);
            load_history(db, scope, &index, headers)
        })
    }
}

fn load_history(
    db: &Connection,
    scope: &str,
    index: &TestIndex,
    headers: Vec<RunHeader>,
) -> Result<History, Cause> {
    let started = Instant::now();
    let reader = RunReader::new(db, index);
    let mut tests = Ids::new();
    let mut runs = Vec::new();
    // Each test's number in `tests`, which saves hashing its id for every result.
    let mut numbers = vec![None; index.tests.len()];
    for header in headers {
        let Some(LoadedRun { mut run, .. }) = reader.load(header)? else { continue };
        for result in &mut run.results {
            let id = &index.tests[result.test];
            result.test = *numbers[result.test].get_or_insert_with(|| tests.intern(id));
        }
        runs.push(run);
    }
    tracing::debug!(
        scope,
        runs = runs.len(),
        tests = tests.len(),
        took = ?started.elapsed(),
        "read the runs"
    );
    Ok(History::new(tests, runs))
}
