//! A small project under git whose tests log that they ran.

use std::ops::Deref;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use prio_tests::{Finished, Sandbox, binary};
use serde_json::Value;

pub(crate) struct Project {
    sandbox: Sandbox,
    /// Outside the project, where it is no change.
    pub(crate) scratch: Sandbox,
    /// The test command.
    pub(crate) runner: Vec<String>,
    /// What it needs in its environment.
    pub(crate) variables: Vec<(&'static str, PathBuf)>,
}

/// A finished command, and what its tests logged.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) finished: Finished,
    pub(crate) ran: Vec<String>,
}

impl Run {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.finished.code, Some(code), "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }

    /// The exit code of a run that must be red.
    #[track_caller]
    pub(crate) fn failing_code(&self) -> i32 {
        assert_ne!(self.code, Some(0), "{self:#?}");
        self.code.unwrap()
    }

    /// How often `name` was logged.
    pub(crate) fn count(&self, name: &str) -> usize {
        self.ran.iter().filter(|logged| *logged == name).count()
    }

    pub(crate) fn sorted(&self) -> Vec<String> {
        sorted(self.ran.clone())
    }
}

impl Deref for Run {
    type Target = Finished;

    fn deref(&self) -> &Finished {
        &self.finished
    }
}

impl Deref for Project {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

pub(crate) fn sorted(mut names: Vec<String>) -> Vec<String> {
    names.sort();
    names
}

impl Project {
    pub(crate) fn new(runner: &[&str]) -> Self {
        let runner = runner.iter().map(|word| word.to_string()).collect();
        let project = Self {
            sandbox: Sandbox::new(),
            scratch: Sandbox::new(),
            runner,
            variables: Vec::new(),
        };
        project
            .write(".gitignore", "__pycache__\nnode_modules\ntarget\ntest-results\nCargo.lock\n");
        project.git(&["init", "--quiet", "--initial-branch=main"]);
        project
    }

    pub(crate) fn git(&self, args: &[&str]) {
        let identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"];
        Finished::of(self.command("git").args(identity).args(args)).ok();
    }

    pub(crate) fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--no-gpg-sign", "--message=Change"]);
    }

    pub(crate) fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} lacks `{from}`");
        self.write(path, text.replace(from, to));
    }

    /// Makes the tests that log these names fail, and no others, with no change to the project.
    pub(crate) fn break_tests(&self, names: &[&str]) {
        self.scratch.write("broken", names.join("\n"));
    }

    pub(crate) fn scratch_file(&self, name: &str) -> String {
        self.scratch.path().join(name).display().to_string()
    }

    /// `prio run FLAGS -- RUNNER ARGS`, or with no flags at all the runner alone.
    pub(crate) fn line(&self, flags: Option<&[&str]>, args: &[&str]) -> Command {
        let mut command = match flags {
            None => self.command(&self.runner[0]),
            Some(flags) => {
                let mut prio = self.command(binary());
                prio.arg("run").args(flags).arg("--").arg(&self.runner[0]);
                prio
            }
        };
        command.args(&self.runner[1..]).args(args).stdin(Stdio::null());
        command.envs(self.variables.iter().cloned());
        command.env("LOG", self.scratch_file("log")).env("BROKEN", self.scratch_file("broken"));
        // Python would take an edit of the same length in the same second for no edit.
        command.env("PYTHONDONTWRITEBYTECODE", "1").env("NO_COLOR", "1");
        command.env_remove("CARGO_TARGET_DIR").env_remove("CARGO_TERM_COLOR").env_remove("CI");
        if !self.scratch.path().join("broken").exists() {
            self.break_tests(&[]);
        }
        self.scratch.write("log", "");
        command
    }

    pub(crate) fn finish(&self, command: &mut Command) -> Run {
        Run { finished: Finished::of(command), ran: self.log() }
    }

    pub(crate) fn plain(&self, args: &[&str]) -> Run {
        self.finish(&mut self.line(None, args))
    }

    pub(crate) fn run(&self, flags: &[&str]) -> Run {
        self.run_with(flags, &[])
    }

    pub(crate) fn run_with(&self, flags: &[&str], args: &[&str]) -> Run {
        self.finish(&mut self.line(Some(flags), args))
    }

    /// What each of `count` shards logged, all of which must pass.
    #[track_caller]
    pub(crate) fn shards(&self, count: usize, flags: &[&str], args: &[&str]) -> Vec<Vec<String>> {
        let mut logs = Vec::new();
        for index in 1..=count {
            let shard = format!("--shard={index}/{count}");
            logs.push(self.run_with(&[flags, &[&shard]].concat(), args).exits(0).ran);
        }
        logs
    }

    /// Records a JUnit report of these `<testcase>` elements.
    pub(crate) fn record_cases(&self, cases: &str) {
        self.scratch.write("times.xml", format!("<testsuite>{cases}</testsuite>"));
        self.prio(&["record", &self.scratch_file("times.xml")]).ok();
    }

    pub(crate) fn log(&self) -> Vec<String> {
        fs::read_to_string(self.scratch_file("log")).unwrap().lines().map(Into::into).collect()
    }

    /// Starts `prio run` in a process group of its own, and returns once `name` is logged.
    pub(crate) fn start_until(&self, args: &[&str], name: &str) -> Child {
        let mut command = self.line(Some(&[]), args);
        command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null());
        let child = command.spawn().unwrap();
        let started = Instant::now();
        while !self.log().iter().any(|logged| logged == name) {
            assert!(started.elapsed() < Duration::from_secs(120), "`{name}` never ran");
            thread::sleep(Duration::from_millis(20));
        }
        child
    }

    /// Sends `signal` to a process, or with a negative id to its group, as a terminal does.
    pub(crate) fn signal(&self, signal: &str, id: i64) {
        let script = format!("kill -s {signal} -- {id}");
        Finished::of(self.command("sh").args(["-c", &script])).ok();
    }

    /// What `prio tests` lists.
    pub(crate) fn recorded(&self) -> Vec<Value> {
        self.prio(&["tests", "--json"]).json()["tests"].as_array().unwrap().clone()
    }

    /// The one recorded test whose id ends in `end`.
    #[track_caller]
    pub(crate) fn record_of(&self, end: &str) -> Value {
        let all = self.recorded();
        let found: Vec<_> =
            all.iter().filter(|it| it["test"].as_str().unwrap().ends_with(end)).collect();
        assert_eq!(found.len(), 1, "`{end}` in {all:#?}");
        found[0].clone()
    }
}
