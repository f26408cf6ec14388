//! Kills, full disks, read-only folders and files that are no store.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::thread;
use std::time::Instant;

use prio_tests::{Finished, Sandbox, binary};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rusqlite::Connection;

use crate::{history, large_report, listing, record, run_ids, start, store_bytes, store_path};

const NOBODY: u32 = 65534;

fn with_one_run() -> Sandbox {
    let sandbox = Sandbox::new();
    record(&sandbox, "first", &[("a", 1.0), ("!b", 1.0)], &[]);
    sandbox
}

#[test]
fn a_kill_at_any_moment_loses_no_acknowledged_run_and_leaves_no_half_of_one() {
    const CASES: usize = 300;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut killed = 0;
    let mut while_writing = 0;
    // Many short lives, so that some kills hit the making of the store.
    while killed < 200 {
        let sandbox = Sandbox::new();
        sandbox.write("report.xml", large_report(CASES));
        let clock = Instant::now();
        sandbox.prio(&["record", "report.xml", "--run", "timed", "--store", "timed.db"]).ok();
        let lifetime = clock.elapsed();

        let mut landed = Vec::new();
        for id in (0..10).map(|id| id.to_string()) {
            let mut prio = start(&sandbox, &["record", "report.xml", "--run", &id]);
            thread::sleep(lifetime.mul_f64(random.random()));
            prio.kill().unwrap();
            let status = prio.wait().unwrap();
            assert!(matches!(status.code(), Some(0) | None), "{status}");
            killed += usize::from(!status.success());
            while_writing += usize::from(sandbox.path().join(".prio/history.db-journal").exists());

            let runs = history(&sandbox).runs;
            if status.success() || runs.len() > landed.len() {
                landed.push(id);
            }
            assert!(runs.iter().map(|run| &run.id).eq(&landed));
            assert!(runs.iter().all(|run| run.results.len() == CASES));
        }
        sandbox.prio(&["record", "report.xml", "--run", "last"]).ok();
        assert_eq!(sandbox.prio(&["tests", "--json"]).json()["tests"][0]["runs"], landed.len() + 1);
        let db = Connection::open(store_path(&sandbox)).unwrap();
        assert_eq!(
            db.query_row("PRAGMA integrity_check", [], |row| row.get(0)),
            Ok("ok".to_owned())
        );
    }
    assert!(while_writing > 0, "no kill came during a transaction");
}

/// Runs prio where no file can grow past `bytes`, which to a program is a disk that is full.
pub(crate) fn prio_within(sandbox: &Sandbox, bytes: usize, args: &[&str]) -> Finished {
    let script = format!("trap '' XFSZ; ulimit -f {}; exec \"$0\" \"$@\"", bytes / 512);
    Finished::of(sandbox.command("sh").args(["-c", &script]).arg(binary()).args(args))
}

#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    let sandbox = with_one_run();
    sandbox.write("large.xml", large_report(5000));
    let before = store_bytes(&sandbox);
    // First the journal finds no room, and then the store itself.
    for room in [0, 8192, before.len(), before.len() + 8192] {
        let full = prio_within(&sandbox, room, &["record", "large.xml"]);
        assert!(full.code == Some(1) && full.stderr.contains("disk is full"), "{full:?}");
        assert_eq!(run_ids(&sandbox), ["first"]);
        assert!(store_bytes(&sandbox) == before);
    }
    assert_eq!(prio_within(&sandbox, 0, &["order"]).ok(), "c::b\nc::a\n");
    sandbox.prio(&["record", "large.xml"]).ok();
}

#[test]
fn a_failed_export_leaves_no_half_written_output() {
    let sandbox = with_one_run();
    sandbox.prio(&["export", "earlier"]).ok();
    let earlier = sandbox.read("earlier/history.csv");
    sandbox.write("report.xml", large_report(2000)).prio(&["record", "report.xml"]).ok();
    for folder in ["earlier", "new"] {
        let failed = prio_within(&sandbox, 8192, &["export", folder]);
        assert_eq!(failed.code, Some(1), "{failed:?}");
    }
    assert_eq!(listing(&sandbox, "."), [".prio", "earlier", "report.xml"]);
    assert_eq!(listing(&sandbox, "earlier"), [".prio-output", "history.csv", "tests.tsv"]);
    assert_eq!(sandbox.read("earlier/history.csv"), earlier);
}

