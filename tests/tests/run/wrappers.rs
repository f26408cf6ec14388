//! Runners behind the programs that teams start them with.

use std::env;
use std::path::Path;

use prio_tests::installed;
use serde_json::json;

use crate::contract::TWO;
use crate::go_test::write_tests;
use crate::project::{Project, sorted};
use crate::suites::{add_test, cmake_project, go_module, jest};

/// Has `project` run `command`, with the folder of its runner first on the `PATH`.
pub(crate) fn start_by_name(project: &mut Project, command: &[&str]) {
    let folder = Path::new(&project.runner[0]).parent().unwrap().display();
    project.variables.push(("PATH", format!("{folder}:{}", env::var("PATH").unwrap()).into()));
    project.runner = command.iter().map(|word| word.to_string()).collect();
}

fn runs_of_join(project: &Project) -> serde_json::Value {
    project.prio(&["record", ".prio/reports", "--json"]).json()["runs"].clone()
}

#[test]
#[ignore = "needs Jest"]
fn jest_is_steered_where_a_script_calls_its_function_and_each_call_is_a_suite() {
    let mut project = jest(&[("a", 0), ("b", 0), ("c", 0), ("d", 0)]);
    let script = "const { runCLI } = require('jest');
        const run = (name) => runCLI({ runInBand: true, cache: false, testRegex: [`/[${name}].test.js`] }, ['.']);
        run('ab').then(async (first) => {
            const second = await run('cd');
            process.exit(first.results.success && second.results.success ? 0 : 3);
        });";
    // With no cache, Jest itself starts with the largest file.
    for file in ["tests/a.test.js", "tests/c.test.js"] {
        project.write(file, project.read(file) + "// More.");
    }
    project.write("start.js", script);
    project.commit();
    project.runner = vec!["node".into(), "start.js".into()];
    assert_eq!(sorted(project.shards(2, &[], &[]).concat()), ["a", "b", "c", "d"]);
    assert_eq!(runs_of_join(&project), 2);

    project.break_tests(&["b", "d"]);
    project.run(&["--no-confirm"]).exits(3).says("recorded 4 tests");
    let run = project.run(&[]).exits(3);
    assert_eq!(run.ran[..4], ["b", "a", "d", "c"]);
    // Confirming runs one failed file alone.
    assert_eq!(run.ran.len(), 5, "{run:#?}");
}

/// Turborepo runs Jest in the packages `x` and `y`, whose tests log `xa`, `xb`, `ya` and `yb`.
fn turborepo() -> Project {
    let mut project = jest(TWO);
    for package in ["x", "y"] {
        // Turborepo passes on no variable of prio's, and this script drops its option too.
        let scripts = json!({"test": "NODE_OPTIONS=--no-warnings jest -i"});
        let manifest = json!({"name": package, "scripts": scripts, "jest": {"transform": {}}});
        project.write(&format!("p/{package}/package.json"), manifest.to_string());
        for name in ["a", "b"] {
            let text = project.read(&format!("tests/{name}.test.js"));
            let text = text.replace(&format!("\"{name}\""), &format!("\"{package}{name}\""));
            project.write(&format!("p/{package}/{name}.test.js"), text);
        }
    }
    let manifest = json!({"name": "demo", "packageManager": "npm@10.0.0", "workspaces": ["p/*"]});
    let tasks = json!({"tasks": {"test": {"passThroughEnv": ["LOG", "BROKEN"]}}});
    project.write("package.json", manifest.to_string()).write("turbo.json", tasks.to_string());
    project.write(".gitignore", project.read(".gitignore") + ".turbo\n.prio\n");
    project.commit();
    project.runner = ["node_modules/.bin/turbo", "run", "test"].map(Into::into).into();
    for name in ["TURBO_TELEMETRY_DISABLED", "TURBO_NO_UPDATE_NOTIFIER"] {
        project.variables.push((name, "1".into()));
    }
    project
}

#[test]
#[ignore = "needs Jest"]
fn turborepos_cache_spares_a_whole_run_and_no_shard() {
    let project = turborepo();
    project.run(&[]).exits(0).says("recorded 4 tests");
    let cached = project.run(&[]).exits(0).says("cache");
    assert!(cached.ran.is_empty() && !cached.stderr.contains("recorded 4"), "{cached:#?}");

    assert_eq!(sorted(project.shards(2, &[], &[]).concat()), ["xa", "xb", "ya", "yb"]);
    assert_eq!(runs_of_join(&project), 2);
}

