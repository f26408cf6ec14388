//! What goes into the file comes out again, and little room is spent on it.

use std::fs;

use prio_core::{History, Ids, Outcome, Run, TestResult};
use prio_store::{Batch, Branches, Store, UNSCOPED};
use prio_suite::Finding;

use crate::{batch, new_store, record, summary};

#[test]
fn a_history_comes_back_as_it_was_recorded() {
    let (_folder, store) = new_store();
    let seconds = [0.0, 0.123, 1e-9, 86_400.000_000_001, 3.0];
    let outcomes = [Outcome::Passed, Outcome::Failed, Outcome::Skipped];
    let mut runs = Vec::new();
    for number in 0..=seconds.len() {
        let mut run = Run::new(format!("run {number}"), Vec::new());
        for row in 0..number {
            let mut result = TestResult::new(row % 3, seconds[row], outcomes[(row + number) % 3]);
            result.flaky = row == 1;
            result.inflated = row == 2;
            run.results.push(result);
        }
        run.time = Some(number as i64 - 2);
        run.dirty = number == 1;
        run.commit = Some("abc".into());
        if number > 2 {
            run.branch = Some("é".into());
        }
        runs.push(run);
    }
    let tests = Ids::from_iter(["'; DROP TABLE test; --", "nul\0and\nline", "007"]);
    let history = History::new(tests, runs);
    record(&store, "s", &Batch { history: history.clone(), ..Batch::default() });
    assert_eq!(Store::open(store.path()).unwrap().history("s").unwrap(), history);
}

#[test]
fn a_result_takes_under_ten_bytes_even_when_shuffled_and_timed_to_the_nanosecond() {
    let (_folder, store) = new_store();
    const TESTS: usize = 1000;
    const RUNS: usize = 200;
    let ids = (0..TESTS).map(|test| format!("tests.unit.test_module.TestClass::test_{test}"));
    let mut history = History::new(ids.collect(), Vec::new());
    for run in 0..RUNS {
        let mut results = Vec::new();
        for row in 0..TESTS {
            let seconds = ((row * 7919 + run * 104_729) % 99_991) as f64 / 9973.0;
            results.push(TestResult::new((row * 387 + run) % TESTS, seconds, Outcome::Passed));
        }
        history.runs.push(Run::new(run.to_string(), results));
    }
    record(&store, UNSCOPED, &Batch { history, ..Batch::default() });
    let bytes = fs::metadata(store.path()).unwrap().len() as usize;
    assert!(bytes <= 10 * TESTS * RUNS, "{bytes}");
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

#[test]
fn findings_are_stored_under_the_names_that_the_format_gives() {
    let kinds = [
        ("fails_after_others", Finding::FailsAfterOthers),
        ("fails_by_itself", Finding::FailsByItself),
        ("fails_in_own_order", Finding::FailsInOwnOrder),
        ("fails_unconfirmed", Finding::FailsUnconfirmed),
        ("fails_with_its_file", Finding::FailsWithItsFile),
        ("flaky", Finding::Flaky),
        ("mended", Finding::Mended),
        ("needs_its_file", Finding::NeedsItsFile),
        ("needs_its_place", Finding::NeedsItsPlace),
        ("passes_elsewhere", Finding::PassesElsewhere),
    ];
    let (_folder, store) = new_store();
    // Each test is named as its finding should be.
    let findings = kinds.map(|(name, finding)| (name.to_owned(), finding)).into();
    record(&store, UNSCOPED, &Batch { findings, ..batch("1", &["a"]) });

    let db = rusqlite::Connection::open(store.path()).unwrap();
    let query = "SELECT count(*) FROM finding WHERE kind = test";
    assert_eq!(db.query_row(query, [], |row| row.get(0)), Ok(kinds.len() as i64));
    assert!(store.findings(UNSCOPED, &Branches::default()).is_ok());

    db.execute("UPDATE finding SET kind = 'other'", []).unwrap();
    let error = store.findings(UNSCOPED, &Branches::default()).unwrap_err();
    assert!(error.to_string().contains("no known kind"), "{error}");
}
