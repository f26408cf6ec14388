//! `cargo xtask faults`: breaks each function of a real package, and sees how soon that shows.
//!
//! Every run of pytest leaves its result under `target/faults`, and is not repeated. prio's own are
//! dropped when its binary changes.

mod figures;
pub mod project;
pub mod seeder;
mod setups;
mod targets;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use self::figures::{Row, Trial, Usual};
use self::project::{PACKAGE, Project, RELEASES, TESTMON};
use self::setups::Setup;
use self::targets::Target;
use crate::measure::remembered;
use crate::workspace;

const SEED: u64 = 1;
/// A test's usual time is its least in so many green runs, since noise only ever adds.
const GREEN_RUNS: usize = 5;

/// Break each function of marshmallow, and compare `prio run --select` with pytest and testmon
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  cargo xtask faults --every 10 --setup coverage

All of it takes about 20 minutes. After an interruption, the same command goes on where it stopped.")]
pub struct Args {
    /// Break only every Nth function
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    every: u16,
    /// What to run beside plain pytest [default: all]
    #[arg(long, value_enum)]
    setup: Vec<Setup>,
    /// How many faults to try at once. More than one makes the wall times worse
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    jobs: u16,
    /// The prio to measure [default: this checkout's]
    #[arg(long, value_name = "FILE")]
    prio: Option<PathBuf>,
    /// The Python to measure with
    #[arg(long, default_value = "python3")]
    python: String,
}

pub fn run(args: Args) -> Result<()> {
    let prio = args.prio.map_or_else(workspace::prio, |path| Ok(path.canonicalize()?))?;
    let project = Project::prepare(&args.python)?;
    drop_results_of_another(&prio, &project.home.join("prio"))?;
    let is_asked = |setup: &Setup| {
        *setup == Setup::Pytest || args.setup.is_empty() || args.setup.contains(setup)
    };
    let setups: Vec<Setup> = Setup::ALL.into_iter().filter(is_asked).collect();
    setups.iter().try_for_each(|setup| setup.learn(&project, &prio, RELEASES[0]))?;
    let usual =
        remembered(&Setup::Pytest.folder(&project).join("usual.json"), || usual_times(&project))?;

    let targets = targets::all(&project, SEED)?;
    let targets: Vec<&Target> = targets.iter().step_by(args.every.into()).collect();
    let progress = ProgressBar::new(targets.len() as u64);
    let jobs = usize::from(args.jobs);
    let work = |job: usize| -> Result<Vec<Row>> {
        let bench =
            Bench { project: &project.copy(job)?, prio: &prio, setups: &setups, usual: &usual };
        let own = progress.wrap_iter(targets.iter().skip(job).step_by(jobs));
        own.filter_map(|target| bench.row(target).transpose()).collect()
    };
    let rows = thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs).map(|job| scope.spawn(move || work(job))).collect();
        threads.into_iter().map(|it| it.join().expect("no job panics")).collect::<Result<Vec<_>>>()
    })?;
    let rows: Vec<Row> = rows.into_iter().flatten().collect();
    progress.finish_and_clear();
    let [older, newer] = RELEASES;
    println!("{PACKAGE} {newer} ({} tests), old coverage of {older}, {TESTMON}", usual.len());
    println!("{} functions and constants were broken.", targets.len());
    let shortfalls = figures::report(&setups, &rows);
    ensure!(shortfalls.is_empty(), "prio falls short: {}", shortfalls.join("; "));
    Ok(())
}

struct Bench<'a> {
    project: &'a Project,
    prio: &'a Path,
    setups: &'a [Setup],
    usual: &'a Usual,
}

impl Bench<'_> {
    /// Every setup against the first of the target's faults that the whole suite catches.
    fn row(&self, target: &Target) -> Result<Option<Row>> {
        let name = format!("{}::{}", target.path, target.name);
        for (number, text) in target.faults.iter().enumerate() {
            let file = format!("{}.{number}.json", name.replace(['/', ':'], "-"));
            let trial = |setup: &Setup| {
                remembered(&setup.folder(self.project).join(&file), || {
                    let run = || setup.run(self.project, self.prio);
                    Ok(Trial::of(&self.project.with_text(&target.path, text, run)?, self.usual))
                })
            };
            if trial(&Setup::Pytest)?.caught {
                let trials = self.setups.iter().map(trial).collect::<Result<_>>()?;
                return Ok(Some(Row { target: name, trials }));
            }
        }
        Ok(None)
    }
}

fn usual_times(project: &Project) -> Result<Usual> {
    let runs = (0..GREEN_RUNS).map(|_| project.pytest(&[], &[])).collect::<Result<Vec<_>>>()?;
    ensure!(runs.iter().all(|run| run.code == Some(0)), "the suite fails with no fault in it");
    let least = |test: &String| {
        let times = runs.iter().filter_map(|run| run.seconds.get(test).copied());
        (test.clone(), times.fold(f64::INFINITY, f64::min))
    };
    Ok(runs[0].seconds.keys().map(least).collect())
}

fn drop_results_of_another(prio: &Path, folder: &Path) -> Result<()> {
    let mut hasher = DefaultHasher::new();
    fs::read(prio)?.hash(&mut hasher);
    let stamp = folder.join(format!("{:016x}", hasher.finish()));
    if folder.exists() && !stamp.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    Ok(fs::write(stamp, "")?)
}
