//! When prio cannot plan or store, or is killed.

use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Instant;
use std::{fs, thread};

use prio_store::Store;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::any_command::shell;
use crate::project::Project;
use crate::pytest_projects::{traced, with_tests};

const STORE: &str = ".prio/history.db";

fn with_a_failure() -> Project {
    let project = with_tests(&[("a", 0), ("b", 0)]);
    project.break_tests(&["b"]);
    project.run(&[]).exits(1);
    project
}

#[track_caller]
fn every_test_runs_and_the_store_is_untouched(project: &Project, cause: &str) {
    let before = fs::read(project.path().join(STORE)).unwrap();
    let run = project.run(&["--budget", "0"]).exits(1).says("every test runs").says(cause);
    assert_eq!(run.says("not recorded").ran, ["a", "b"]);
    assert_eq!(fs::read(project.path().join(STORE)).unwrap(), before);
}

#[test]
#[ignore = "needs pytest"]
fn with_a_damaged_store_every_test_runs() {
    let project = with_a_failure();
    let mut bytes = fs::read(project.path().join(STORE)).unwrap();
    bytes[100..].fill(0xff);
    project.write(STORE, bytes);
    every_test_runs_and_the_store_is_untouched(&project, "damaged");
}

#[test]
#[ignore = "needs pytest"]
fn with_a_store_from_a_newer_prio_every_test_runs() {
    let project = with_a_failure();
    let database = rusqlite::Connection::open(project.path().join(STORE)).unwrap();
    database.pragma_update(None, "user_version", 99).unwrap();
    drop(database);
    every_test_runs_and_the_store_is_untouched(&project, "newer");
}

#[test]
#[ignore = "needs pytest"]
fn with_a_bad_config_or_an_unknown_base_every_test_runs() {
    let project = with_a_failure();
    assert_eq!(
        project.run(&["--budget", "0", "--since", "gone"]).exits(1).says("`gone`").ran.len(),
        2
    );
    project.write("prio.toml", "always = [");
    assert_eq!(project.run(&["--budget", "0"]).exits(1).says("prio.toml, line 1").ran.len(), 2);
}

#[test]
#[ignore = "needs pytest"]
fn a_selection_works_in_a_shallow_clone_at_another_place() {
    let project = traced(&[]);
    project.git(&["switch", "--quiet", "--create", "topic"]);
    project.edit("shop.py", "name.upper()", "name.title()");
    project.commit();
    let origin = format!("file://{}", project.path().display());
    let clone = project.scratch_file("clone");
    project.git(&["clone", "--quiet", "--depth=1", "--no-single-branch", &origin, &clone]);
    let mut command = project.line(Some(&["--select"]), &[]);
    command.current_dir(clone).env("PRIO_STORE", project.path().join(STORE));
    command.env("CI_DEFAULT_BRANCH", "main");
    assert_eq!(project.finish(&mut command).exits(0).ran, ["label"]);
}

#[test]
#[ignore = "needs pytest"]
fn when_nothing_can_be_written_every_test_runs() {
    let project = with_a_failure();
    // Below a file, not even root can make a folder.
    let nowhere = project.path().join("probe.py/folder");
    let store = nowhere.join("history.db");
    let run = project.run(&["--store", store.to_str().unwrap()]).exits(1).says("not recorded");
    assert_eq!(run.ran.len(), 2);
    let run = project.finish(project.line(Some(&[]), &[]).env("TMPDIR", &nowhere));
    assert_eq!(run.exits(1).says("temporary files").ran, ["a", "b"]);
}

#[test]
#[ignore = "needs pytest"]
fn on_a_full_disk_the_tests_run_and_the_store_keeps_what_it_had() {
    let mut project = with_a_failure();
    // Writes past 16 KiB fail, as they would with no room left.
    let limited = "trap '' XFSZ; ulimit -f 32; exec \"$@\"";
    let prio = prio_tests::binary().display().to_string();
    let pytest = project.runner[0].clone();
    project.runner = ["sh", "-c", limited, "sh", &prio, "run", "--no-confirm", "--", &pytest]
        .map(Into::into)
        .into();
    assert_eq!(project.plain(&[]).exits(1).says("not recorded").ran.len(), 2);
    assert_eq!(project.record_of("test_b")["runs"], 1);
}

#[test]
fn killed_at_any_moment_the_store_has_every_acknowledged_run_and_no_half_of_one() {
    const CASES: usize = 200;
    // Each run's duration is its number.
    let project = shell("sed s/N/$NUMBER/g template > report.xml");
    let cases: String = (0..CASES).map(|at| format!("<testcase name='t{at}' time='N'/>")).collect();
    project.write("template", format!("<testsuite>{cases}</testsuite>"));
    let started = Instant::now();
    start_numbered(&project, 0).wait().unwrap();
    let mut span = started.elapsed();
    fs::remove_dir_all(project.path().join(".prio")).unwrap();

    let mut random = ChaCha8Rng::seed_from_u64(5);
    let mut acknowledged = Vec::new();
    let mut killed = 0;
    for number in 1.. {
        let mut prio = start_numbered(&project, number);
        thread::sleep(span.mul_f64(random.random()));
        prio.kill().unwrap();
        let output = prio.wait_with_output().unwrap();
        if String::from_utf8_lossy(&output.stderr).contains("recorded 200 tests") {
            acknowledged.push(number as f64);
        }
        // The span follows the machine's load, so that about a fifth of the runs get to their end.
        span = span.mul_f64(if output.status.success() { 0.85 } else { 1.04 });
        killed += usize::from(!output.status.success());
        let store = Store::open(project.path().join(STORE)).unwrap();
        let runs = store.history(prio_store::UNSCOPED).unwrap().runs;
        let stored: Vec<f64> = runs.iter().map(|run| run.results[0].seconds).collect();
        assert!(runs.iter().all(|run| run.results.len() == CASES), "half a run after {number}");
        assert!(
            acknowledged.iter().all(|run| stored.contains(run)),
            "a run is lost after {number}"
        );
        if killed == 200 {
            break;
        }
    }
    assert!(acknowledged.len() >= 10);
}

fn start_numbered(project: &Project, number: usize) -> Child {
    let mut command = project.line(Some(&["--junit", "report.xml"]), &[]);
    command.env("NUMBER", number.to_string()).process_group(0).stderr(Stdio::piped());
    command.spawn().unwrap()
}
