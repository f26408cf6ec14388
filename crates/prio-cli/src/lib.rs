//! The `prio` command: flags in, text out. This library serves the binary and is no stable interface.

mod commands;
mod log;
mod plan_args;
mod price_args;
mod store_args;
mod subject_args;
mod test_list;

use std::process::ExitCode;

use clap::Parser;
use prio_console::{failure, names, out_dir, output};

/// Runs the tests that find the worst faults first, and says whether that pays.
#[derive(Parser)]
#[command(
    name = "prio",
    bin_name = "prio",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  prio run -- pytest                  Run the likeliest failures first, and learn from the run
  prio init                           See a CI pipeline for this repository
  prio record --each old-reports/*    Learn from old JUnit reports
  prio replay                         See what a better order would have saved on them
  prio score faults.csv               Compare the techniques on a grid of tests and faults

PRIO_LOG=debug shows what prio reads and decides, and how long each step takes.

Exit codes: 0 done, 2 bad usage or bad input, 1 any other failure. `run` exits as the runner does."
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    if let Some(code) = prio_runners::act_as_stand_in() {
        return code;
    }
    let cli = Cli::parse();
    log::start();
    cli.command.run().unwrap_or_else(|error| failure::report(&error))
}
