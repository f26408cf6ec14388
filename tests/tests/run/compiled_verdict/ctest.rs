use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{assert_trials_leave, slow_down};
use crate::project::{Project, sorted};
use crate::suites::{add_test, cmake_project};

fn with_tests(names: &[&str], more: &str) -> Project {
    cmake_project(&(String::from_iter(names.iter().map(|name| add_test(name, 0))) + more))
}

#[test]
#[ignore = "needs CTest"]
fn pre_test_and_post_test_commands_run_in_the_build_folder_in_any_order() {
    let project = with_tests(&["a", "b"], "include(CTest)\n");
    slow_down(&project, [("a", "a"), ("b", "b")]);
    let custom = "set(CTEST_CUSTOM_PRE_TEST \"sh hook 'one word'\")\n\
                  set(CTEST_CUSTOM_POST_TEST \"sh hook after\")\n";
    project.write("target/CTestCustom.cmake", custom).write("target/hook", ": > \"$1\"");
    assert_eq!(project.run(&[]).exits(0).ran, ["b", "a"]);
    assert_eq!(project.read("target/one word") + &project.read("target/after"), "");
    project.write("target/hook", "[ \"$1\" != after ]");
    project.run(&[]).exits(8);
}

#[test]
#[ignore = "needs CTest 3.29"]
fn what_needs_the_build_folder_keeps_ctest_there() {
    let property = "set_tests_properties(a PROPERTIES WORKING_DIRECTORY ../tests)\n";
    let spec = r#"{"version": {"major": 1, "minor": 0}, "local": [{}]}"#;
    for (more, file, text, args) in [
        (property, "unused", "", &[][..]),
        ("", "names", "a\nb\n", &["--tests-from-file", "names"]),
        (
            "",
            "CTestCustom.cmake",
            "execute_process(COMMAND ls Makefile COMMAND_ERROR_IS_FATAL ANY)",
            &[],
        ),
        ("", "spec.json", spec, &["--resource-spec-file", "spec.json"]),
    ] {
        let project = with_tests(&["a", "b"], more);
        project.write(&format!("target/{file}"), text);
        slow_down(&project, [("a", "a"), ("b", "b")]);
        let run = project.run_with(&[], args).exits(0).says("CTest keeps its own order");
        assert_eq!(run.ran, ["a", "b"]);
        assert_eq!(sorted(project.shards(2, &[], args).concat()), ["a", "b"]);
    }
}

#[test]
#[ignore = "needs CTest"]
fn the_listing_follows_costs_and_dependencies() {
    let properties = "set_tests_properties(d PROPERTIES COST 9 DEPENDS c)\n\
                      set_tests_properties(b PROPERTIES COST 2)\n";
    let project = with_tests(&["a", "b", "c", "d"], properties);
    assert_eq!(project.plain(&[]).ran, ["c", "d", "b", "a"]);
    assert_eq!(project.run(&["--technique", "original"]).exits(0).ran, ["c", "d", "b", "a"]);
}

#[test]
#[ignore = "needs CTest"]
fn prios_order_does_not_reach_ctests_own_costs() {
    let project = with_tests(&["a", "b"], "");
    slow_down(&project, [("a", "a"), ("b", "b")]);
    project.plain(&[]).exits(0);
    let costs = project.read("target/Testing/Temporary/CTestCostData.txt");
    assert_eq!(project.run(&[]).exits(0).ran, ["b", "a"]);
    assert_eq!(project.read("target/Testing/Temporary/CTestCostData.txt"), costs);
}

#[test]
#[ignore = "needs CTest"]
fn shards_divide_what_ctests_own_stride_leaves() {
    let project = with_tests(&["a", "b", "c", "d", "e", "f"], "");
    assert_eq!(sorted(project.shards(2, &[], &["-I", "2,,2"]).concat()), ["b", "d", "f"]);
}

#[test]
#[ignore = "needs CTest"]
fn a_run_of_no_test_still_writes_its_report() {
    let project = with_tests(&["a"], "");
    let args = ["--output-junit", "mine.xml", "--no-tests=error"];
    assert!(project.run_with(&["--shard=2/2"], &args).exits(0).ran.is_empty());
    assert!(project.read("target/mine.xml").contains("tests=\"0\""));
}

#[test]
#[ignore = "needs CTest 3.29"]
fn the_reports_of_a_preset_are_written_where_it_says() {
    let mut project = with_tests(&["a", "b"], "");
    slow_down(&project, [("a", "a"), ("b", "b")]);
    let presets = r#"{"version": 6,
            "configurePresets": [{"name": "target", "binaryDir": "${sourceDir}/${presetName}"}],
            "testPresets": [
                {"name": "base", "hidden": true,
                 "output": {"outputJUnitFile": "mine.xml", "outputLogFile": "${sourceDir}/mine.log"}},
                {"name": "ci", "inherits": "base", "configurePreset": "target"}]}"#;
    project.write("CMakePresets.json", presets);
    project.runner.truncate(1);
    let run = project.run_with(&[], &["--preset", "ci"]).exits(0).says("recorded 2 tests");
    assert_eq!(run.ran, ["b", "a"]);
    assert!(project.read("target/mine.xml").contains("tests=\"2\""));
    assert!(project.read("mine.log").contains("out of 2"));
}

#[test]
#[ignore = "needs CTest"]
fn a_log_that_the_disk_cuts_short_gives_a_warning_and_no_failure() {
    let names = Vec::from_iter((0..30).map(|number| format!("t{number}")));
    let lines = names.iter().map(|name| format!("add_test(NAME {name} COMMAND true)\n"));
    let mut project = cmake_project(&String::from_iter(lines));
    let limited =
        format!("#!/bin/sh\ntrap '' XFSZ\nulimit -f 2\nexec '{}' \"$@\"\n", project.runner[0]);
    project.scratch.write("ctest", limited);
    project.runner[0] = project.scratch_file("ctest");
    fs::set_permissions(&project.runner[0], fs::Permissions::from_mode(0o755)).unwrap();
    project.run(&[]).exits(0).says("could not be written");
    let recorded = project.recorded();
    assert!(recorded.iter().all(|test| test["failures"] == 0), "{recorded:?}");
}

#[test]
#[ignore = "needs CTest"]
fn a_trial_leaves_the_reports_and_logs_alone() {
    let project = with_tests(&["a", "b", "c"], "");
    let args = ["--output-junit", "mine.xml", "--output-log", "target/mine.log"];
    project.break_tests(&["a", "c"]);
    project.run_with(&[], &args).exits(8);
    let logs = ["LastTest.log", "LastTestsFailed.log", "CTestCostData.txt"];
    let [last, failed, costs] = logs.map(|name| format!("target/Testing/Temporary/{name}"));
    let paths = ["target/mine.xml", "target/mine.log", &last, &failed, &costs];
    assert_trials_leave(&project, &args, &paths);
}
