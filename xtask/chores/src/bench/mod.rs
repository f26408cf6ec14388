//! Speed and memory beside the peers. Every answer is checked before its time counts.

mod bucket;
mod commands;
mod generated;
mod greedy;
mod history;
mod peers;
mod python;
mod selection;
mod table;
mod timing;

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use xtask::workspace;

/// Measure prio's speed and memory against its targets and its peers
#[derive(clap::Args)]
pub struct Args {
    /// The parts to run [default: all]
    parts: Vec<Part>,

    /// A folder with the subjects flex, grep and math
    #[arg(long, default_value = "../shared/subjects")]
    subjects: PathBuf,

    /// A Python of version 3.12 or later, for the peers
    #[arg(long, default_value = "python3.12")]
    python: String,

    /// An empty bucket, which is left with 1 GB in it [default: a temporary folder]
    #[arg(long)]
    remote: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// `*-addtl` against one pass over the matrix
    Pass,
    /// `*-addtl` against submodlib-py
    Greedy,
    /// Whole commands on generated subjects, and the study on 1 and 2 threads
    Commands,
    /// Recording, ordering and replaying a history, against testhunch
    History,
    /// Selecting by traces in a large generated project, and after many runs
    Selection,
    /// A new job's start and the report, on a long shared history
    Bucket,
    /// The Python package against the command
    Python,
}

pub fn run(args: Args) -> Result<()> {
    let folder = workspace::target().join("bench");
    fs::create_dir_all(&folder)?;
    table::header();
    for part in Part::value_variants() {
        if !args.parts.is_empty() && !args.parts.contains(part) {
            continue;
        }
        let scratch = tempfile::tempdir_in(&folder)?;
        match part {
            Part::Pass => greedy::against_one_pass()?,
            Part::Greedy => {
                let python = peers::install(&args.python, &folder)?;
                greedy::against_submodlib(&python, &args.subjects, scratch.path())?;
            }
            Part::Commands => commands::run(&workspace::prio()?, scratch.path())?,
            Part::History => {
                let python = peers::install(&args.python, &folder)?;
                history::run(&workspace::prio()?, &python, scratch.path())?;
            }
            Part::Selection => selection::run(&workspace::prio()?, scratch.path())?,
            Part::Bucket => {
                bucket::run(&workspace::prio()?, args.remote.as_deref(), scratch.path())?
            }
            Part::Python => python::run(&workspace::prio()?, &folder, scratch.path())?,
        }
    }
    Ok(())
}
