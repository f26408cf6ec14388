use super::assert_trials_leave;
use crate::go_test::write_tests;
use crate::project::{Project, Run, sorted};
use crate::suites::go_module;

fn with_variable(project: &Project, flags: &[&str], name: &str, value: &str) -> Run {
    project.finish(project.line(Some(flags), &[]).env(name, value))
}

fn printed_with(project: &Project, go_flags: &str) -> String {
    with_variable(project, &[], "GOFLAGS", go_flags).finished.ok()
}

#[test]
#[ignore = "needs Go"]
fn flags_count_from_the_environment_and_from_gos_own_settings() {
    let project = go_module();
    write_tests(&project, "a", "", &[("One", ""), ("Two", ""), ("Long", ""), ("Three", "")]);
    project.scratch.write("settings", "GOFLAGS=-test.skip=Long\n");
    let settings = project.scratch_file("settings");
    for (name, value) in [("GOFLAGS", "-short '-skip=Long|No such'"), ("GOENV", &settings)] {
        let mut ran = Vec::new();
        for shard in ["--shard=1/2", "--shard=2/2"] {
            ran.extend(with_variable(&project, &[shard], name, value).exits(0).ran);
        }
        assert_eq!(sorted(ran), ["a TestOne", "a TestThree", "a TestTwo"]);
    }
    assert!(printed_with(&project, "-json").lines().all(|line| line.starts_with('{')));
    assert!(printed_with(&project, "-v").contains("--- PASS: TestTwo"));
    assert!(printed_with(&project, "-list=Two").starts_with("TestTwo\n"));
}

#[test]
#[ignore = "needs Go"]
fn the_packages_are_listed_in_the_order_of_the_arguments() {
    let mut project = go_module();
    project.runner.pop();
    project.write("a/a.go", "package a\n").write("b/b.go", "package b\nimport _ \"demo/a\"\n");
    for package in ["a", "b", "c"] {
        write_tests(&project, package, "", &[("It", "")]);
    }
    project.commit();
    let packages = ["./c", "./b", "./a"];
    let run = project.run_with(&["--technique", "original"], &packages).exits(0);
    assert_eq!(run.ran, project.plain(&packages).ran);
}

#[test]
#[ignore = "needs Go"]
fn a_panic_that_a_test_leaves_behind_keeps_the_package_red() {
    let project = go_module();
    let leaves = r#"go func() { <-wake; panic("late") }()"#;
    let wakes = "close(wake); time.Sleep(time.Second)";
    write_tests(&project, "a", r#""time""#, &[("Leaves", leaves), ("Wakes", wakes)]);
    project.write("a/a.go", "package a\nvar wake = make(chan int)\n");
    project.commit();
    for _ in 0..2 {
        project.run(&["--select"]).exits(1);
    }
}

#[test]
#[ignore = "needs Go"]
fn a_pass_without_some_subtests_does_not_vouch_for_them() {
    let project = go_module();
    let parts = r#"t.Run("good", func(t *testing.T) {})
            t.Run("bad", func(t *testing.T) { t.Fail() })"#;
    write_tests(&project, "a", "", &[("Parts", parts)]);
    project.commit();
    for filter in ["-run=Parts/good", "-skip=Parts/bad"] {
        project.run_with(&["--select"], &[filter]).exits(0);
        project.run(&["--select"]).exits(1);
    }
}

#[test]
#[ignore = "needs Go"]
fn a_run_of_no_test_still_writes_its_reports() {
    let project = go_module();
    write_tests(&project, "a", "", &[("It", "")]);
    let run = project.run_with(&["--shard=2/2"], &["-coverprofile=cover.out", "-json"]).exits(0);
    assert!(run.ran.is_empty() && run.stdout.contains(r#""Action":"pass""#), "{run:?}");
    assert!(project.read("cover.out").starts_with("mode: set"));
}

#[test]
#[ignore = "needs Go"]
fn a_trial_leaves_the_profiles_alone() {
    let project = go_module();
    project.write("a/a.go", "package a\nfunc used() { print() }\n");
    write_tests(&project, "a", "", &[("Passes", "used()"), ("Fails", "t.Fail()")]);
    project.commit();
    let args = ["-coverprofile=cover.out", "-cpuprofile=cpu.out"];
    project.run_with(&[], &args).exits(1);
    assert!(project.read("cover.out").ends_with(" 1\n"));
    assert_trials_leave(&project, &args, &["cover.out", "cpu.out"]);
}