#[test]
fn a_store_in_a_read_only_folder_is_read_and_not_written() {
    let sandbox = with_one_run();
    // Without its cache, a reader would like to write too.
    Connection::open(store_path(&sandbox)).unwrap().execute("DELETE FROM cache", []).unwrap();
    let before = store_bytes(&sandbox);
    // Another user may not reach the build folder. The copy is made by `cp`, as a file that this
    // process had open for writing may be too busy to run.
    Finished::of(sandbox.command("cp").arg(binary()).arg("prio")).ok();
    set_mode(&sandbox, ".", 0o555);
    set_mode(&sandbox, ".prio", 0o555);
    for file_mode in [0o444, 0o666] {
        set_mode(&sandbox, ".prio/history.db", file_mode);
        assert_eq!(unprivileged(&sandbox, &["order"]).ok(), "c::b\nc::a\n");
        let elsewhere = ["record", "report.xml", "--store", "new/history.db"];
        for write in [&["record", "report.xml"][..], &["prune", "--keep", "0"], &elsewhere] {
            let refused = unprivileged(&sandbox, write);
            assert!(refused.code == Some(1) && refused.stderr.contains("read-only"), "{refused:?}");
        }
        assert!(store_bytes(&sandbox) == before);
    }
    set_mode(&sandbox, ".", 0o755);
    set_mode(&sandbox, ".prio", 0o755);
}

fn set_mode(sandbox: &Sandbox, path: &str, mode: u32) {
    fs::set_permissions(sandbox.path().join(path), Permissions::from_mode(mode)).unwrap();
}

/// Runs the sandbox's copy of prio, but not as root, whom permissions do not bind.
fn unprivileged(sandbox: &Sandbox, args: &[&str]) -> Finished {
    let mut command = sandbox.command(sandbox.path().join("prio"));
    if sandbox.path().metadata().unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    Finished::of(command.args(args))
}

#[track_caller]
fn assert_refused_untouched(sandbox: &Sandbox, cause: &str) {
    let before = store_bytes(sandbox);
    for command in ["record report.xml", "order", "tests", "replay", "export out", "prune --keep 0"]
    {
        let message = sandbox.prio(&Vec::from_iter(command.split(' '))).refused();
        assert!(message.contains("history.db") && message.contains(cause), "{command}: {message}");
        assert!(store_bytes(sandbox) == before, "{command}");
    }
}

#[test]
fn a_newer_store_is_refused_untouched() {
    let sandbox = with_one_run();
    Connection::open(store_path(&sandbox)).unwrap().pragma_update(None, "user_version", 5).unwrap();
    assert_refused_untouched(&sandbox, "newer prio");
}

#[test]
fn another_programs_database_is_refused_untouched() {
    let sandbox = with_one_run();
    fs::remove_file(store_path(&sandbox)).unwrap();
    Connection::open(store_path(&sandbox)).unwrap().execute("CREATE TABLE theirs (x)", []).unwrap();
    assert_refused_untouched(&sandbox, "another program's");
}

#[test]
fn a_damaged_store_is_refused_untouched() {
    let sandbox = with_one_run();
    let whole = store_bytes(&sandbox);
    let overwritten = [&whole[..4096], &vec![0xA5; whole.len() - 4096]].concat();
    for damaged in [&whole[..whole.len() / 2], &overwritten, b"my notes, not a store"] {
        fs::write(store_path(&sandbox), damaged).unwrap();
        assert_refused_untouched(&sandbox, "damaged");
    }
}

#[test]
fn a_flipped_bit_does_not_pass_for_a_result() {
    let sandbox = with_one_run();
    let db = Connection::open(store_path(&sandbox)).unwrap();
    let whole: Vec<u8> = db.query_row("SELECT packed FROM results", [], |row| row.get(0)).unwrap();
    for byte in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[byte] ^= 1;
        db.execute("UPDATE results SET packed = ?", [flipped]).unwrap();
        assert!(sandbox.prio(&["export", "out"]).refused().contains("checksum"));
    }
}
