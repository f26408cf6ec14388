//! A store of format 2 and two shard reports, which `prio run --coverage` wrote of one project. They
//! are never made again.
//!
//! They hold made-up tokens from a module that git ignores, from one that it does not track yet, and
//! from a shell command. Some lie in the store's free pages.
#![cfg(unix)]

use std::fs;
use std::thread;
use std::time::Instant;

use prio_store::{Choice, Detail, PassingState, Store};
use prio_tests::{Finished, Sandbox, root};
use rusqlite::Connection;

use crate::faults::prio_within;
use crate::{listing, order, start, store_bytes, store_path};

const TOKEN: &[u8] = b"NotASecret";
const SUMS: &str = "def add(a, b):\n    return a + b\n";
const SETTINGS: &str = "def token():\n    return \"local.NotASecret1\"\n";
const RECORD: [&str; 4] = ["record", "out/report.xml", "--scope=pytest", "--run=new"];

fn copy(sandbox: &Sandbox, name: &str, folder: &str) {
    let fixture = root().join("tests/fixtures/store-v2").join(name);
    sandbox.write(&format!("{folder}/{name}"), fs::read(fixture).unwrap());
}

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "local_settings.py\nout\n").write("local_settings.py", SETTINGS);
    sandbox.write("sums.py", SUMS).write("test_sums.py", "").write("test_old.py", "");
    sandbox.write("out/report.xml", "<testsuite><testcase name='new'/></testsuite>");
    sandbox
}

fn put_under_git(sandbox: &Sandbox) {
    for words in [["init", "--quiet"], ["add", "--all"]] {
        Finished::of(sandbox.command("git").args(words)).ok();
    }
}

fn with_old_store() -> Sandbox {
    let sandbox = project();
    put_under_git(&sandbox);
    copy(&sandbox, "history.db", ".prio");
    sandbox
}

fn has_token(sandbox: &Sandbox) -> bool {
    store_bytes(sandbox).windows(TOKEN.len()).any(|bytes| bytes == TOKEN)
}

#[track_caller]
fn assert_scrubbed(sandbox: &Sandbox) {
    assert!(!has_token(sandbox));
    assert!(!listing(sandbox, ".prio").contains(&"history.db-journal".into()));
}

/// All that the fixture's user has stored, in words.
fn contents(sandbox: &Sandbox) -> String {
    let store = Store::open_read_only(store_path(sandbox)).unwrap();
    let history = store.history("pytest").unwrap();
    let tests = Vec::from_iter(history.tests.iter().take(3));
    let mut words = format!("{tests:?} {:?}", &history.runs[..4]);
    words += &format!("{:?} {:?}", store.pairs("pytest").unwrap(), store.last_order("pytest"));
    for mut snapshot in store.coverage("pytest", None, Detail::Everything).unwrap() {
        snapshot.sources.retain(|path, _| path != "draft.py" && path != "local_settings.py");
        words += &format!("{:?} {:?} {:?}", snapshot.commit, snapshot.report, snapshot.sources);
    }
    words
}

#[test]
fn the_first_write_removes_every_token_and_keeps_all_that_the_user_stored() {
    let before = contents(&with_old_store());
    for kept in ["test_sums.py::test_token", "SecondBreaksFirst", "return a + b", "Failed"] {
        assert!(before.contains(kept), "{kept}");
    }
    for write in [&RECORD[..], &["prune", "--keep=100"]] {
        let sandbox = with_old_store();
        assert!(has_token(&sandbox));
        sandbox.prio(write).ok();
        assert_scrubbed(&sandbox);
        assert_eq!(contents(&sandbox), before);

        let store = Store::open(store_path(&sandbox)).unwrap();
        assert_eq!(store.traces("pytest", None, Choice::NEWEST).unwrap(), None);
        let newest = &store.coverage("pytest", None, Detail::Lines).unwrap()[0];
        assert!(newest.untracked["local_settings.py"].was(SETTINGS));
    }
}

#[test]
fn reading_an_old_store_does_not_even_write_its_cache() {
    let sandbox = with_old_store();
    Connection::open(store_path(&sandbox)).unwrap().execute("DELETE FROM cache", []).unwrap();
    let before = store_bytes(&sandbox);
    assert_eq!(order(&sandbox, &[]).len(), 3);
    assert!(store_bytes(&sandbox) == before);
}

