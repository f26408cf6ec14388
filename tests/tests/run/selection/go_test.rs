//! Go's traces: what its log shows, what it has resolved, and what runs before the log begins.

use std::fs;

use crate::go_test::write_tests;
use crate::project::{Project, Run};
use crate::suites::go_module;

const NONE: [&str; 0] = [];

fn wants(path: &str) -> String {
    format!(r#"if text, _ := os.ReadFile("{path}"); string(text) != "good" {{ t.Fail() }}"#)
}

fn select_with(project: &Project, name: &str, value: &str) -> Run {
    project.finish(project.line(Some(&["--select"]), &[]).env(name, value))
}

/// The tests of a red run. Confirming a failure runs some of them twice.
#[track_caller]
fn ran_in_red(run: Run) -> Vec<String> {
    let mut ran = run.exits(1).sorted();
    ran.dedup();
    ran
}

/// The edit breaks the plain command, and a selection runs only `expected`. It is then undone.
#[track_caller]
fn assert_catches(project: &Project, path: &str, from: &str, to: &str, expected: &[&str]) {
    project.edit(path, from, to);
    project.plain(&[]).exits(1);
    assert_eq!(ran_in_red(project.run(&["--select"])), expected, "{path}");
    project.edit(path, to, from);
    project.run(&["--select"]).exits(0);
}

#[test]
#[ignore = "needs Go"]
fn a_package_depends_on_the_files_and_variables_that_it_reads_also_before_its_log_begins() {
    let project = go_module();
    project.write("shared/rates", "good").write("shared/seed", "good");
    write_tests(&project, "file", "", &[("It", &wants("../shared/rates"))]);
    let moves = format!(r#"os.Chdir("../shared"); {}"#, wants("seed"));
    write_tests(&project, "moved", "", &[("It", &moves)]);
    write_tests(&project, "mode", "", &[("It", r#"if os.Getenv("mode") != "" { t.Fail() }"#)]);
    write_tests(
        &project,
        "early",
        "",
        &[("It", r#"if string(seed)+region != "good" { t.Fail() }"#)],
    );
    let early = "package early\nimport \"os\"\nvar region = os.Getenv(\"SHOP_REGION\")\n\
                 var seed, _ = os.ReadFile(\"../shared/seed\")\n";
    project.write("early/early.go", early);
    project.commit();
    assert_eq!(project.run(&[]).exits(0).ran.len(), 4);
    assert_eq!(select_with(&project, "UNREAD", "1").exits(0).ran, NONE);

    assert_catches(&project, "shared/rates", "good", "evil", &["file TestIt"]);
    assert_catches(&project, "shared/seed", "good", "evil", &["early TestIt", "moved TestIt"]);
    assert_eq!(ran_in_red(select_with(&project, "SHOP_REGION", "eu")), ["early TestIt"]);
    assert_eq!(ran_in_red(select_with(&project, "mode", "x")), ["early TestIt", "mode TestIt"]);
    assert_eq!(select_with(&project, "GODEBUG", "panicnil=1").exits(0).count("file TestIt"), 1);
}

#[test]
#[ignore = "needs Go"]
fn a_package_that_starts_a_program_is_kept_and_one_that_only_could_is_not() {
    let project = go_module();
    let tool = "package tool\nimport \"os/exec\"\nfunc Run() { exec.Command(\"true\").Run() }\n";
    project.write("tool/tool.go", tool);
    write_tests(&project, "starts", r#""demo/tool""#, &[("It", "tool.Run()")]);
    write_tests(&project, "links", r#""demo/tool""#, &[("It", "_ = tool.Run")]);
    write_tests(&project, "early", "", &[("It", "")]);
    let main = "package early\nimport (\"testing\"; \"demo/tool\")\n\
                func TestMain(m *testing.M) { tool.Run(); m.Run() }\n";
    project.write("early/main_test.go", main);
    project.commit();
    project.run(&[]).exits(0);
    assert_eq!(project.run(&["--select"]).exits(0).sorted(), ["early TestIt", "starts TestIt"]);
}

#[test]
#[ignore = "needs Go"]
fn a_package_depends_on_what_it_is_built_from_wherever_that_lies_and_on_nothing_else() {
    let project = go_module();
    project.scratch.write("lib/go.mod", "module lib\n\ngo 1.21\n");
    project.scratch.write("lib/lib.go", "package lib\nconst Count = 1\n");
    let lib = project.scratch_file("lib");
    project.write(
        "go.mod",
        format!("module demo\ngo 1.21\nrequire lib v0.0.0\nreplace lib => {lib}\n"),
    );
    write_tests(&project, "outer", r#""lib""#, &[("It", "if lib.Count != 1 { t.Fail() }")]);
    write_tests(&project, "user", r#"_ "demo/base""#, &[("It", "")]);
    project
        .write("base/base.go", "package base\n")
        .write("base/empty.s", "#include \"../h/a.h\"\n");
    project.write("h/a.h", "").write("cmd/main.go", "package main\nfunc main() {}\n");
    project.commit();
    project.run(&[]).exits(0);

    assert_catches(&project, &format!("{lib}/lib.go"), "= 1", "= 2", &["outer TestIt"]);
    for (path, text, expected) in [
        ("h/a.h", "// More\n", &["user TestIt"][..]),
        ("cmd/main.go", "package main\nfunc main() { print() }\n", &[]),
        ("cmd/more.go", "package main\n", &[]),
        ("base/more_test.go", "package base\n", &[]),
        ("go.mod", &(project.read("go.mod") + "// More\n"), &[]),
    ] {
        project.write(path, text);
        assert_eq!(project.run(&["--select"]).exits(0).sorted(), expected, "{path}");
    }
    project.write("cmd/more.go", "package main\nvar broken int = \"\"\n");
    project.run(&["--select"]).exits(1);
}

#[test]
#[ignore = "needs Go"]
fn gos_cache_works_as_before_and_its_logs_give_the_traces() {
    let mut project = go_module();
    project.runner.retain(|word| word != "-count=1");
    project.write("rates", "good");
    write_tests(&project, "a", "", &[("It", &wants("../rates"))]);
    write_tests(&project, "b", "", &[("It", "")]);
    project.commit();
    project.scratch.write("work/kept", "");
    let work = project.scratch_file("work");

    let first = select_with(&project, "GOTMPDIR", &work).exits(0);
    assert!(!first.stdout.contains("WORK=") && !first.stderr.contains("WORK="), "{first:?}");
    assert_eq!(fs::read_dir(&work).unwrap().count(), 1);
    assert_eq!(project.run(&["--select"]).exits(0).says("left out 2").ran, NONE);
    assert!(project.run(&[]).exits(0).stdout.contains("demo/b\t(cached)"));
    project.run(&["--select"]).exits(0).says("left out 2");
    project.write("rates", "evil");
    assert_eq!(ran_in_red(project.run(&["--select"])), ["a TestIt"]);
}
