//! Commands that start a runner from a script, perhaps several times and among other programs.

use prio_tests::installed;

use crate::project::Project;
use crate::pytest_projects::with_tests;
use crate::suites::{jest, python, python_module, vitest};

fn with_script(mut project: Project, script: &str) -> Project {
    let manifest = serde_json::json!({"scripts": {"test": script}, "jest": {"transform": {}}});
    project.write("package.json", manifest.to_string());
    project.runner = vec!["npm".into(), "test".into()];
    project.commit();
    project
}

#[test]
#[ignore = "needs Vitest"]
fn the_runner_is_found_in_a_script_and_no_other_program_gets_a_flag() {
    let script = "vitest run --maxWorkers=1 && node -e 'process.exit(process.argv.length - 1)'";
    let project = with_script(vitest(&[("a", 0), ("b", 0)]), script);
    project.run(&[]).exits(0).says("recorded 2 tests");
    project.break_tests(&["b"]);
    project.run(&[]).exits(1);
    assert_eq!(project.run(&[]).exits(1).ran, ["b", "a"]);
}

#[test]
#[ignore = "needs Jest"]
fn a_script_may_set_its_own_node_options_and_a_test_sees_only_those() {
    let project = jest(&[]);
    project.write(
        "env.test.js",
        "test('env', () => { expect(process.env.NODE_OPTIONS).toBe('--no-warnings'); \
         expect(process.env.PATH).not.toMatch(/prio-\\w+\\/node/) })",
    );
    let project = with_script(project, "NODE_OPTIONS=--no-warnings jest");
    project.run(&[]).exits(0).says("recorded 1 test");
}

#[test]
#[ignore = "needs Jest"]
fn a_script_with_no_runner_runs_unchanged_and_says_so() {
    let project = with_script(jest(&[]), "node -e 'process.exit(7)'");
    project.run(&[]).exits(7).says("no Vitest or Jest");
}

