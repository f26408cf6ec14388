//! A store as the first release wrote it. The file is never made again: it must stay readable.

use std::fs;

use prio_core::Outcome::{Failed, Passed, Skipped};
use prio_store::{Detail, Store, UNSCOPED};
use prio_suite::Granularity;
use prio_tests::{Sandbox, root};
use rusqlite::Connection;

use crate::{order, record, start, store_path};

fn with_first_format() -> Sandbox {
    let sandbox = Sandbox::new();
    let fixture = root().join("tests/fixtures/store-v1/history.db");
    sandbox.write(".prio/history.db", fs::read(fixture).unwrap());
    sandbox
}

#[test]
fn a_store_of_format_1_gives_back_all_that_it_was_given() {
    let sandbox = with_first_format();
    let store = Store::open(store_path(&sandbox)).unwrap();
    assert_eq!(store.scopes().unwrap(), [UNSCOPED, "pytest", "vitest"]);

    let history = store.history("pytest").unwrap();
    let [old, new] = &history.runs[..] else { panic!("{history:?}") };
    let results = history.runs.iter().flat_map(|run| &run.results);
    let results = results.map(|it| (&history.tests[it.test], it.seconds, it.outcome, it.flaky));
    let expected = [
        ("test_cart.py::test_add", 0.25, Passed, false),
        ("test_cart.py::test_total[é]", 1.5, Failed, false),
        ("test_cart.py::test_total[é]", 1.000_000_001, Passed, true),
        ("test_cart.py::test_add", 0.0, Skipped, false),
    ];
    assert_eq!(Vec::from_iter(results), expected);
    assert_eq!((&*old.id, old.time, &old.commit, old.dirty), ("ci-1", Some(1000), &None, false));
    assert_eq!((&*new.id, new.time, new.dirty), ("local", Some(2000), true));
    assert_eq!([new.commit.as_deref(), new.branch.as_deref()], [Some("abc123"), Some("main")]);

    let files = store.summary("vitest", &Default::default(), None).unwrap();
    assert_eq!(
        (files.granularity, &files.tests[files.current[0]]),
        (Granularity::File, "sum.test.ts")
    );
    let last_order = store.last_order("pytest").unwrap().unwrap();
    assert_eq!(last_order, ["test_cart.py::test_total[é]", "test_cart.py::test_add"]);
    assert_eq!(store.setup_costs("pytest").unwrap()["test_cart.py"], 0.5);

    let coverage = store.coverage("pytest", None, Detail::Everything).unwrap();
    let [snapshot] = &coverage[..] else { panic!("{coverage:?}") };
    let hits = &snapshot.report.tests["test_cart.py::test_add"]["cart.py"];
    assert_eq!(Vec::from_iter(hits.lines.iter().copied()), [2, 3]);
    assert_eq!(Vec::from_iter(hits.branches.iter().map(|it| (it.line, it.arm))), [(2, 3), (3, -1)]);
    assert!(hits.functions.contains("add"));
    assert!(snapshot.report.outside_tests["cart.py"].lines.contains(&1));
    assert_eq!(snapshot.commit.as_deref(), Some("abc123"));
    assert_eq!(snapshot.sources["cart.py"].text, "def add(x):\n    if x:\n        return 1\n");
}

#[test]
fn a_store_of_format_1_orders_tests_and_takes_new_runs() {
    let sandbox = with_first_format();
    let flags = ["--scope", "pytest", "--technique", "recently-failed"];
    assert_eq!(order(&sandbox, &flags), ["test_cart.py::test_total[é]", "test_cart.py::test_add"]);
    record(&sandbox, "new", &[("!more", 1.0)], &["--scope", "pytest"]);
    assert_eq!(order(&sandbox, &flags)[0], "c::more");
}

#[derive(Debug, PartialEq)]
struct State {
    format: u32,
    has_traces_table: bool,
    runs: usize,
}

const BEFORE: State = State { format: 1, has_traces_table: false, runs: 2 };
const AFTER: State = State { format: 4, has_traces_table: true, runs: 3 };
const RECORD: [&str; 3] = ["record", "report.xml", "--scope=pytest"];

fn state(sandbox: &Sandbox) -> State {
    let runs = Store::open(store_path(sandbox)).unwrap().history("pytest").unwrap().runs.len();
    let db = Connection::open(store_path(sandbox)).unwrap();
    let format = db.query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap();
    State { format, has_traces_table: db.table_exists(None, "traces").unwrap(), runs }
}

#[test]
fn the_upgrade_lands_whole_with_the_first_run_or_not_at_all() {
    let report = "<testsuite><testcase name='new'/></testsuite>";
    let sandbox = with_first_format();
    order(&sandbox, &["--scope", "pytest"]);
    assert_eq!(state(&sandbox), BEFORE);
    sandbox.write("report.xml", report).prio(&RECORD).ok();
    assert_eq!(state(&sandbox), AFTER);

    let undone = (0..200).any(|_| {
        let sandbox = with_first_format();
        let mut prio = start(sandbox.write("report.xml", report), &RECORD);
        let journal = sandbox.path().join(".prio/history.db-journal");
        while !journal.exists() && prio.try_wait().unwrap().is_none() {}
        prio.kill().and_then(|()| prio.wait()).unwrap();
        let was_writing = journal.exists();
        // The scrub of the free pages comes after the upgrade, and has a journal too.
        let now = state(&sandbox);
        assert!(now == AFTER || was_writing && now == BEFORE, "{now:?}");
        now == BEFORE
    });
    assert!(undone, "no kill came during the upgrade");
}
