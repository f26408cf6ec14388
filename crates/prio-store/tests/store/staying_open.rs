//! A store may stay open while tests run, and while others write to it.

use std::fs;
use std::time::Duration;

use prio_store::{Choice, Detail, Store, UNSCOPED};

use crate::{batch, new_store, record, summary};

#[test]
fn a_reader_sees_later_writes() {
    let (_folder, writer) = new_store();
    let reader = Store::open_read_only(writer.path()).unwrap();
    assert_eq!(summary(&reader, UNSCOPED).runs, 0);
    record(&writer, UNSCOPED, &batch("1", &["a"]));
    assert_eq!(summary(&reader, UNSCOPED).runs, 1);
}

#[test]
fn a_reader_sees_a_store_that_was_missing_or_blank_when_it_began() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("blank.db"), "").unwrap();
    for name in ["missing.db", "blank.db"] {
        let path = folder.path().join(name);
        let reader = Store::open(&path).unwrap();
        assert_eq!(summary(&reader, UNSCOPED).runs, 0, "{name}");
        record(&Store::create(&path).unwrap(), UNSCOPED, &batch("1", &["a"]));
        assert_eq!(summary(&reader, UNSCOPED).runs, 1, "{name}");
        assert!(!reader.is_stale(), "{name}");
    }
}

#[test]
fn no_lock_is_held_between_calls() {
    let (_folder, writer) = new_store();
    record(&writer, UNSCOPED, &batch("1", &["a"]));
    writer.update_traces(UNSCOPED, "python", Choice::NEWEST, |_| Default::default()).unwrap();
    let reader = Store::open(writer.path()).unwrap();
    summary(&reader, UNSCOPED);
    reader.traces(UNSCOPED, None, Choice::NEWEST).unwrap();
    reader.latest_run(UNSCOPED).unwrap();
    reader.coverage(UNSCOPED, None, Detail::Lines).unwrap();
    reader.choose_scope(Some("misspelt")).unwrap_err();

    let other = rusqlite::Connection::open(writer.path()).unwrap();
    other.busy_timeout(Duration::ZERO).unwrap();
    assert_eq!(other.execute_batch("BEGIN EXCLUSIVE; COMMIT"), Ok(()));
}

#[cfg(unix)]
#[test]
fn a_store_is_stale_once_its_file_is_deleted_or_replaced() {
    let (_folder, store) = new_store();
    record(&store, UNSCOPED, &batch("1", &["a"]));
    store.prune(None, 0).unwrap();
    assert!(!store.is_stale());

    fs::remove_file(store.path()).unwrap();
    assert!(store.is_stale());
    let replacement = Store::create(store.path()).unwrap();
    assert!(store.is_stale());
    assert!(!replacement.is_stale());
}

#[cfg(target_os = "linux")]
#[test]
fn each_way_to_open_a_store_opens_its_file_once() {
    let (_folder, writer) = new_store();
    let path = writer.path().canonicalize().unwrap();
    record(&writer, UNSCOPED, &batch("1", &["a"]));
    let readers = [Store::open(&path).unwrap(), Store::open_read_only(&path).unwrap()];
    for reader in &readers {
        summary(reader, UNSCOPED);
    }

    let mut handles = 0;
    for entry in fs::read_dir("/proc/self/fd").unwrap().flatten() {
        if fs::read_link(entry.path()).is_ok_and(|target| target == path) {
            handles += 1;
        }
    }
    assert_eq!(handles, 3);
}
