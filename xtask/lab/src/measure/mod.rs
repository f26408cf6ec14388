//! `cargo xtask measure`: a series with measured costs, from the releases of a package on PyPI.
//!
//! Every run of pytest leaves its result under `target/measure`, and is not repeated.

mod args;
mod baseline;
mod check;
mod checkout;
mod elements;
mod mutants;
pub mod names;
mod program;
mod progress;
mod seeding;
mod series;

use std::fs;
use std::path;

use anyhow::{Context, Result, ensure};
use xtask::workspace;

pub use self::args::Args;
use self::baseline::Baseline;
use self::checkout::Checkout;
use self::progress::Progress;
use self::series::Step;

pub fn run(args: Args) -> Result<()> {
    for name in args.versions.iter().chain([&args.package]) {
        let is_plain = name.starts_with(char::is_alphanumeric) && !name.contains(['/', '\\']);
        ensure!(is_plain, "`{name}` is neither the name of a package nor a version");
    }
    let home = workspace::target().join("measure").join(&args.package);
    let out = args.out.as_ref().map_or_else(|| Ok(home.join("series")), path::absolute)?;
    ensure!(args.out.is_none() || !out.exists(), "{} exists; name a new folder", out.display());

    let above = out.parent().context("the series needs a folder above it")?;
    fs::create_dir_all(above)?;
    fs::create_dir_all(&home)?;
    // Two at once would run their tests on each other's faults.
    let lock = fs::File::create(home.join("lock"))?;
    lock.try_lock().with_context(|| format!("{} is being measured already", args.package))?;

    let progress = Progress::new(args.versions.len());
    let mut baselines: Vec<Baseline> = Vec::new();
    let mut faults = Vec::new();
    for version in &args.versions {
        progress.show(version, "installing");
        let checkout = Checkout::install(&args, version, &home.join(version))?;
        let new = Baseline::measure(checkout, args.repeats, &progress)?;
        if let Some(old) = baselines.last() {
            faults.push(seeding::seed(old, &new, &args, &progress)?);
        }
        baselines.push(new);
        progress.finish_release();
    }
    progress.finish();

    let pairs = baselines.windows(2).zip(faults);
    let steps: Vec<Step> =
        pairs.map(|(pair, faults)| Step::new(&pair[0], &pair[1], faults)).collect();
    let draft = tempfile::tempdir_in(above)?;
    let series = draft.path().join("series");
    series::write(&args.package, &steps, args.seed, &series)?;
    check::against_plain_pytest(&series, &steps, args.seed)?;
    if args.out.is_none() && out.exists() {
        fs::remove_dir_all(&out)?;
    }
    fs::rename(series, &out)?;
    for step in &steps {
        println!("{step}");
    }
    eprintln!("wrote {}", out.display());
    Ok(())
}
