//! The store through its public interface.

mod cache;
mod coverage;
mod file;
mod identity;
mod states;
mod staying_open;
mod suite;

use prio_core::{History, Outcome, Run, TestResult};
use prio_store::{Batch, Branches, Store, Summary};
use prio_suite::{Granularity, Listing, TestId};
use tempfile::TempDir;

fn new_store() -> (TempDir, Store) {
    let folder = TempDir::new().unwrap();
    let store = Store::create(Store::default_path(folder.path())).unwrap();
    (folder, store)
}

/// One run of `tests`, each of which takes a second. Those that start with `!` fail.
fn batch(id: &str, tests: &[&str]) -> Batch {
    let mut history = History::default();
    let results = tests.iter().map(|test| match test.strip_prefix('!') {
        Some(test) => TestResult::new(history.tests.intern(test), 1.0, Outcome::Failed),
        None => TestResult::new(history.tests.intern(test), 1.0, Outcome::Passed),
    });
    history.runs = vec![Run::new(id, results.collect())];
    Batch { history, ..Batch::default() }
}

/// Each test is its id and its JUnit id.
fn listing(granularity: Granularity, tests: &[(&str, Option<&str>)]) -> Listing {
    let mut ids = Vec::new();
    for &(id, junit) in tests {
        ids.push(TestId { junit: junit.map(String::from), ..TestId::new(id) });
    }
    Listing { granularity, ..Listing::of(ids) }
}

fn record(store: &Store, scope: &str, batch: &Batch) -> Vec<bool> {
    store.record(scope, batch, &Branches::default()).unwrap()
}

fn summary(store: &Store, scope: &str) -> Summary {
    store.summary(scope, &Branches::default(), None).unwrap()
}

/// How often the test ran, and how often it failed.
fn counts(summary: &Summary, id: &str) -> (usize, usize) {
    let record = summary.memory.track_record(summary.find(id).unwrap());
    (record.runs(), record.failures())
}
