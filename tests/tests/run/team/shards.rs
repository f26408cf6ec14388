//! Shards that agree through the bucket, and need no job before or after them.

use std::fs;

use super::{Team, runs_of, shop};
use crate::project::sorted;

const ALL: [&str; 4] = ["add_1", "add_2", "pay_1", "pay_2"];

fn shard(team: &Team, run: &str, index: usize, flag: &str) -> Vec<String> {
    team.job(run, &[flag, &format!("--shard={index}/2")]).exits(0).ran
}

fn counts(team: &Team) -> Vec<u64> {
    runs_of(&team.prio(&["tests", "--json"]).json()).into_iter().map(|(_, runs)| runs).collect()
}

#[test]
#[ignore = "needs pytest"]
fn the_last_shard_joins_the_run_and_one_that_runs_again_doubles_nothing() {
    let team = Team::of(shop());
    let first = shard(&team, "1", 1, "--shadow");
    assert_eq!(team.objects("run").len(), 0);
    // Another pipeline ends in between, and changes what the bucket knows.
    team.job("other", &["--select"]).exits(0);
    let second = team.job("1", &["--shadow", "--shard=2/2"]).exits(0).says("no traces yet").ran;
    assert_eq!(sorted([first.clone(), second].concat()), ALL);
    assert_eq!(counts(&team), [2; 4]);

    assert_eq!(sorted(shard(&team, "1", 1, "--shadow")), sorted(first.clone()));
    assert_eq!(counts(&team), ALL.map(|test| 2 + first.contains(&test.into()) as u64));

    team.project.edit("shop.py", "def pay():\n    return 1", "def pay():\n    return 2");
    team.project.commit();
    let selected = [1, 2].map(|index| shard(&team, "2", index, "--select"));
    assert_eq!(selected.each_ref().map(Vec::len), [1, 1]);
    assert_eq!(sorted(selected.concat()), ["pay_1", "pay_2"]);
    // The joined traces vouch for what both shards ran.
    assert_eq!(team.job("3", &["--select"]).exits(0).ran, [""; 0]);
}

#[test]
#[ignore = "needs pytest"]
fn no_test_is_lost_to_a_machine_that_differs_or_that_cannot_reach_the_bucket() {
    let team = Team::of(shop());
    let extra = "\nimport os\nif os.path.exists('extra'):\n    def test_extra(): step('extra')\n";
    team.project.write("test_shop.py", team.project.read("test_shop.py") + extra);
    team.project.commit();
    let first = shard(&team, "1", 1, "--shadow");
    team.project.write("extra", "");
    team.project.commit();
    let second = shard(&team, "1", 2, "--shadow");
    assert_eq!(sorted([first, second].concat()), ["add_1", "add_2", "extra", "pay_1", "pay_2"]);

    team.forget();
    let mut cut_off = team.line(&["--shard=2/2"]);
    cut_off.env("PRIO_REMOTE", team.remote.path().join("unmounted"));
    let alone =
        team.project.finish(&mut cut_off).exits(0).says("cannot agree with the other shards");
    assert_eq!(alone.ran.len(), 5);
    assert!(fs::exists(team.project.path().join(".prio/outbox/default/shards")).unwrap());
}

#[test]
#[ignore = "needs pytest"]
fn without_a_bucket_shards_that_select_differently_join_and_the_latest_attempt_counts() {
    let project = shop();
    project.run(&["--select"]).exits(0);
    assert_eq!(project.run(&["--select", "--shard=1/2"]).exits(0).ran, [""; 0]);
    // Another option makes every trace void.
    let mut attempts = Vec::new();
    for report in ["--report=.prio/reports/first.json", "--report=.prio/reports/again.json"] {
        let run = project.run_with(&["--select", "--shard=2/2", report], &["-Wignore"]);
        attempts.push(sorted(run.exits(0).ran));
    }
    // How many tests a shard gets depends on their measured times.
    assert!((1..ALL.len()).contains(&attempts[0].len()), "{attempts:?}");
    assert_eq!(attempts[0], attempts[1]);
    let joined = project.prio(&["record", ".prio/reports", "--json"]);
    assert!(joined.stderr.contains("first.json is passed over"), "{}", joined.stderr);
    assert_eq!(joined.json()["passed"], attempts[1].len());
    let report = project.prio(&["report", "--json"]).json();
    assert_eq!([&report["runs"], &report["jobs"]], [2, 4]);
}
