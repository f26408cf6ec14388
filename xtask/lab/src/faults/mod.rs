//! `cargo xtask faults`: seeds faults of every kind in a repository's newest commit, and sees what
//! a selection makes of each.

mod drawing;
mod figures;
mod javascript;
mod kinds;
mod python;
pub mod seeder;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use self::figures::Caught;
use crate::remembered::remembered;
use crate::trial::{self, Seen, Trial, hash};

const SEED: u64 = 1;

/// Seed faults in a repository, and compare `prio run --select` with the plain command and a rival
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  cargo xtask faults ../flask --faults 30 -- /path/to/venv/bin/python -m pytest

Results are kept under target/faults. After an interruption, the same command goes on where it stopped.")]
pub struct Args {
    /// How many faults that break a test. One that stops pytest from collecting is passed over
    #[arg(long, value_name = "N", default_value_t = 100)]
    faults: usize,
    #[command(flatten)]
    trial: trial::Args,
}

pub fn run(args: Args) -> Result<()> {
    let trial = Trial::new("faults", args.trial)?;
    trial.check_out(&trial.tip)?;
    let folder = trial.results(None)?;
    let usual: Seen = remembered(&folder.join(format!("{}.json", trial.tip)), || {
        // The first run compiles the code.
        trial.run_plainly()?;
        trial.run_plainly()
    })?;
    ensure!(usual.is_whole(), "the tests do not run; see {}/last.log", trial.home.display());
    let mut folders = Vec::new();
    for &tool in &trial.tools {
        trial.forget(tool)?;
        trial.select(tool)?;
        folders.push((tool, trial.results(Some(tool))?));
    }

    let progress = ProgressBar::new(args.faults as u64);
    let mut caught = Vec::new();
    let mut tried = 0;
    for fault in drawing::in_turn(&trial, SEED)? {
        if caught.len() == args.faults {
            break;
        }
        tried += 1;
        trial.limit_time(&usual, 5);
        let files = [(fault.path.clone(), Some(fault.bytes.clone()))];
        let file = format!("{:016x}.json", hash((&trial.tip, &files)));
        let plain: Seen =
            remembered(&folder.join(&file), || trial.with_files(&files, || trial.run_plainly()))?;
        if plain.is_whole() && !plain.broken_since(&usual).is_empty() {
            // Reporting many failures takes time of its own.
            trial.limit_time(&plain, 30);
            let mut selected = Vec::new();
            for (tool, folder) in &folders {
                selected.push(remembered(&folder.join(&file), || {
                    trial.with_files(&files, || trial.try_out(*tool))
                })?);
            }
            caught.push(Caught { fault, plain, selected });
            progress.inc(1);
        }
    }
    progress.finish_and_clear();
    println!(
        "{} at {:.8}: {} tests. Of {tried} seeded faults, {} break a test.\n",
        trial.name,
        trial.tip,
        usual.ran.len(),
        caught.len()
    );
    let misses = figures::report(&trial.tools, &caught, &usual);
    ensure!(misses == 0, "prio is green on {misses} faults");
    Ok(())
}
