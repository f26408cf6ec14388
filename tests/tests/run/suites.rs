//! One suite, written for each runner. A test logs its name, sleeps, and fails if it is broken.
//! `NAME dies` kills its process instead, and `NAME after OTHER` fails it only after that test.

use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::json;

use crate::project::{Project, available, installed};

/// Each test's name, and the milliseconds that it sleeps.
pub(crate) type Suite<'a> = &'a [(&'a str, u64)];

/// A project with pytest, `pytest.ini`, and `probe.step(name, seconds)` for its tests to call.
pub(crate) fn python() -> Option<Project> {
    let project = Project::new(&[installed("python/bin/pytest")?.to_str()?]);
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
    Some(project)
}

/// A Python module with `test_NAME` for each test of `suite`.
pub(crate) fn python_module(suite: Suite) -> String {
    let test = |(name, ms): &(&str, u64)| {
        format!("\ndef test_{name}():\n    step('{name}', {})\n", *ms as f64 / 1000.0)
    };
    format!("import pytest\nfrom probe import step\n{}", suite.iter().map(test).collect::<String>())
}

pub(crate) fn pytest(suite: Suite) -> Option<Project> {
    let project = python()?;
    let module = format!(
        "import pytest\nfrom probe import step\n\nSLEEPS = dict({})\n\n\
         @pytest.mark.parametrize('name', list(SLEEPS))\n\
         def test_it(name):\n    step(name, SLEEPS[name] / 1000)\n",
        json!(suite)
    );
    project.write("tests/test_suite.py", module);
    project.commit();
    Some(project)
}

pub(crate) fn cargo_package() -> Option<Project> {
    let version = Command::new("cargo").args(["nextest", "--version"]).output();
    available("cargo-nextest", version.is_ok_and(|it| it.status.success())).then_some(())?;
    let project = Project::new(&["cargo", "nextest", "run", "--offline", "--no-fail-fast", "-j1"]);
    project.write("Cargo.toml", "[package]\nname = 'demo'\nedition = '2021'\n");
    Some(project)
}

/// With a harness of its own, since `#[test]` cannot spell odd names.
pub(crate) fn nextest(suite: Suite) -> Option<Project> {
    let project = cargo_package()?;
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
    Some(project)
}

pub(crate) fn vitest(suite: Suite) -> Option<Project> {
    let header = "import fs from 'node:fs';\nimport { test } from 'vitest';";
    javascript(suite, &["node_modules/.bin/vitest", "run", "--maxWorkers=1"], header)
}

pub(crate) fn jest(suite: Suite) -> Option<Project> {
    javascript(suite, &["npx", "jest", "--runInBand"], "const fs = require('node:fs');")
}

/// A file for each test, of the test's name.
fn javascript(suite: Suite, runner: &[&str], header: &str) -> Option<Project> {
    let project = Project::new(runner);
    symlink(installed("node/node_modules")?, project.path().join("node_modules")).unwrap();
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
}}, 200000);\n",
            json!(name)
        );
        project.write(&format!("tests/{name}.test.js"), text);
    }
    project.commit();
    Some(project)
}
