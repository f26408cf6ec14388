//! Crashes, scripts, order dependence and moves, on each runner.

use super::runner::runner_of;
use crate::jvm::suite::compile;
use crate::project::{Project, Run};
use crate::suites::configure;
use crate::wrappers::start_by_name;

const FASTEST_FIRST: [&str; 2] = ["--technique", "fastest-first"];

pub(crate) fn a_test_that_kills_its_process_has_failed(project: Project) {
    project.run(&[]).exits(0);
    project.break_tests(&["b dies"]);
    let code = project.plain(&[]).failing_code();
    project.run(&[]).exits(code);
    let failed = project.recorded().into_iter().filter(|test| test["failures"] == 1);
    assert_eq!(failed.count(), 1, "{:#?}", project.recorded());
    assert_eq!(project.run(&[]).exits(code).ran[0], "b");
}

pub(crate) fn each_process_of_a_script_has_a_plan_or_the_script_runs_unchanged(
    mut project: Project,
    runner: &str,
) {
    let description = runner_of(runner).description();
    if description.stand_ins.is_some() {
        let mut words = project.runner.clone();
        words[0] = description.commands.programs[0].into();
        start_by_name(&mut project, &Vec::from_iter(words.iter().map(String::as_str)));
    }
    let command = project.runner.join(" ");
    project.write("test.sh", format!("{command}; echo other $# >> $LOG; {command}\n"));
    project.commit();
    project.runner = vec!["sh".into(), "test.sh".into()];
    project.break_tests(&["b"]);
    let plain = project.plain(&[]);
    let first = project.run(&[]).exits(plain.code.unwrap());
    if description.control != prio_runners::Control::Environment && description.stand_ins.is_none()
    {
        // Gradle puts the failure of the plain run first.
        let plain = if runner == "gradle" { project.plain(&[]) } else { plain };
        assert_eq!(first.says("runs unchanged").ran, plain.ran);
    } else {
        first.says("recorded 4 tests");
        assert_eq!(
            project.run(&["--no-confirm"]).exits(plain.code.unwrap()).ran,
            ["b", "a", "other 0", "b", "a"]
        );
    }
}

/// Without its cache, Vitest has the same order in each run.
fn with_steady_order(mut project: Project) -> Project {
    if project.runner[0].contains("vitest") {
        project.runner.push("--no-cache".into());
    }
    project
}

/// Has `z`, which is quick, go before `a` and break it.
fn run_polluter_first(project: &Project, flags: &[&str]) -> Run {
    project.run(&["--technique", "original"]).exits(0);
    project.break_tests(&["a after z"]);
    assert_eq!(project.plain(&[]).exits(0).ran, ["a", "z"]);
    let run = project.run(&[flags, &FASTEST_FIRST].concat());
    assert_eq!(run.ran[..2], ["z", "a"], "{run:#?}");
    run
}

pub(crate) fn an_order_that_fails_is_green_and_the_next_run_needs_no_second_try(project: Project) {
    let project = with_steady_order(project);
    run_polluter_first(&project, &[]).exits(0).says("failed only in prio's order");
    let recorded = project.recorded();
    assert!(recorded.iter().all(|it| it["runs"] == 2 && it["failures"] == 0), "{recorded:#?}");
    assert_eq!(project.run(&FASTEST_FIRST).exits(0).ran, ["a", "z"]);
}

pub(crate) fn a_failure_that_only_the_runners_own_order_shows_stays_red(project: Project) {
    let project = with_steady_order(project);
    project.break_tests(&["z after a"]);
    let code = project.run(&["--technique", "original"]).failing_code();
    let run = project.run(&[]);
    // These put the last failure first themselves, so there the plain command is green.
    let is_green_by_itself =
        project.runner.iter().any(|word| word == "jest" || word.ends_with("gradle"));
    assert_eq!(run.ran[0], "z");
    run.exits(if is_green_by_itself { 0 } else { code });
}

pub(crate) fn a_real_failure_is_confirmed_by_one_more_start(project: Project) {
    let project = with_steady_order(project);
    project.break_tests(&["z"]);
    let code = project.run(&["--technique", "original"]).failing_code();
    let run = project.run(&[]).exits(code);
    assert!(run.ran[0] == "z" && run.count("z") <= 2 && !run.stderr.contains("order"), "{run:#?}");
    assert!(project.recorded().iter().all(|test| test["runs"] == 2));
}

pub(crate) fn a_polluter_is_named_and_the_next_run_is_green(project: Project) {
    let project = with_steady_order(project);
    let red = run_polluter_first(&project, &["--no-confirm"]);
    assert!(red.code != Some(0) && red.ran == ["z", "a"], "{red:#?}");

    let found = project.run(&["--diagnose"]).exits(1);
    let (victim, polluter) = found.stdout.split_once(" fails only after ").expect(&found.stdout);
    assert!(polluter.contains('z') && !victim.contains('z'), "{}", found.stdout);
    assert!(project.recorded().iter().all(|test| test["runs"] == 2));
    for _ in 0..2 {
        assert_eq!(project.run(&FASTEST_FIRST).exits(0).ran, ["a", "z"]);
    }
}

pub(crate) fn history_follows_a_moved_file(project: Project) {
    project.break_tests(&["b"]);
    project.run(&[]);
    let file = project.recorded().iter().find(|it| it["failures"] == 1).unwrap()["file"].clone();
    let file = file.as_str().unwrap();
    let moved = file.replace("suite.", "suite_moved.").replace("suite_test.", "moved_test.");
    let moved = moved.replace("/b.", "/moved/bb.");
    let moved = moved.replace("/suite/b", "/suite/bb");
    std::fs::create_dir(project.path().join("tests/moved")).unwrap();
    project.git(&["mv", file, &moved]);
    if file.ends_with(".rs") {
        project.edit("Cargo.toml", "'suite'", "'suite_moved'");
    } else if file.ends_with(".cmake") {
        configure(&project);
    } else if file.ends_with(".java") {
        project.edit(&moved, "class b", "class bb");
        compile(&project);
    }
    project.commit();
    project.break_tests(&[]);
    assert_eq!(project.run(&["--no-confirm"]).exits(0).ran, ["b", "a"]);
    let tests = project.prio(&["tests", "--all", "--json"]).json()["tests"].clone();
    let tests = tests.as_array().unwrap();
    assert!(tests.len() == 2 && tests.iter().all(|it| it["runs"] == 2), "{tests:#?}");
    assert!(tests.iter().any(|it| it["failures"] == 1 && it["file"] == moved), "{tests:#?}");
}
