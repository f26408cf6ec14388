//! `cargo xtask measure`: a series with measured costs, from the releases of a package on PyPI.
//!
//! Every run of pytest leaves its result under `target/measure`, and is not repeated.

mod baseline;
mod check;
pub mod checkout;
mod elements;
pub mod names;
mod program;
mod seeding;
mod series;

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::baseline::Baseline;
use self::checkout::Checkout;
use self::series::Step;
use crate::workspace;

/// Measure costs, coverage, changes and seeded faults on the releases of a pytest project
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  cargo xtask measure marshmallow 4.3.0 4.3.1 4.4.0 --with tzdata

It runs the package's own code. After an interruption, the same command goes on where it stopped.")]
pub struct Args {
    /// The package's name on PyPI. Its source packages must hold its tests
    package: String,
    /// Two or more of its releases, oldest first
    #[arg(value_name = "VERSION", num_args = 2.., required = true)]
    versions: Vec<String>,
    /// Something else that the tests need, beyond the package's extra or group for tests
    #[arg(long, value_name = "REQUIREMENT")]
    with: Vec<String>,
    /// The folder for the series, which must not exist [default: target/measure/PACKAGE/series]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many runs a test's cost is the median of
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    repeats: u16,
    /// The most faults to seed in one release
    #[arg(long, default_value_t = 12)]
    faults: usize,
    /// Chooses the faults and the suites
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The Python to measure with, 3.11 or newer
    #[arg(long, default_value = "python3")]
    python: String,
    /// Arguments for pytest, such as the folder of the tests
    #[arg(last = true, value_name = "PYTEST_ARGS")]
    pytest: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    for name in args.versions.iter().chain([&args.package]) {
        let is_plain = name.starts_with(char::is_alphanumeric) && !name.contains(['/', '\\']);
        ensure!(is_plain, "`{name}` is neither the name of a package nor a version");
    }
    let home = workspace::target().join("measure").join(&args.package);
    let out = args.out.as_ref().map_or_else(|| Ok(home.join("series")), path::absolute)?;
    ensure!(args.out.is_none() || !out.exists(), "{} exists; name a new folder", out.display());

    let above = out.parent().context("the series needs a folder above it")?;
    [above, &home].into_iter().try_for_each(fs::create_dir_all)?;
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
        progress.0.inc(1);
    }
    progress.0.finish_and_clear();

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
    steps.iter().for_each(|step| println!("{step}"));
    eprintln!("wrote {}", out.display());
    Ok(())
}

/// A bar on a terminal, and a line for each piece of work elsewhere.
struct Progress(ProgressBar);

impl Progress {
    fn new(releases: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} releases, {elapsed}  {msg}");
        Self(ProgressBar::new(releases as u64).with_style(style.expect("the template is valid")))
    }

    fn show(&self, version: &str, work: impl std::fmt::Display) {
        match self.0.is_hidden() {
            true => eprintln!("{version}: {work}"),
            false => self.0.set_message(format!("{version}: {work}")),
        }
    }
}

/// The value kept in the file at `path`, which `measure` gives if it is not there yet.
pub fn remembered<T: Serialize + DeserializeOwned>(
    path: &Path,
    measure: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if !path.exists() {
        // Renamed into place, so that an interruption leaves no half of a file.
        let draft = path.with_extension("draft");
        fs::write(&draft, serde_json::to_vec(&measure()?)?)?;
        fs::rename(draft, path)?;
    }
    serde_json::from_slice(&fs::read(path)?).with_context(|| format!("in {}", path.display()))
}
