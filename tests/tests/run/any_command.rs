//! A command of no runner that prio knows.

use crate::project::Project;

const REPORT: &str = "<testsuite><testcase classname='c' name='t' time='1'/></testsuite>";

pub(crate) fn shell(script: &str) -> Project {
    Project::new(&["sh", "-c", script])
}

#[test]
fn it_runs_unchanged_and_says_so() {
    let run = shell("echo out; exit 42").run(&[]).exits(42).says("--junit");
    assert_eq!(run.stdout, "out\n");
    shell("kill -s TERM $$").run(&[]).exits(143);
    Project::new(&["no-such-program"]).run(&[]).exits(127).says("cannot start `no-such-program`");
}

#[test]
fn a_user_of_djangos_runner_hears_of_pytest() {
    Project::new(&["echo", "site/manage.py", "test"]).run(&[]).exits(0).says("pytest-django");
    Project::new(&["echo", "-m", "unittest"]).run(&[]).exits(0).says("python -m pytest");
    Project::new(&["echo", "manage.py", "check"]).run(&[]).exits(0).says("no runner that prio");
}

#[test]
fn only_the_reports_that_it_wrote_are_recorded() {
    let project = shell("cp source out/new.xml; exit 3");
    project.write("source", REPORT).write("out/old.xml", REPORT.replace("'t'", "'stale'"));
    project.run(&["--junit", "out/*.xml"]).exits(3).says("recorded 1 test");
    project.run(&["--junit", "out"]).exits(3).says("recorded 1 test");
    assert_eq!(project.record_of("c::t")["runs"], 2);
    project.run(&["--junit", "elsewhere/*.xml"]).exits(3).says("wrote no report");
}

#[test]
fn a_report_that_is_cut_short_is_named_and_the_exit_code_stays() {
    let project = shell("echo '<testsuite><testcase' > cut.xml");
    project.run(&["--junit", "*.xml"]).exits(0).says("cut.xml");
    assert!(!project.path().join(".prio/history.db").exists());
}

#[test]
fn a_bad_glob_is_refused_before_anything_runs() {
    assert_eq!(shell("echo ran").run(&["--junit", "a/***"]).exits(2).stdout, "");
}

#[test]
fn a_budget_that_cannot_apply_is_a_warning() {
    let project = shell("cp source new.xml");
    project.write("source", REPORT);
    project.run(&["--junit", "*.xml", "--budget", "1s"]).exits(0).says("every test runs");
}

#[test]
fn its_reports_are_joined_as_those_of_prio_record() {
    let project = shell("cp -r source out");
    let [first, second] =
        ["one", "two"].map(|it| REPORT.replacen('>', &format!(" name='{it}'>"), 1));
    project.write("source/all.xml", format!("<testsuites>{first}{second}</testsuites>"));
    project.write("source/one.xml", first).write("source/two.xml", second);
    project.run(&["--junit", "out"]).exits(0).says("recorded 2 tests");
    assert_eq!(project.record_of("two » c::t")["runs"], 1);
}
