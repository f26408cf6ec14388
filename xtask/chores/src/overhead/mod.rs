//! `cargo xtask overhead`: what a green run costs with prio, beyond what it costs without.

mod alternation;
mod instructions;
mod marshmallow;
mod selecting;
mod suite;
mod wall;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use xtask::workspace;

/// Measure prio's own work on marshmallow, and what it adds to a run of over a minute
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  cargo xtask overhead --part select --part xdist --pairs 5

All of it takes about 18 minutes, on a machine that does nothing else.")]
pub struct Args {
    /// What to measure [default: all]
    #[arg(long, value_enum)]
    part: Vec<Part>,
    /// How many runs with prio, each between two without [default: 9 for select, and else 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pairs: Option<u16>,
    /// Run only these paths of the long suite, such as arch/tests/covariance
    #[arg(long, value_name = "PATH")]
    only: Vec<String>,
    /// The Python that runs marshmallow's tests
    #[arg(long, default_value = "python3.12")]
    python: String,
    /// The prio to measure [default: this checkout's]
    #[arg(long, value_name = "FILE")]
    prio: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Instructions,
    Select,
    Serial,
    Xdist,
}

pub fn run(args: Args) -> Result<()> {
    let prio = args.prio.map_or_else(workspace::prio, |path| Ok(path.canonicalize()?))?;
    let parts = if args.part.is_empty() { Part::value_variants() } else { &args.part };
    let mut misses = Vec::new();
    if parts.contains(&Part::Instructions) {
        misses.extend(instructions::measure(&prio, &args.python)?);
    }
    if parts.contains(&Part::Select) {
        misses.extend(selecting::measure(&prio, &args.python, args.pairs.unwrap_or(9))?);
    }
    let mut flags = Vec::new();
    for (part, flag) in [(Part::Xdist, "-n2"), (Part::Serial, "-n0")] {
        if parts.contains(&part) {
            flags.push(flag);
        }
    }
    if !flags.is_empty() {
        misses.extend(wall::measure(&prio, &flags, &args.only, args.pairs.unwrap_or(3))?);
    }
    ensure!(misses.is_empty(), "over the target: {}", misses.join("; "));
    Ok(())
}