#[test]
#[ignore = "needs Jest"]
fn a_test_that_turborepo_stops_for_another_packages_failure_has_not_failed() {
    let project = turborepo();
    let wait = "while (!fs.readFileSync(process.env.LOG, 'utf8').includes('y')) await pause(20);";
    let start =
        "const fs = require('fs'); const pause = (ms) => new Promise((it) => setTimeout(it, ms));";
    let test = |code: &str| format!("{start} test('it', async () => {{ {code} }}, 200000);");
    project.write("p/x/a.test.js", test(&format!("{wait} throw new Error();")));
    project
        .write("p/y/a.test.js", test("fs.appendFileSync(process.env.LOG, 'y'); await pause(1e5);"));
    project.run_with(&["--no-confirm"], &["--", "a.test"]).exits(1).says("recorded 1 test");
}

#[test]
#[ignore = "needs Go and gotestsum"]
fn gotestsum_keeps_its_report_and_its_retries_under_every_limit() {
    let mut project = go_module();
    let is_broken = r#"if it, _ := os.ReadFile(os.Getenv("BROKEN")); len(it) > 0 { t.Fail() }"#;
    let fails_once = r#"if os.Mkdir(os.Getenv("LOG") + ".once", 0777) == nil { t.Fail() }"#;
    write_tests(&project, "a", "", &[("Flaky", fails_once)]);
    write_tests(&project, "b", "", &[("Breaks", is_broken), ("Passes", "")]);
    project.write(".gitignore", "all.xml\n.prio\n");
    project.commit();
    let gotestsum = installed("gotestsum/gotestsum").display().to_string();
    let own = [&gotestsum, "--junitfile=all.xml", "--rerun-fails=1", "--packages=./...", "--"];
    start_by_name(&mut project, &[&own[..], &["-vet=off", "-count=1", "-p=1"]].concat());

    let ran = sorted(project.shards(2, &[], &[]).concat());
    assert_eq!(ran, ["a TestFlaky", "a TestFlaky", "b TestBreaks", "b TestPasses"]);
    assert_eq!(runs_of_join(&project), 1);
    assert_eq!(project.record_of("TestFlaky")["failures"], 0);

    project.break_tests(&["b"]);
    project.run(&["--no-confirm"]).exits(1);
    let run = project.run(&[]).exits(1);
    assert_eq!(run.ran[0], "b TestBreaks");
    assert!(run.stdout.contains("DONE 2 runs, 4 tests, 2 failures"), "{run:#?}");
    // The trial that has confirmed the failure ran no test of `a`.
    assert!(run.says("alone").count("a TestFlaky") == 1);
    assert!(project.read("all.xml").contains("TestFlaky"));
}

#[test]
#[ignore = "needs Go"]
fn make_selects_go_tests_which_see_nothing_of_prio() {
    let mut project = go_module();
    let looks = r#"if os.Getenv("PRIO_HOST") != "" || strings.Contains(os.Getenv("PATH"), "stand-in") { t.Fail() }"#;
    write_tests(&project, "a", r#""strings""#, &[("It", looks)]);
    write_tests(&project, "b", "", &[("It", "")]);
    let makefile =
        "GO ?= go\nweb:\n\tnpm test\ntest:\n\t$(GO) test -vet=off -count=1 $$($(GO) list ./...)\n";
    project.write("Makefile", makefile);
    project.commit();
    start_by_name(&mut project, &["make", "test"]);
    project.run(&[]).exits(0).says("recorded 2 tests");
    write_tests(&project, "b", "", &[("It", "t.Fail()")]);
    assert_eq!(project.run(&["--select", "--no-confirm"]).exits(2).ran, ["b TestIt"]);
}

#[test]
#[ignore = "needs CTest"]
fn cmakes_own_make_test_is_steered_and_a_trial_leaves_the_report_of_a_script() {
    let mut project = cmake_project(&["a", "b", "c"].map(|name| add_test(name, 0)).concat());
    start_by_name(&mut project, &["make", "-C", "target", "test", "ARGS=-E c"]);
    assert_eq!(sorted(project.shards(2, &[], &[]).concat()), ["a", "b"]);
    project.break_tests(&["b"]);
    project.run(&[]).exits(2);

    let script = "make -C target test > target/tests.log";
    project.runner = ["sh", "-c", script].map(Into::into).into();
    let run = project.run(&[]).exits(2).says("alone");
    assert_eq!(run.count("b"), 2);
    assert!(project.read("target/tests.log").contains("1 tests failed out of 3"));
}
