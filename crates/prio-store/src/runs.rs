//! A scope's runs, and how a run's results are packed into one blob.

use foldhash::{HashMap, HashSet};
use prio_core::{History, Ids, Outcome, Run, TestResult};
use rusqlite::Connection;

use crate::error::{Cause, Error};
use crate::identity::Roster;
use crate::run_notes::RunNote;
use crate::sql::rows;
use crate::{Store, UNSCOPED, blob};

const NANOS_PER_SECOND: f64 = 1e9;
const OUTCOMES: [Outcome; 3] = [Outcome::Passed, Outcome::Failed, Outcome::Skipped];
const OUTCOME_BITS: i64 = 0b011;
const FLAKY_BIT: i64 = 0b100;
const FLAG_WIDTH: u32 = 3;

/// The nanoseconds in a tick, and for each result a head and its duration in ticks. A head is the
/// step from the last result's test number, above three bits of flags. All are varints, so a
/// report that lists its tests as before and in milliseconds takes two or three bytes a result.
type Packed = (u64, Vec<(i64, u64)>);

/// `numbers` gives the row in `test` for each result's test.
pub(crate) fn pack(results: &[TestResult], numbers: &[i64]) -> Vec<u8> {
    let nanos = |result: &TestResult| (result.seconds * NANOS_PER_SECOND).round() as u64;
    let mut tick = NANOS_PER_SECOND as u64;
    while results.iter().any(|result| nanos(result) % tick != 0) {
        tick /= 10;
    }
    let mut last = 0;
    let packed = results.iter().map(|result| {
        let step = numbers[result.test] - last;
        last += step;
        let outcome = OUTCOMES.iter().position(|&it| it == result.outcome).expect("all are listed");
        let flags = outcome as i64 | if result.flaky { FLAKY_BIT } else { 0 };
        (step << FLAG_WIDTH | flags, nanos(result) / tick)
    });
    blob::seal::<Packed>(&(tick, packed.collect()))
}

/// The results of run `number`, each beside its row in `test`. Their own `test` is left at 0.
pub(crate) fn unpack(db: &Connection, number: i64) -> Result<Vec<(i64, TestResult)>, Cause> {
    let mut query = db.prepare_cached("SELECT packed FROM results WHERE run = ?")?;
    let (tick, packed): Packed =
        blob::open(&query.query_row([number], |row| row.get::<_, Vec<u8>>(0))?)?;
    let mut test = 0_i64;
    let result = |(head, ticks): (i64, u64)| {
        test = test.wrapping_add(head >> FLAG_WIDTH);
        let outcome = OUTCOMES.get((head & OUTCOME_BITS) as usize);
        let outcome = *outcome.ok_or_else(|| Cause::Damaged("a result has no outcome".into()))?;
        let seconds = ticks.saturating_mul(tick) as f64 / NANOS_PER_SECOND;
        let mut result = TestResult::new(0, seconds, outcome);
        result.flaky = head & FLAKY_BIT != 0;
        Ok((test, result))
    };
    packed.into_iter().map(result).collect()
}

/// A run without its results.
#[derive(Debug)]
pub(crate) struct Header {
    pub(crate) number: i64,
    pub(crate) run: Run,
    pub(crate) partial: bool,
    /// The places of the tests that it showed to be gone. [`visit`] fills them in.
    pub(crate) deleted: Vec<usize>,
    taken_over: bool,
}

/// The runs that `scope` reads, oldest first, and in their order of arrival within one time.
pub(crate) fn headers(db: &Connection, scope: &str, roster: &Roster) -> Result<Vec<Header>, Cause> {
    let query = "SELECT number, id, time, git_commit, branch, dirty, partial, scope <> ?1 FROM run
                 WHERE scope IN (?1, ?2) ORDER BY time, number";
    let also = if roster.takes_over { UNSCOPED } else { scope };
    let header = |(number, id, time, commit, branch, dirty, partial, taken_over)| {
        let mut run = Run::default();
        (run.id, run.time, run.commit, run.branch, run.dirty) = (id, time, commit, branch, dirty);
        Header { number, run, partial, deleted: Vec::new(), taken_over }
    };
    let mut headers: Vec<Header> =
        rows(db, query, [scope, also])?.into_iter().map(header).collect();
    let own = headers.iter().filter(|header| !header.taken_over);
    let own: HashSet<String> = own.map(|header| header.run.id.clone()).collect();
    headers.retain(|header| !(header.taken_over && own.contains(&header.run.id)));
    Ok(headers)
}

/// Calls `visit` with each run, its results filled in by their places in `roster`. A run that was
/// recorded with no scope keeps only the roster's tests, and is passed over if it has none.
pub(crate) fn visit(
    db: &Connection,
    roster: &Roster,
    headers: impl IntoIterator<Item = Header>,
    mut visit: impl FnMut(Header),
) -> Result<(), Cause> {
    let mut places = None;
    for mut header in headers {
        let places: &HashMap<i64, Option<usize>> =
            places.get_or_insert_with(|| roster.places.iter().copied().collect());
        let note = RunNote::load(db, header.number)?;
        header.deleted = note.deleted.iter().filter_map(|test| *places.get(test)?).collect();
        for (at, (test, mut result)) in unpack(db, header.number)?.into_iter().enumerate() {
            result.inflated = note.is_inflated(at);
            let place =
                places.get(&test).ok_or_else(|| Cause::Damaged("a test is missing".into()))?;
            if let Some(place) = *place {
                result.test = place;
                header.run.results.push(result);
            }
        }
        if !(header.taken_over && header.run.results.is_empty()) {
            visit(header);
        }
    }
    Ok(())
}

impl Store {
    /// Every run of `scope` on any branch, oldest first. Tests are numbered as they first appear.
    pub fn history(&self, scope: &str) -> Result<History, Error> {
        self.runs_where(scope, |_, _| true)
    }

    /// The runs of the last command in `scope`, which has several if it started several suites.
    pub fn last_runs(&self, scope: &str) -> Result<History, Error> {
        self.runs_where(scope, |run, last| run.time == last)
    }

    /// `keep` also gets the time of the last run.
    fn runs_where(
        &self,
        scope: &str,
        keep: fn(&Run, Option<i64>) -> bool,
    ) -> Result<History, Error> {
        self.read(|db| {
            let roster = Roster::load(db, scope, None)?;
            let (mut tests, mut runs) = (Ids::new(), Vec::new());
            let mut numbers = vec![None; roster.tests.len()];
            let mut headers = headers(db, scope, &roster)?;
            let last = headers.last().and_then(|header| header.run.time);
            headers.retain(|header| keep(&header.run, last));
            visit(db, &roster, headers, |Header { mut run, .. }| {
                for result in &mut run.results {
                    let id = &roster.tests[result.test];
                    result.test = *numbers[result.test].get_or_insert_with(|| tests.intern(id));
                }
                runs.push(run);
            })?;
            Ok(History::new(tests, runs))
        })
    }
}
