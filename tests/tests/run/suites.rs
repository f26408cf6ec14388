//! One suite, written for each runner. A test logs its name, sleeps, and fails if it is broken.
//! `NAME dies` kills its process instead, and `NAME after OTHER` fails it only after that test.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use prio_tests::{Finished, installed};
use serde_json::json;

pub(crate) use crate::jvm::suite::{gradle, maven};
use crate::project::Project;

/// Each test's name, and the milliseconds that it sleeps.
pub(crate) type Suite<'a> = &'a [(&'a str, u64)];

/// A project with pytest, `pytest.ini`, and `probe.step(name, seconds)` for its tests to call.
pub(crate) fn python() -> Project {
    let project = Project::new(&[installed("python/bin/pytest").to_str().unwrap()]);
    project.write("pytest.ini", "[pytest]\npythonpath = .\n").write(
        "probe.py",
        r#"import os, time

ran = []

def step(name, seconds=0):
    with open(os.environ["LOG"], "a", encoding="utf-8") as log:
        log.write(name + "\n")
    time.sleep(seconds)
    with open(os.environ["BROKEN"], encoding="utf-8") as broken:
        lines = broken.read().split("\n")
    if name + " dies" in lines:
        os._exit(1)
    assert name not in lines and not any(f"{name} after {other}" in lines for other in ran)
    ran.append(name)
"#,
    );
    project
}

/// A Python module with `test_NAME` for each test of `suite`.
pub(crate) fn python_module(suite: Suite) -> String {
    let mut module = String::from("import pytest\nfrom probe import step\n");
    for (name, ms) in suite {
        module += &format!("\ndef test_{name}():\n    step('{name}', {})\n", *ms as f64 / 1000.0);
    }
    module
}

pub(crate) fn pytest(suite: Suite) -> Project {
    let project = python();
    let module = format!(
        "import pytest\nfrom probe import step\n\nSLEEPS = dict({})\n\n\
         @pytest.mark.parametrize('name', list(SLEEPS))\n\
         def test_it(name):\n    step(name, SLEEPS[name] / 1000)\n",
        json!(suite)
    );
    project.write("tests/test_suite.py", module);
    project.commit();
    project
}

pub(crate) fn cargo_package() -> Project {
    // It may be the user's own, so it is looked for on the path.
    let version = Finished::of(Command::new("cargo").args(["nextest", "--version"]));
    assert_eq!(version.code, Some(0), "this test needs nextest, which `cargo test-all` installs");
    let project = Project::new(&["cargo", "nextest", "run", "--offline", "--no-fail-fast", "-j1"]);
    project.write("Cargo.toml", "[package]\nname = 'demo'\nedition = '2021'\n");
    project
}

/// With a harness of its own, since `#[test]` cannot spell odd names.
pub(crate) fn nextest(suite: Suite) -> Project {
    let project = cargo_package();
    project.write(
        "Cargo.toml",
        project.read("Cargo.toml") + "[[test]]\nname = 'suite'\nharness = false\n",
    );
    let harness = r#"
use std::{env, fs, io::Write, thread, time::Duration};

fn main() {
    let has = |word: &str| env::args().any(|it| it == word);
    for (name, ms) in SUITE {
        if has("--list") && !has("--ignored") {
            println!("{name}: test");
        } else if has(name) {
            let mut log = fs::File::options().append(true).open(env::var("LOG").unwrap()).unwrap();
            log.write_all(format!("{name}\n").as_bytes()).unwrap();
            thread::sleep(Duration::from_millis(*ms));
            let broken = fs::read_to_string(env::var("BROKEN").unwrap()).unwrap();
            let mark = |of: &str| format!("{}{}{of}", env::var("LOG").unwrap(), env::var("NEXTEST_RUN_ID").unwrap());
            if broken.ends_with(&format!(" after {name}")) {
                fs::write(mark(name), "").unwrap();
            }
            for line in broken.lines() {
                if line == format!("{name} dies") {
                    std::process::abort();
                }
                let other = line.strip_prefix(&format!("{name} after "));
                assert!(line != *name && other.is_none_or(|it| fs::metadata(mark(it)).is_err()));
            }
        }
    }
}"#;
    project.write("tests/suite.rs", format!("const SUITE: &[(&str, u64)] = &{suite:?};{harness}"));
    project.commit();
    project
}

pub(crate) fn vitest(suite: Suite) -> Project {
    let header = "import fs from 'node:fs';\nimport { test } from 'vitest';";
    javascript(suite, &["node_modules/.bin/vitest", "run", "--maxWorkers=1"], header, ", 200000")
}

pub(crate) fn jest(suite: Suite) -> Project {
    javascript(suite, &["npx", "jest", "--runInBand"], "const fs = require('node:fs');", ", 200000")
}

pub(crate) fn playwright(suite: Suite) -> Project {
    let header = "const fs = require('node:fs');\nconst { test } = require('@playwright/test');";
    let runner = ["node_modules/.bin/playwright", "test", "--workers=1", "--timeout=0"];
    javascript(suite, &runner, header, "")
}

pub(crate) fn mocha(suite: Suite) -> Project {
    let header = "const fs = require('node:fs');\nconst test = it;";
    javascript(suite, &["npx", "mocha", "--recursive", "--timeout=0", "tests"], header, "")
}

/// A file for each test, of the test's name.
pub(crate) fn javascript(suite: Suite, runner: &[&str], header: &str, timeout: &str) -> Project {
    let project = Project::new(runner);
    link_packages(&installed("node/node_modules"), &project.path().join("node_modules"));
    project.write("package.json", r#"{"name": "demo", "jest": {"transform": {}}}"#);
    for (name, ms) in suite {
        let text = format!(
            "{header}\nconst name = {};
test(name, async () => {{
  fs.appendFileSync(process.env.LOG, name + '\\n');
  await new Promise((wake) => setTimeout(wake, {ms}));
  const mark = (of) => process.env.LOG + process.ppid + of;
  for (const line of fs.readFileSync(process.env.BROKEN, 'utf8').split('\\n')) {{
    const [victim, other] = line.split(' after ');
    if (other === name) fs.writeFileSync(mark(name), '');
    if (line === name + ' dies') process.kill(process.pid, 'SIGKILL');
    if (victim === name && (!other || fs.existsSync(mark(other)))) throw new Error('broken');
  }}
}}{timeout});\n",
            json!(name)
        );
        project.write(&format!("tests/{name}.test.js"), text);
    }
    project.commit();
    project
}

/// One link for each package, since Vitest keeps the cache that it orders by beside them.
fn link_packages(installed: &Path, folder: &Path) {
    fs::create_dir(folder).unwrap();
    for entry in fs::read_dir(installed).unwrap() {
        let name = entry.unwrap().file_name();
        if !name.to_string_lossy().starts_with(".vite") && name != ".cache" {
            symlink(installed.join(&name), folder.join(&name)).unwrap();
        }
    }
}

/// A module named `demo` with no package yet.
pub(crate) fn go_module() -> Project {
    let go = installed("conda/bin/go");
    let project =
        Project::new(&[go.to_str().unwrap(), "test", "-vet=off", "-count=1", "-p=1", "./..."]);
    project.write("go.mod", "module demo\n\ngo 1.21\n");
    project
}

/// A package for each test, since only packages take an order.
pub(crate) fn go_test(suite: Suite) -> Project {
    let project = go_module();
    project.write("step.sh", STEP);
    for (name, ms) in suite {
        let text = format!(
            r#"package it

import ("os"; "os/exec"; "strconv"; "testing")

func TestIt(t *testing.T) {{
	step := exec.Command("sh", "../../step.sh", {}, "{}", strconv.Itoa(os.Getppid()))
	if step.Run() != nil {{
		if !step.ProcessState.Exited() {{ os.Exit(3) }}
		t.Fail()
	}}
}}
"#,
            json!(name),
            *ms as f64 / 1000.0
        );
        let folder = name.replace(|c: char| !c.is_ascii_alphanumeric(), "");
        project.write(&format!("tests/{folder}/suite_test.go"), text);
    }
    project.commit();
    project
}

/// A project that is configured into `target`, whose tests are those of `cmake`.
pub(crate) fn cmake_project(cmake: &str) -> Project {
    let project =
        Project::new(&[installed("conda/bin/ctest").to_str().unwrap(), "--test-dir", "target"]);
    let top = "cmake_minimum_required(VERSION 3.21)\nproject(demo NONE)\nenable_testing()\n\
               file(GLOB suite tests/*.cmake)\ninclude(${suite})\n";
    project.write("CMakeLists.txt", top).write("tests/suite.cmake", cmake).write("step.sh", STEP);
    configure(&project);
    project.commit();
    project
}

pub(crate) fn configure(project: &Project) {
    let [cmake, make] =
        ["cmake", "make"].map(|it| Path::new(&project.runner[0]).with_file_name(it));
    let make = format!("-DCMAKE_MAKE_PROGRAM={}", make.display());
    Finished::of(project.command(cmake).args(["-Btarget", "-GUnix Makefiles", &make])).ok();
}

/// The line of CMake that adds a test.
pub(crate) fn add_test(name: &str, ms: u64) -> String {
    // A semicolon would split the argument.
    let argument = name.replace(';', "$<SEMICOLON>");
    let step = format!("sh ${{CMAKE_SOURCE_DIR}}/step.sh [=[{argument}]=] {}", ms as f64 / 1000.0);
    format!("add_test(NAME [=[{name}]=] COMMAND {step})\n")
}

pub(crate) fn ctest(suite: Suite) -> Project {
    cmake_project(&suite.iter().map(|(name, ms)| add_test(name, *ms)).collect::<String>())
}

/// Takes a name, the seconds to sleep, and the runner's process if that is not its parent.
const STEP: &str = r#"printf '%s\n' "$1" >> "$LOG"
sleep "$2"
mark="$LOG${3:-$PPID}"
grep -qxF -- "$1 dies" "$BROKEN" && kill -s KILL $$
grep -qF -- " after $1" "$BROKEN" && echo "$1 " > "$mark"
grep -qF -- "$1 after " "$BROKEN" && [ -e "$mark" ] && exit 1
! grep -qxF -- "$1" "$BROKEN"
"#;
