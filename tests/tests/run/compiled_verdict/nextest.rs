use super::{assert_trials_leave, slow_down};
use crate::project::sorted;
use crate::suites::{cargo_package, nextest};

const REPORT: &str = "target/nextest/default/mine.xml";

#[test]
#[ignore = "needs nextest"]
fn the_users_report_is_written_with_no_test_and_left_alone_by_a_trial() {
    let project = nextest(&[("a", 0), ("b", 0)]);
    project.write(".config/nextest.toml", "[profile.default.junit]\npath = 'mine.xml'\n");
    assert!(project.run(&["--shard=3/3"]).exits(0).ran.is_empty());
    assert!(project.read(REPORT).contains("tests=\"0\""));
    project.break_tests(&["b"]);
    project.run(&[]).exits(100);
    assert!(project.read(REPORT).contains("tests=\"2\""));
    assert_trials_leave(&project, &[], &[REPORT]);
}

#[test]
#[ignore = "needs nextest"]
fn nextests_own_partitions_stay_as_they_are() {
    let project = nextest(&[("a", 0), ("b", 0), ("c", 0), ("d", 0), ("e", 0)]);
    slow_down(&project, [("demo::suite", "a"), ("demo::suite", "e")]);
    for partition in ["--partition=count:1/2", "--partition=hash:2/2"] {
        let plain = project.plain(&[partition]).sorted();
        assert_eq!(sorted(project.shards(2, &[], &[partition]).concat()), plain);
        assert_eq!(project.run_with(&[], &[partition]).exits(0).sorted(), plain);
    }
}

#[test]
#[ignore = "needs nextest 0.9.116"]
fn a_run_under_a_debugger_is_never_repeated() {
    let project = nextest(&[("a", 0), ("b", 0)]);
    slow_down(&project, [("demo::suite", "a"), ("demo::suite", "b")]);
    project.break_tests(&["b"]);
    assert_eq!(project.run_with(&[], &["--debugger", "env", "b"]).exits(100).ran, ["b"]);
}

#[test]
#[ignore = "needs nextest"]
fn the_binaries_are_listed_in_nextests_order() {
    let project = cargo_package();
    project.write("src/main.rs", test_that_logs("bin") + "fn main() {}");
    project.write("tests/z.rs", test_that_logs("z"));
    project.commit();
    assert_eq!(project.plain(&[]).ran, ["z", "bin"]);
    let first = project.run(&["--technique", "original", "--budget", "50%"]).exits(0);
    assert_eq!(first.ran, ["z"]);
}

fn test_that_logs(name: &str) -> String {
    format!(
        "#[test] fn it() {{ use std::io::Write; let log = std::env::var(\"LOG\").unwrap();\n\
         writeln!(std::fs::File::options().append(true).open(log).unwrap(), \"{name}\").unwrap() }}"
    )
}
