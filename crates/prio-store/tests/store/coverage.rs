use prio_formats::Branch;
use prio_store::{Batch, Detail, Snapshot, Source, Store, UNSCOPED, Unit, read_coverage_py};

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
    snapshot.sources.insert("a.py".into(), Source { text: commit.into(), outline: vec![0, 255] });
    snapshot
}

fn add(store: &Store, snapshot: Snapshot) {
    record(store, UNSCOPED, &Batch { coverage: vec![snapshot], ..Batch::default() });
}

#[test]
fn a_partial_measurement_replaces_only_its_own_tests() {
    let (_folder, store) = new_store();
    let stored = || store.coverage(UNSCOPED, None, Detail::Everything).unwrap();
    add(&store, snapshot("old", &["a", "b"]));
    add(&store, snapshot("new", &["b", "c"]));
    assert_eq!(stored(), [snapshot("new", &["b", "c"]), snapshot("old", &["a"])]);

    add(&store, snapshot("newest", &["a", "b", "c"]));
    assert_eq!(stored(), [snapshot("newest", &["a", "b", "c"])]);
    let db = rusqlite::Connection::open(store.path()).unwrap();
    assert_eq!(db.query_row("SELECT count(*) FROM source", [], |row| row.get(0)), Ok(1));
}

#[test]
fn a_runners_scope_takes_over_the_coverage_of_its_tests() {
    let (_folder, store) = new_store();
    add(&store, snapshot("c", &["t::a", "other"]));
    let listing = listing(Unit::Test, &[("t.py::a", Some("t::a"))]);
    let taken = store.coverage("pytest", Some(&listing), Detail::Everything).unwrap();
    assert_eq!(taken, [snapshot("c", &["t.py::a"])]);
    assert_eq!(store.coverage("linux", None, Detail::Everything).unwrap(), []);
}

#[test]
fn coverage_pys_contexts_become_tests() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(".coverage");
    let db = rusqlite::Connection::open(&path).unwrap();
    db.execute_batch(
        "CREATE TABLE coverage_schema (version); INSERT INTO coverage_schema VALUES (7);
         CREATE TABLE file (id, path); INSERT INTO file VALUES (1, '/a.py'), (2, '/idle.py');
         CREATE TABLE context (id, context);
         INSERT INTO context VALUES (1, ''), (2, 't[a|b]|setup'), (3, 't[a|b]|run'), (4, 'u');
         CREATE TABLE line_bits (file_id, context_id, numbits);
         INSERT INTO line_bits VALUES (1, 1, x'02'), (1, 2, x'0c'), (1, 3, x'0001');
         CREATE TABLE arc (file_id, context_id, fromno, tono);
         INSERT INTO arc VALUES (1, 4, -4, 5), (1, 4, 5, 7), (1, 4, 7, -4);",
    )
    .unwrap();
    let report = read_coverage_py(&path).unwrap();
    let lines = |files: &prio_formats::Files| Vec::from_iter(files["/a.py"].lines.clone());
    assert_eq!(lines(&report.outside_tests), [1]);
    assert_eq!(lines(&report.tests["t[a|b]"]), [2, 3, 8]);
    assert_eq!(lines(&report.tests["u"]), [5, 7]);
    let branches = report.tests["u"]["/a.py"].branches.iter().map(|it| (it.line, it.arm));
    assert_eq!(branches.collect::<Vec<_>>(), [(5, 7), (7, -4)]);
    assert!(report.outside_tests.contains_key("/idle.py"));

    db.execute("UPDATE coverage_schema SET version = 8", []).unwrap();
    assert!(read_coverage_py(&path).unwrap_err().is_bad_input());
}
