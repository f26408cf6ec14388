use std::collections::BTreeMap;
use std::time::{SystemTime, UNIX_EPOCH};

use foldhash::HashMap;
use prio_core::{History, Run};
use prio_suite::{Finding, Granularity, Listing, Pair};
use rusqlite::{Connection, params};

use crate::error::{Cause, Error};
use crate::identity::{Recorded, Roster, recorded_tests};
use crate::run_notes::RunNote;
use crate::{
    Branches, Snapshot, Store, UNSCOPED, coverage, findings, renames, runner_notes, runs, scopes,
    summary,
};

/// What is added to a scope in one transaction.
#[derive(Debug, Clone, Default)]
pub struct Batch {
    /// The runs and their tests. A run with no time is newer than all that came before it.
    pub history: History,
    /// The file of each of those tests, by number, as far as that is known.
    pub files: Vec<Option<String>>,
    /// Whether the runs are known to be filtered, cut short or under a budget.
    pub partial: bool,
    /// What the runner listed. It makes the scope a runner's, which takes over the matching tests
    /// of all runs that have no scope.
    pub listing: Option<Listing>,
    /// The tests that this listing shows to be gone from the suite.
    pub deleted: Vec<String>,
    /// Per-test coverage, oldest first. Each replaces the coverage of just the tests that it names.
    pub coverage: Vec<Snapshot>,
    /// What confirming found out about the tests of its one run.
    pub findings: BTreeMap<String, Finding>,
    /// The tests that it found to need another.
    pub pairs: Vec<Pair>,
}

impl Store {
    /// Adds `batch` to `scope`, and says for each run whether it was added. One whose id the scope
    /// already has is not. `branches` only tells which summary to have ready.
    ///
    /// # Panics
    ///
    /// If a result names a test that the batch lacks.
    pub fn record(
        &self,
        scope: &str,
        batch: &Batch,
        branches: &Branches,
    ) -> Result<Vec<bool>, Error> {
        self.write(|db| {
            let changes = db.total_changes();
            let mut tests = Tests::load(db, scope)?;
            if let Some(listing) = &batch.listing {
                tests.list(listing)?;
                renames::record(db, scope, listing)?;
            }
            let added = add_runs(db, scope, batch, &mut tests)?;
            // The coverage of a deleted test would keep its snapshot for good.
            if !batch.deleted.is_empty() {
                coverage::forget(db, scope, &batch.deleted.iter().map(String::as_str).collect())?;
            }
            for snapshot in &batch.coverage {
                coverage::add(db, scope, snapshot, self.tracking())?;
            }
            if db.total_changes() > changes {
                scopes::add(db, scope)?;
                let roster = Roster::with_rows(db, scope, &tests.rows, None)?;
                summary::refresh(db, scope, &roster, branches)?;
            }
            Ok(added)
        })
    }
}

fn add_runs(
    db: &Connection,
    scope: &str,
    batch: &Batch,
    tests: &mut Tests,
) -> Result<Vec<bool>, Cause> {
    let newest = "SELECT max(time) FROM run WHERE scope IN (?, ?)";
    let newest: Option<i64> = db.query_row(newest, [scope, UNSCOPED], |row| row.get(0))?;
    // A report's clock may be ahead of this one, as when it leaves out its time zone.
    let mut arrival = now().max(newest.unwrap_or_default());
    // Row numbers start at 1, so 0 marks a test that no added run has named yet.
    let mut numbers = vec![0; batch.history.tests.len()];
    let mut added = Vec::new();
    for run in &batch.history.runs {
        let time = run.time.unwrap_or(arrival);
        let number = add_header(db, scope, run, time, batch.partial)?;
        added.push(number.is_some());
        let Some(number) = number else { continue };
        arrival = arrival.max(time);
        for result in &run.results {
            if numbers[result.test] == 0 {
                let file = batch.files.get(result.test).and_then(Option::as_deref);
                numbers[result.test] = tests.report(&batch.history.tests[result.test], file)?;
            }
        }
        db.prepare_cached("INSERT INTO results VALUES (?, ?)")?
            .execute(params![number, runs::pack(&run.results, &numbers)])?;
        let deleted = batch.deleted.iter().filter_map(|id| Some(tests.get(id)?.number));
        RunNote::new(&run.results, deleted.collect()).save(db, number)?;
        findings::add(db, number, &batch.findings)?;
        for pair in &batch.pairs {
            runner_notes::add_pair(db, scope, pair)?;
        }
    }
    Ok(added)
}

