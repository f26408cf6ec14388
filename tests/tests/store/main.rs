//! The store, through the commands that read and write it.

mod accounts;
mod commands;
mod faults;
mod format;
mod recording;
mod scrub;

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use prio_core::History;
use prio_store::{Store, UNSCOPED};
use prio_tests::{Sandbox, binary};

/// A JUnit report of the class `c`. Each case is a name and its seconds; `!name` fails.
fn report<'a>(cases: impl IntoIterator<Item = (&'a str, f64)>) -> String {
    let mut xml = String::from("<testsuite>");
    for (name, seconds) in cases {
        let body = if name.starts_with('!') { "<failure/>" } else { "" };
        let name = name.trim_start_matches('!');
        xml +=
            &format!(r#"<testcase classname="c" name="{name}" time="{seconds}">{body}</testcase>"#);
    }
    xml + "</testsuite>"
}

/// A report of `count` cases that pass.
fn large_report(count: usize) -> String {
    let names: Vec<String> = (0..count).map(|number| format!("test_{number}")).collect();
    report(names.iter().enumerate().map(|(number, name)| (name.as_str(), number as f64 / 7.0)))
}

/// Records `cases` as the run `id`.
#[track_caller]
fn record(sandbox: &Sandbox, id: &str, cases: &[(&str, f64)], flags: &[&str]) {
    sandbox.write("report.xml", report(cases.iter().copied()));
    sandbox.prio(&[&["record", "report.xml", "--run", id], flags].concat()).ok();
}

/// Starts `prio`, and does not wait for it.
fn start(sandbox: &Sandbox, args: &[&str]) -> Child {
    sandbox.command(binary()).args(args).stdout(Stdio::null()).spawn().unwrap()
}

#[track_caller]
fn order(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    sandbox.prio(&[&["order"], flags].concat()).ok().lines().map(String::from).collect()
}

fn store_path(sandbox: &Sandbox) -> PathBuf {
    Store::default_path(sandbox.path())
}

fn store_bytes(sandbox: &Sandbox) -> Vec<u8> {
    fs::read(store_path(sandbox)).unwrap()
}

#[track_caller]
fn history(sandbox: &Sandbox) -> History {
    Store::open_read_only(store_path(sandbox)).unwrap().history(UNSCOPED).unwrap()
}

#[track_caller]
fn run_ids(sandbox: &Sandbox) -> Vec<String> {
    history(sandbox).runs.into_iter().map(|run| run.id).collect()
}

/// The names in a folder of the sandbox, sorted.
fn listing(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path().join(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
