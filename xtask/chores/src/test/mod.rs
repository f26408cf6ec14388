//! Every test of the project, against the real runners.

mod python_package;
pub mod runners;

use std::env;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::workspace;

/// Install the pinned test runners under target/, and run every test through `prio run`
#[derive(clap::Args)]
pub struct Args {
    /// Only install the runners, after which plain `cargo test` finds them
    #[arg(long)]
    install_only: bool,

    /// Passed on to nextest, such as a part of a test's name
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    filters: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let mut skipped = Vec::new();
    let mut have = |name: &'static str, installed: Result<()>| {
        let had = installed.inspect_err(|error| eprintln!("cannot install {name}: {error:#}"));
        skipped.extend(had.is_err().then_some(name));
        had.is_ok()
    };
    have("pytest", runners::python().map(drop));
    have("Vitest, Jest and Playwright", runners::javascript());
    have("Go and CMake", runners::programs());
    let has_nextest = have("cargo-nextest", runners::nextest());

    let mut python = None;
    have("NumPy and its kin", python_package::install().map(|it| python = Some(it)));

    let mut tested = if args.install_only { Ok(()) } else { test(has_nextest, &args.filters) };
    if let Some(python) = python.filter(|_| !args.install_only && args.filters.is_empty()) {
        tested = tested.and(python_package::test(&python, &workspace::prio()?));
    }
    skipped.iter().for_each(|name| eprintln!("skipped: the tests that need {name}"));
    tested?;
    let in_ci = env::var("CI").is_ok_and(|value| value == "true");
    ensure!(skipped.is_empty() || !in_ci, "in CI, every runner must be had");
    Ok(())
}

fn test(has_nextest: bool, filters: &[String]) -> Result<()> {
    if !has_nextest {
        return workspace::run(workspace::cargo().args(["test", "--workspace"]).args(filters));
    }
    let mut prio = Command::new(workspace::prio()?);
    prio.current_dir(workspace::root()).env("PATH", runners::path_with_nextest()?);
    prio.args(["run", "--", "cargo", "nextest", "run", "--workspace", "--no-fail-fast"]);
    workspace::run(prio.args(filters))?;
    // nextest runs no doctests.
    if filters.is_empty() {
        workspace::run(workspace::cargo().args(["test", "--workspace", "--doc", "--quiet"]))?;
    }
    Ok(())
}
