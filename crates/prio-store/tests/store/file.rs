//! What goes into the file comes out again, and little room is spent on it.

use std::fs;

use prio_core::{History, Ids, Outcome, Run, TestResult};
use prio_store::{Batch, Branches, Store, UNSCOPED};

use crate::{batch, new_store, record, summary};

#[test]
fn a_history_comes_back_as_it_was_recorded() {
    let (_folder, store) = new_store();
    let seconds = [0.0, 0.123, 1e-9, 86_400.000_000_001, 3.0];
    let outcomes = [Outcome::Passed, Outcome::Failed, Outcome::Skipped];
    let run = |number: usize| {
        let result = |row: usize| {
            let mut result = TestResult::new(row % 3, seconds[row], outcomes[(row + number) % 3]);
            result.flaky = row == number;
            result
        };
        let mut run = Run::new(format!("run {number}"), (0..number).map(result).collect());
        (run.time, run.dirty) = (Some(number as i64 - 2), number == 1);
        (run.commit, run.branch) = (Some("abc".into()), (number > 2).then(|| "é".into()));
        run
    };
    let tests = Ids::from_iter(["'; DROP TABLE test; --", "nul\0and\nline", "007"]);
    let history = History::new(tests, (0..=seconds.len()).map(run).collect());
    record(&store, "s", &Batch { history: history.clone(), ..Batch::default() });
    assert_eq!(Store::open(store.path()).unwrap().history("s").unwrap(), history);
}

#[test]
fn a_result_takes_under_ten_bytes_even_when_shuffled_and_timed_to_the_nanosecond() {
    let (_folder, store) = new_store();
    let (tests, runs) = (1000, 200);
    let run = |run: usize| {
        let result = |row: usize| {
            let seconds = ((row * 7919 + run * 104_729) % 99_991) as f64 / 9973.0;
            TestResult::new((row * 387 + run) % tests, seconds, Outcome::Passed)
        };
        Run::new(run.to_string(), (0..tests).map(result).collect())
    };
    let ids = (0..tests).map(|test| format!("tests.unit.test_module.TestClass::test_{test}"));
    let history = History::new(ids.collect(), (0..runs).map(run).collect());
    record(&store, UNSCOPED, &Batch { history, ..Batch::default() });
    let bytes = fs::metadata(store.path()).unwrap().len() as usize;
    assert!(bytes <= 10 * tests * runs, "{bytes}");
}

#[test]
fn a_run_with_no_time_is_the_newest_even_when_a_reports_clock_is_ahead() {
    let (_folder, store) = new_store();
    let mut ahead = batch("ahead", &["a"]);
    ahead.history.runs[0].time = Some(i64::MAX / 2);
    record(&store, UNSCOPED, &ahead);
    record(&store, UNSCOPED, &batch("now", &["a"]));
    assert_eq!(store.history(UNSCOPED).unwrap().runs[1].id, "now");
}

#[test]
fn reading_a_missing_store_makes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(Store::default_path(folder.path())).unwrap();
    assert_eq!(summary(&store, UNSCOPED).runs, 0);
    assert!(store.record(UNSCOPED, &batch("1", &["a"]), &Branches::default()).is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_store_opened_to_read_does_not_even_write_its_cache() {
    let (_folder, store) = new_store();
    record(&store, UNSCOPED, &batch("1", &["a"]));
    rusqlite::Connection::open(store.path()).unwrap().execute("DELETE FROM cache", []).unwrap();
    let before = fs::read(store.path()).unwrap();
    assert_eq!(summary(&Store::open_read_only(store.path()).unwrap(), UNSCOPED).runs, 1);
    assert!(fs::read(store.path()).unwrap() == before);
}

#[test]
fn the_last_order_and_each_files_latest_setup_cost_are_kept() {
    let (_folder, store) = new_store();
    store.save_order("s", &["a", "b"]).unwrap();
    store.save_order("s", &["b", "a"]).unwrap();
    assert_eq!(store.last_order("s").unwrap().unwrap(), ["b", "a"]);
    assert_eq!(store.last_order("other").unwrap(), None);
    store.save_setup_costs("s", [("x.py", 1.0), ("y.py", 2.0)]).unwrap();
    store.save_setup_costs("s", [("x.py", 3.0)]).unwrap();
    assert_eq!(store.setup_costs("s").unwrap().into_values().collect::<Vec<_>>(), [3.0, 2.0]);
}
