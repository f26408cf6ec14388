//! What is particular to CTest.

use crate::project::sorted;
use crate::suites::{add_test, cmake_project};

const PROPERTIES: &str = "
set_tests_properties(start PROPERTIES FIXTURES_SETUP db)
set_tests_properties(stop PROPERTIES FIXTURES_CLEANUP db)
set_tests_properties(query PROPERTIES FIXTURES_REQUIRED db)
set_tests_properties(read PROPERTIES DEPENDS write)
";

#[test]
#[ignore = "needs CTest"]
fn fixtures_and_depends_hold_in_every_order_and_shard() {
    let names = ["start", "query", "stop", "write", "read", "alone"];
    let tests = names.map(|name| add_test(name, 0)).concat();
    let project = cmake_project(&(tests + PROPERTIES));
    let shards =
        ["1/3", "2/3", "3/3"].map(|it| project.run(&["--shard", it]).exits(0).ran.join(" "));
    assert_eq!(sorted(shards.into()), ["alone", "start query stop", "write read"]);

    project.break_tests(&["read"]);
    project.run(&[]).exits(8);
    assert_eq!(project.run(&[]).exits(8).ran[..2], ["write", "read"]);

    project.break_tests(&["start"]);
    project.run(&[]).exits(8);
    assert_eq!(project.record_of("query")["failures"], 1);
}

#[test]
#[ignore = "needs CTest"]
fn the_users_filters_and_reports_still_hold() {
    let tests = ["a1", "b1", "a2", "b2"].map(|name| add_test(name, 0)).concat();
    let project = cmake_project(&tests);
    let flags = ["-R", "^b", "--output-junit", "mine.xml"];
    let ran = ["1/2", "2/2"].map(|it| project.run_with(&["--shard", it], &flags).exits(0).ran);
    assert!(project.read("target/mine.xml").contains(&format!("name=\"{}\"", ran[1][0])));
    assert_eq!(sorted(ran.concat()), ["b1", "b2"]);

    project.break_tests(&["a2"]);
    project.run(&[]).exits(8);
    assert_eq!(project.plain(&["--rerun-failed"]).ran, ["a2"]);
}
