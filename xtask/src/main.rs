//! `cargo xtask NAME`. Only the study is built in. The other tasks need SQLite, the parsers and the
//! runners, and are built when one is asked for.

mod study;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use xtask::workspace;

/// The tasks of the package `lab`. All others are those of `chores`.
const LABORATORY: [&str; 5] = ["measure", "commits", "faults", "fixes", "tune"];

#[derive(Parser)]
#[command(
    bin_name = "cargo xtask",
    after_help = "The other tasks are test, matrix, interfaces, measure, bench, commits, faults, fixes, tune and overhead. Each takes --help."
)]
enum Task {
    Study(study::Args),
    #[command(external_subcommand)]
    Other(Vec<OsString>),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Study(args) => study::run(args).map(|()| ExitCode::SUCCESS),
        Task::Other(words) => hand_over(&words),
    };
    result.unwrap_or_else(|error| prio_console::failure::report(&error))
}

fn hand_over(words: &[OsString]) -> Result<ExitCode> {
    let package = if LABORATORY.iter().any(|task| words[0] == *task) { "lab" } else { "chores" };
    let mut cargo = workspace::cargo();
    // The paths among the words start from the user's folder.
    cargo.current_dir(".").args(["run", "--quiet", "--release", "--bin", package]);
    cargo.arg("--manifest-path").arg(workspace::root().join("Cargo.toml")).arg("--").args(words);
    let status = cargo.status().context("cannot start cargo")?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, Into::into))
}
