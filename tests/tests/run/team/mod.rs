//! One history for a team, and the report of what it saved.

mod bucket;
mod folder;
mod report;
mod shards;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use prio_tests::{Finished, Sandbox, binary, files_below};
use serde_json::Value;

use crate::any_command::shell;
use crate::project::{Project, Run};
use crate::suites::python;

/// Two functions, each with two tests.
fn shop() -> Project {
    let project = python();
    project.write("shop.py", "def add():\n    return 1\n\ndef pay():\n    return 1\n");
    let mut tests = String::from("import shop\nfrom probe import step\n");
    for name in ["add_1", "add_2", "pay_1", "pay_2"] {
        tests += &format!(
            "\ndef test_{name}():\n    step('{name}')\n    assert shop.{}()\n",
            &name[..3]
        );
    }
    project.write("test_shop.py", tests);
    project.commit();
    project
}

/// A command whose report has one test, which `$NAME` names.
fn one_test() -> Project {
    let script = "echo \"<testsuite><testcase name='$NAME' time='1'/></testsuite>\" > $NAME.xml";
    let project = shell(script);
    project.write(".gitignore", "*.xml");
    project.commit();
    project
}

/// A project whose history lies in a folder.
struct Team {
    project: Project,
    remote: Sandbox,
}

impl Team {
    fn of(project: Project) -> Self {
        Self { project, remote: Sandbox::new() }
    }

    /// As in a new checkout.
    fn forget(&self) {
        let _ = fs::remove_dir_all(self.project.path().join(".prio"));
    }

    /// `prio run` on a laptop.
    fn line(&self, flags: &[&str]) -> Command {
        let mut command = self.project.line(Some(flags), &[]);
        command.env("PRIO_REMOTE", self.remote.path());
        command
    }

    /// A job of the pipeline `run`, in a new checkout.
    fn job(&self, run: &str, flags: &[&str]) -> Run {
        self.forget();
        self.project.finish(self.line(flags).env("PRIO_RUN_ID", run))
    }

    /// Any command, in a new checkout.
    fn prio(&self, args: &[&str]) -> Finished {
        self.forget();
        Finished::of(
            self.project.command(binary()).args(args).env("PRIO_REMOTE", self.remote.path()),
        )
    }

    fn objects(&self, extension: &str) -> Vec<PathBuf> {
        let all = files_below(self.remote.path()).into_keys();
        all.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
    }
}

/// How often each test has run, by the end of its id.
fn runs_of(tests: &Value) -> Vec<(String, u64)> {
    let mut runs = Vec::new();
    for test in tests["tests"].as_array().unwrap() {
        let name = test["test"].as_str().unwrap().rsplit("::test_").next().unwrap();
        runs.push((name.to_string(), test["runs"].as_u64().unwrap()));
    }
    runs.sort();
    runs
}
