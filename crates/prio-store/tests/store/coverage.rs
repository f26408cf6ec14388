use prio_formats::Branch;
use prio_store::{Batch, Detail, MeasuredText, Snapshot, Store, UNSCOPED};
use prio_suite::Granularity;

use crate::{listing, new_store, record};

fn snapshot(commit: &str, tests: &[&str]) -> Snapshot {
    let mut snapshot = Snapshot { commit: Some(commit.into()), ..Snapshot::default() };
    for test in tests {
        let hits = snapshot.report.hits_mut(Some(test), "a.py");
        hits.lines.extend([2, 3, 70_000]);
        hits.branches.extend([Branch { line: 2, arm: 3 }, Branch { line: 2, arm: -1 }]);
        hits.functions.insert("f".into());
    }
    snapshot.report.hits_mut(None, "a.py").lines.insert(1);
    snapshot.report.hits_mut(None, "never_run.py");
    snapshot
        .sources
        .insert("a.py".into(), MeasuredText { text: commit.into(), module: vec![0, 255] });
    snapshot
}

fn add(store: &Store, snapshot: Snapshot) {
    record(store, UNSCOPED, &Batch { coverage: vec![snapshot], ..Batch::default() });
}

fn stored(store: &Store) -> Vec<Snapshot> {
    store.coverage(UNSCOPED, None, Detail::Everything).unwrap()
}

#[test]
fn a_partial_measurement_replaces_only_its_own_tests() {
    let (_folder, store) = new_store();
    add(&store, snapshot("old", &["a", "b"]));
    add(&store, snapshot("new", &["b", "c"]));
    assert_eq!(stored(&store), [snapshot("new", &["b", "c"]), snapshot("old", &["a"])]);

    add(&store, snapshot("newest", &["a", "b", "c"]));
    assert_eq!(stored(&store), [snapshot("newest", &["a", "b", "c"])]);
    let db = rusqlite::Connection::open(store.path()).unwrap();
    assert_eq!(db.query_row("SELECT count(*) FROM source", [], |row| row.get(0)), Ok(1));
}

#[test]
fn a_runners_scope_takes_over_the_coverage_of_its_tests() {
    let (_folder, store) = new_store();
    add(&store, snapshot("c", &["t::a", "other"]));
    let listing = listing(Granularity::Test, &[("t.py::a", Some("t::a"))]);
    let taken = store.coverage("pytest", Some(&listing), Detail::Everything).unwrap();
    assert_eq!(taken, [snapshot("c", &["t.py::a"])]);
    assert_eq!(store.coverage("linux", None, Detail::Everything).unwrap(), []);
}