#[test]
#[ignore = "needs Jest"]
fn a_runner_of_an_unknown_version_runs_unchanged() {
    let mut project = jest(&[]);
    project.write("new/jest/package.json", r#"{"version": "99.0.0"}"#);
    project.write("new/jest/bin/jest.js", "process.exit(process.argv.length + 3)");
    project.runner = vec!["node".into(), "new/jest/bin/jest.js".into()];
    project.run(&["--budget", "0"]).exits(5).says("prio steers jest 27 to 30");
}

/// Two packages whose test files have the same names. Those of `x` log `xa` and `xb`.
fn workspace() -> Project {
    let mut project = jest(&[("a", 0), ("b", 0)]);
    for package in ["x", "y"] {
        let manifest = r#"{"scripts": {"test": "jest -i"}, "jest": {"transform": {}}}"#;
        project.write(&format!("p/{package}/package.json"), manifest);
        for name in ["a", "b"] {
            let text = project.read(&format!("tests/{name}.test.js"));
            let text = text.replace(&format!("\"{name}\""), &format!("\"{package}{name}\""));
            project.write(&format!("p/{package}/{name}.test.js"), text);
        }
    }
    project.write("package.json", r#"{"private": true, "workspaces": ["p/*"]}"#);
    project.runner = ["npm", "test", "--workspaces"].map(Into::into).into();
    project.commit();
    project
}

#[test]
#[ignore = "needs Jest"]
fn each_package_of_a_workspace_has_its_own_plan_and_keeps_its_edited_tests() {
    let project = workspace();
    let scope = ["--scope", "linux"];
    project.break_tests(&["xa", "yb"]);
    project.run(&scope).exits(1).says("recorded 4 tests");
    assert_eq!(project.run(&scope).exits(1).ran, ["xa", "xb", "yb", "ya"]);
    project.edit("p/y/a.test.js", "'broken'", "'edited'");
    assert_eq!(project.run(&["--budget", "0"]).exits(0).ran, ["ya"]);
}

#[test]
#[ignore = "needs Jest"]
fn shards_partition_a_workspace_and_join_into_a_run_for_each_package() {
    let project = workspace();
    let ran = ["1/2", "2/2"].map(|shard| project.run(&["--shard", shard]).exits(0).ran);
    assert_eq!(crate::project::sorted(ran.concat()), ["xa", "xb", "ya", "yb"]);
    let joined = project.prio(&["record", ".prio/reports", "--json"]).json();
    assert_eq!((&joined["runs"], &joined["passed"]), (&2.into(), &4.into()));
}

#[test]
#[ignore = "needs pytest"]
fn a_script_that_calls_pytest_twice_has_both_ordered_and_measured() {
    let mut project = python();
    project.write("test_one.py", python_module(&[("a", 0), ("b", 0)]));
    project.write("test_two.py", python_module(&[("c", 0), ("d", 0)]));
    project.commit();
    let script = format!("{0} test_one.py; {0} test_two.py", project.runner[0]);
    project.runner = vec!["sh".into(), "-c".into(), script];
    project.run(&["--runner", "pytest", "--coverage"]).exits(0).says("recorded 4 tests");
    assert_eq!(project.run(&["--runner", "pytest", "--select"]).exits(0).ran, [""; 0]);
    project.break_tests(&["b", "d"]);
    project.run(&["--runner", "pytest"]).exits(1);
    let ran = project.run(&["--runner", "pytest"]).ran;
    assert_eq!(ran[..4], ["b", "a", "d", "c"]);
    // Confirming then runs whichever failed file was quicker, and nothing of the other suite.
    assert!(ran[4..] == ["a", "b"] || ran[4..] == ["c", "d"], "{ran:?}");
}

/// Its environment is pytest's own, so that nothing has to be installed.
fn with_task_runner(name: &str, file: &str, text: &str) -> Project {
    let mut project = python();
    project.write("test_it.py", python_module(&[("a", 0), ("b", 0)]));
    project.write(file, text.replace("PYTEST", &project.runner[0]));
    project.write(".gitignore", project.read(".gitignore") + ".tox\n.nox\n");
    project.runner = vec![installed(&format!("python/bin/{name}")).display().to_string()];
    project.commit();
    project
}

#[test]
#[ignore = "needs pytest"]
fn tox_and_nox_need_no_flag_and_a_failure_in_any_environment_goes_first() {
    let tox = "[tox]\nenvlist = red, green\n[testenv]\nskip_install = true\nallowlist_externals = *\n\
               passenv = LOG, BROKEN\ncommands = PYTEST\nsetenv =\n PYTHONPATH = own\n green: BROKEN = /dev/null\n";
    let nox = "import nox\n@nox.session(python=False)\ndef red(session): session.run('PYTEST')\n\
               @nox.session(python=False)\ndef green(session): session.run('PYTEST', env={'BROKEN': '/dev/null'})\n";
    for (name, file, text) in [("tox", "tox.ini", tox), ("nox", "noxfile.py", nox)] {
        let project = with_task_runner(name, file, text);
        project.break_tests(&["b"]);
        let plain = project.plain(&[]);
        let first = project.run(&[]).exits(plain.code.unwrap()).says("recorded 4 tests");
        assert_eq!(first.ran, plain.ran);
        assert_eq!(project.record_of("test_b")["last_outcome"], "failed");
        assert_eq!(project.run(&[]).exits(plain.code.unwrap()).ran[..4], ["b", "a", "b", "a"]);
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_script_that_sets_its_own_python_path_runs_unchanged_and_one_that_adds_to_it_is_steered() {
    let mut project = with_tests(&[("a", 0), ("b", 0)]);
    let pytest = project.runner[0].clone();
    for (path, said) in [("src", "did not load"), ("src:$PYTHONPATH", "recorded 2 tests")] {
        project.runner = vec!["sh".into(), "-c".into(), format!("PYTHONPATH={path} {pytest} -n 2")];
        assert_eq!(project.run(&[]).exits(0).says(said).sorted(), ["a", "b"]);
    }
}

#[test]
#[ignore = "needs pytest"]
fn confirming_a_failure_leaves_the_log_that_a_script_has_made_of_the_run() {
    let mut project = python();
    project.write("test_one.py", python_module(&[("a", 0)]));
    project.write("test_two.py", python_module(&[("b", 0)]));
    project.write(".gitignore", project.read(".gitignore") + "*.log\n");
    project.commit();
    let script = format!("{} -q >tests.log", project.runner[0]);
    project.runner = vec!["sh".into(), "-c".into(), script];
    project.break_tests(&["b"]);
    project.run(&[]).exits(1);

    project.run(&[]).exits(1).says("confirming the failure");
    let log = project.read("tests.log");
    assert!(log.contains("1 failed, 1 passed"), "{log}");
}
