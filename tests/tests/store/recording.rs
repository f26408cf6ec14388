use prio_tests::{Finished, Sandbox, binary};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{history, large_report, listing, order, record, report, run_ids, start, store_bytes};

#[test]
fn recording_the_same_reports_twice_changes_not_a_byte() {
    let sandbox = Sandbox::new();
    sandbox.write("1.xml", report([("a", 1.0)])).write("2.xml", report([("!a", 2.0)]));
    sandbox.prio(&["record", "--each", "1.xml", "2.xml"]).ok();
    let before = store_bytes(&sandbox);
    sandbox.prio(&["record", "--each", "1.xml", "2.xml"]).ok();
    assert!(store_bytes(&sandbox) == before);
    assert_eq!(run_ids(&sandbox).len(), 2);
}

#[test]
fn exporting_and_recording_again_gives_the_same_history_and_order() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut csv = String::from("build,test,duration,outcome,time,commit,flaky\n");
    for build in 0..40 {
        // Out of order and with ties, in both the times and the durations.
        let day = random.random_range(10..29);
        for test in 0..30 {
            let rare = ["fail", "skip", "absent"].get(random.random_range(0..25));
            let outcome = *rare.unwrap_or(&"pass");
            let seconds = f64::from(test % 4) / 8.0;
            let commit = build / 2;
            let flaky = outcome == "pass" && random.random_bool(0.01);
            if outcome != "absent" {
                csv += &format!(
                    "{build},t{test},{seconds},{outcome},2026-01-{day},c{commit},{flaky}\n"
                );
            }
        }
    }
    let first = Sandbox::new();
    first.write("history.csv", csv).prio(&["record", "history.csv"]).ok();
    record(&first, "=junit", &[("!new", 0.000_123_456)], &[]);
    first.prio(&["export", "out"]).ok();
    let second = Sandbox::new();
    second
        .write("history.csv", first.read("out/history.csv"))
        .prio(&["record", "history.csv"])
        .ok();

    assert_eq!(history(&first), history(&second));
    assert_eq!(order(&first, &[]).len(), 31);
    assert_eq!(order(&first, &["--json"]), order(&second, &["--json"]));
}

#[test]
fn eight_writers_at_once_all_land_in_a_store_that_none_found() {
    let sandbox = Sandbox::new();
    sandbox.write("report.xml", large_report(1000));
    let mut writers = Vec::new();
    for writer in 0..8 {
        writers.push(start(&sandbox, &["record", "report.xml", "--run", &writer.to_string()]));
    }
    for mut writer in writers {
        assert!(writer.wait().unwrap().success());
    }
    let history = history(&sandbox);
    assert_eq!(history.tests.len(), 1000);
    assert_eq!(Vec::from_iter(history.runs.iter().map(|run| run.results.len())), [1000; 8]);
    assert_eq!(listing(&sandbox, ".prio"), [".gitignore", "history.db"]);
}

#[test]
fn a_late_run_takes_its_place_in_time() {
    let [late, in_turn] = [["new", "old"], ["old", "new"]].map(|runs| {
        let sandbox = Sandbox::new();
        for id in runs {
            match id {
                "old" => record(&sandbox, id, &[("!a", 1.0), ("b", 3.0)], &["--at", "2026-01-01"]),
                _ => record(&sandbox, id, &[("a", 2.0), ("!b", 2.0)], &["--at", "2026-01-02"]),
            }
        }
        sandbox
    });
    assert_eq!(order(&late, &["--technique", "recently-failed"]), ["c::b", "c::a"]);
    assert_eq!(order(&late, &["--json"]), order(&in_turn, &["--json"]));
}

#[test]
fn scopes_keep_their_runs_apart_and_one_is_asked_for_only_among_several() {
    let sandbox = Sandbox::new();
    record(&sandbox, "1", &[("a", 1.0), ("!b", 1.0)], &["--scope", "linux"]);
    assert_eq!(order(&sandbox, &[]), ["c::b", "c::a"]);
    record(&sandbox, "1", &[("!a", 1.0), ("b", 1.0)], &["--scope", "mac"]);

    assert!(sandbox.prio(&["order"]).refused().contains("'linux', 'mac'"));
    assert!(sandbox.prio(&["tests", "--scope", "max"]).refused().contains("no scope 'max'"));
    assert_eq!(order(&sandbox, &["--scope", "linux"]), ["c::b", "c::a"]);
    assert_eq!(order(&sandbox, &["--scope", "mac"]), ["c::a", "c::b"]);
}

#[test]
fn a_broken_branch_reorders_only_itself_and_the_store_stays_out_of_git() {
    let sandbox = Sandbox::new();
    git(&sandbox, "init --initial-branch main");
    git(&sandbox, "commit --allow-empty -m start");
    record(&sandbox, "1", &[("a", 1.0), ("b", 2.0)], &[]);
    git(&sandbox, "switch -c broken");
    git(&sandbox, "commit --allow-empty -m break");
    record(&sandbox, "2", &[("a", 1.0), ("!b", 2.0)], &[]);

    assert_eq!(order(&sandbox, &[]), ["c::b", "c::a"]);
    git(&sandbox, "switch main");
    assert_eq!(order(&sandbox, &[]), ["c::a", "c::b"]);
    assert_eq!(git(&sandbox, "status --porcelain"), "?? report.xml\n");
}

#[test]
fn the_flag_names_a_store_before_the_variable_and_an_empty_variable_names_none() {
    let sandbox = Sandbox::new();
    sandbox.write("report.xml", report([("a", 1.0)]));
    for (variable, flags) in
        [("unused.db", &["--store", ":memory:"][..]), ("cache/ci.db", &[]), ("", &[])]
    {
        let mut command = sandbox.command(binary());
        command.env("PRIO_STORE", variable).args(["record", "report.xml"]).args(flags);
        Finished::of(&mut command).ok();
    }
    assert_eq!(listing(&sandbox, "."), [".prio", ":memory:", "cache", "report.xml"]);
    assert_eq!(listing(&sandbox, "cache"), ["ci.db"]);
}

fn git(sandbox: &Sandbox, line: &str) -> String {
    let identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"];
    Finished::of(sandbox.command("git").args(identity).args(line.split(' '))).ok()
}