#[test]
fn a_write_without_git_leaves_the_sources_to_the_next_one() {
    let sandbox = project();
    copy(&sandbox, "history.db", ".prio");
    let before = contents(&sandbox);
    sandbox.prio(&RECORD).ok();
    assert_eq!(contents(&sandbox), before);
    put_under_git(&sandbox);
    sandbox.prio(&RECORD).ok();
    assert_scrubbed(&sandbox);
    assert_eq!(contents(&sandbox), before);
}

#[test]
fn after_a_kill_at_any_moment_the_next_write_finishes_the_scrub() {
    const KILLS: u32 = 60;
    let sandbox = with_old_store();
    let before = contents(&sandbox);
    let clock = Instant::now();
    sandbox.prio(&RECORD).ok();
    let lifetime = clock.elapsed();
    for kill in 0..KILLS {
        copy(&sandbox, "history.db", ".prio");
        let mut prio = start(&sandbox, &RECORD);
        thread::sleep(lifetime * kill / KILLS);
        prio.kill().and_then(|()| prio.wait()).unwrap();
        assert_eq!(contents(&sandbox), before);
        sandbox.prio(&RECORD).ok();
        assert_scrubbed(&sandbox);
        assert_eq!(contents(&sandbox), before);
    }
}

#[test]
fn after_a_full_disk_the_next_write_finishes_the_scrub() {
    let sandbox = with_old_store();
    let before = contents(&sandbox);
    let mut refused = 0;
    for room in (0..store_bytes(&sandbox).len() * 5 / 4).step_by(4096) {
        copy(&sandbox, "history.db", ".prio");
        let full = prio_within(&sandbox, room, &RECORD);
        if full.code != Some(0) {
            assert!(full.stderr.contains("disk is full"), "{full:?}");
            refused += 1;
        }
        assert_eq!(contents(&sandbox), before);
        sandbox.prio(&RECORD).ok();
        assert_scrubbed(&sandbox);
    }
    assert!(refused > 0);
}

#[test]
fn text_that_an_unfinished_scrub_left_in_free_pages_goes_with_the_next_write() {
    let sandbox = with_old_store();
    sandbox.prio(&RECORD).ok();
    let db = Connection::open(store_path(&sandbox)).unwrap();
    db.execute("INSERT INTO traces VALUES (1, '', '', '', '', '', '', ?)", [TOKEN.repeat(10_000)])
        .unwrap();
    db.execute_batch("DELETE FROM traces; INSERT INTO scrub VALUES ('free pages')").unwrap();
    assert!(has_token(&sandbox));
    sandbox.prio(&RECORD).ok();
    assert_scrubbed(&sandbox);
}

#[test]
fn what_a_later_write_deletes_is_gone_from_the_file() {
    let sandbox = Sandbox::new();
    let store = Store::create(store_path(&sandbox)).unwrap();
    store
        .update_traces("pytest", "python", Choice::NEWEST, |_| PassingState {
            traces: TOKEN.repeat(10_000),
            ..Default::default()
        })
        .unwrap();
    assert!(has_token(&sandbox));
    store.update_traces("pytest", "python", Choice::NEWEST, |_| PassingState::default()).unwrap();
    assert_scrubbed(&sandbox);
}

#[test]
fn old_reports_are_recorded_without_their_tokens() {
    for has_git_at_first in [true, false] {
        let sandbox = project();
        copy(&sandbox, "shard-1.json", "out/shards");
        copy(&sandbox, "shard-2.json", "out/shards");
        assert!(sandbox.read("out/shards/shard-1.json").contains("NotASecret"));
        if has_git_at_first {
            put_under_git(&sandbox);
        }
        sandbox.prio(&["record", "out/shards"]).ok();
        if !has_git_at_first {
            put_under_git(&sandbox);
            sandbox.prio(&RECORD).ok();
        }
        assert_scrubbed(&sandbox);
        let store = Store::open(store_path(&sandbox)).unwrap();
        assert_eq!(store.history("pytest").unwrap().runs[0].results.len(), 3);
        let snapshot = &store.coverage("pytest", None, Detail::Lines).unwrap()[0];
        assert_eq!(snapshot.sources["sums.py"].text, SUMS);
    }
}