/// The new run's number, unless its id is taken.
fn add_header(
    db: &Connection,
    scope: &str,
    run: &Run,
    time: i64,
    partial: bool,
) -> Result<Option<i64>, Cause> {
    // An ignored insert would still use up a number, and so change the file.
    let mut known = db.prepare_cached("SELECT 1 FROM run WHERE scope = ? AND id = ?")?;
    if known.exists([scope, &run.id])? {
        return Ok(None);
    }
    let mut insert = db.prepare_cached("INSERT INTO run VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)")?;
    let row = params![scope, run.id, time, run.commit, run.branch, run.dirty, partial];
    Ok(Some(insert.insert(row)?))
}

fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}

/// A scope's rows in `test`. They are looked up in memory, which spares the file an index of ids.
struct Tests<'a> {
    db: &'a Connection,
    scope: &'a str,
    rows: Vec<Recorded>,
    places: HashMap<String, usize>,
}

impl<'a> Tests<'a> {
    fn load(db: &'a Connection, scope: &'a str) -> Result<Self, Cause> {
        let rows = recorded_tests(db, scope)?;
        let places = rows.iter().map(|row| row.test.text.clone()).zip(0..).collect();
        Ok(Self { db, scope, rows, places })
    }

    fn get(&self, id: &str) -> Option<&Recorded> {
        self.places.get(id).map(|&place| &self.rows[place])
    }

    fn list(&mut self, listing: &Listing) -> Result<(), Cause> {
        self.db.execute(
            "INSERT INTO scope (name, unit) VALUES (?1, ?2)
             ON CONFLICT DO UPDATE SET unit = ?2 WHERE unit IS NOT ?2",
            [self.scope, if listing.granularity == Granularity::File { "file" } else { "test" }],
        )?;
        for test in listing.ids() {
            if self.get(&test.text).is_some_and(|row| row.listed && row.test == *test) {
                continue;
            }
            let mut row = self.row(&test.text);
            row.listed = true;
            row.test.junit = test.junit.clone().or(row.test.junit);
            row.test.file = test.file.clone().or(row.test.file);
            self.put(row)?;
        }
        Ok(())
    }

    /// The number of a test that a run names.
    fn report(&mut self, id: &str, file: Option<&str>) -> Result<i64, Cause> {
        if let (Some(row), None) = (self.get(id), file) {
            return Ok(row.number);
        }
        let mut row = self.row(id);
        if file.is_some() && !(row.listed && row.test.file.is_some()) {
            row.test.file = file.map(String::from);
        }
        self.put(row)
    }

    fn row(&self, id: &str) -> Recorded {
        self.get(id).cloned().unwrap_or_else(|| {
            let mut row = Recorded::default();
            row.test.text = id.into();
            row
        })
    }

    fn put(&mut self, mut row: Recorded) -> Result<i64, Cause> {
        let old = self.get(&row.test.text);
        if old == Some(&row) {
            return Ok(row.number);
        }
        let (number, test) = (old.map(|old| old.number), &row.test);
        let mut put = self.db.prepare_cached("REPLACE INTO test VALUES (?, ?, ?, ?, ?, ?)")?;
        let number =
            put.insert(params![number, self.scope, test.text, test.junit, test.file, row.listed])?;
        row.number = number;
        let place = *self.places.entry(row.test.text.clone()).or_insert(self.rows.len());
        match self.rows.get_mut(place) {
            Some(old) => *old = row,
            None => self.rows.push(row),
        }
        Ok(number)
    }
}
