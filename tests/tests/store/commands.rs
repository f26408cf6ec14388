//! `prio tests`, `prio export` and `prio prune`.

use prio_tests::Sandbox;
use serde_json::json;

use crate::{history, large_report, listing, order, record, run_ids, store_bytes};

const HISTORY: &str = "\
build,test,duration,outcome,flaky
1,login[a b],3,fail,
1,logout,0.003,pass,yes
1,search,0,skip,
2,login[a b],3,pass,
";

fn recorded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("history.csv", HISTORY).prio(&["record", "history.csv"]).ok();
    sandbox
}

fn matching(sandbox: &Sandbox, pattern: &str) -> serde_json::Value {
    sandbox.prio(&["tests", pattern, "--json"]).json()["tests"].clone()
}

#[test]
fn tests_lists_cost_failures_flakiness_and_last_run() {
    assert_eq!(
        recorded().prio(&["tests"]).ok(),
        " cost  runs  failures  flaky  last run           test\n\
         3.0 s     2         1  no     passed             login[a b]\n \
          4 ms     1         0  yes    passed 2 runs ago  logout\n    \
             -     0         0  no     never              search\n"
    );
}

#[test]
fn a_pattern_is_plain_text_with_stars() {
    let sandbox = recorded();
    let logout = json!({
        "test": "logout", "cost": 0.004, "runs": 1, "failures": 0, "flaky": true,
        "order_dependent": false, "file": null, "last_outcome": "passed", "runs_since": 1,
    });
    assert_eq!(matching(&sandbox, "o*ut"), json!([logout]));
    assert_eq!(matching(&sandbox, "[a b]")[0]["test"], "login[a b]");
    assert_eq!(matching(&sandbox, "l.g"), json!([]));
}

#[test]
fn with_no_store_the_commands_say_what_to_do_and_make_nothing() {
    let sandbox = Sandbox::new();
    let tests = sandbox.prio(&["tests", "--json"]);
    assert!(tests.stderr.contains("prio record"));
    assert_eq!(tests.json()["tests"], json!([]));
    assert!(sandbox.prio(&["export", "out"]).refused().contains("prio record"));
    assert_eq!(sandbox.prio(&["prune", "--keep", "1"]).ok(), "kept 0 of 0 runs\n");
    assert!(listing(&sandbox, ".").is_empty());
}

#[test]
fn an_export_is_a_subject_with_the_usual_costs() {
    let sandbox = recorded();
    let exported = sandbox.prio(&["export", "out", "--json"]).json();
    assert_eq!([&exported["runs"], &exported["tests"]], [2, 3]);
    let cheapest = order(&sandbox, &["out", "--technique", "fastest-first"]);
    assert_eq!(cheapest, ["logout", "search", "login[a b]"]);
}

#[test]
fn an_export_replaces_its_own_files_and_no_others() {
    let sandbox = recorded();
    sandbox.prio(&["export", "out"]).ok();
    record(&sandbox, "3", &[("new", 1.0)], &[]);
    sandbox.prio(&["export", "out"]).ok();
    assert!(sandbox.read("out/history.csv").contains("c::new"));

    sandbox.write("mine/tests.tsv", "mine");
    assert!(sandbox.prio(&["export", "mine"]).refused().contains("tests.tsv"));
    assert_eq!(listing(&sandbox, "mine"), ["tests.tsv"]);
    assert_eq!(sandbox.read("mine/tests.tsv"), "mine");
}

#[test]
fn prune_keeps_the_newest_runs_of_each_scope_and_gives_the_room_back() {
    let sandbox = Sandbox::new();
    record(&sandbox, "new", &[("a", 1.0), ("b", 2.0)], &["--at", "2026-03-01"]);
    record(&sandbox, "old", &[("!b", 2.0)], &["--at", "2026-02-01"]);
    sandbox.write("large.xml", large_report(5000));
    sandbox.prio(&["record", "large.xml", "--at", "2026-01-01"]).ok();
    record(&sandbox, "only", &[("z", 1.0)], &["--scope", "other", "--at", "2025-01-01"]);
    let before = store_bytes(&sandbox).len();

    let pruned = sandbox.prio(&["prune", "--keep", "1", "--json"]).json();
    assert_eq!([&pruned["dropped"], &pruned["kept"]], [2, 2]);
    assert_eq!(run_ids(&sandbox), ["new"]);
    assert_eq!(order(&sandbox, &["--scope", ""]), ["c::a", "c::b"]);
    assert!(store_bytes(&sandbox).len() < before / 3);

    assert_eq!(
        sandbox.prio(&["prune", "--keep", "0", "--scope", "other"]).ok(),
        "kept 0 of 1 runs\n"
    );
    assert_eq!(order(&sandbox, &[]), ["c::a", "c::b"]);
    sandbox.prio(&["prune"]).refused();
}

#[test]
fn a_hostile_name_stays_text_in_the_store_the_terminal_and_the_export() {
    let names =
        ["<script>x</script>", "=1+1", "'; DROP TABLE run; --", "$(touch x)", "\x1b[2J", "3-7"];
    let rows = names.map(|name| format!("1,\"{name}\",1,fail\n")).concat();
    let sandbox = Sandbox::new();
    let scope = ["--scope", "'; DROP TABLE scope; --"];
    sandbox.write("history.csv", format!("build,test,duration,outcome\n{rows}"));
    sandbox.prio(&[&["record", "history.csv"], &scope[..]].concat()).ok();

    let listed = sandbox.prio(&["tests", "--json"]).json();
    assert_eq!(Vec::from_iter((0..names.len()).map(|at| &listed["tests"][at]["test"])), names);
    assert!(!sandbox.prio(&["tests"]).ok().contains('\x1b'));

    sandbox.prio(&["export", "out"]).ok();
    let exported = sandbox.read("out/history.csv");
    let mut rows = csv::Reader::from_reader(exported.as_bytes());
    assert!(rows.records().all(|row| row.unwrap().iter().all(|cell| !cell.starts_with('='))));
    let again = Sandbox::new();
    again.write("history.csv", &exported).prio(&["record", "history.csv"]).ok();
    assert!(history(&again).tests.iter().eq(names));
    let subject = prio_formats::read_subject(sandbox.path().join("out")).unwrap().value;
    assert!(subject.latest_release().tests().iter().eq(names));
}
