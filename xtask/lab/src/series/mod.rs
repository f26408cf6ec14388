//! `cargo xtask commits --series`: a repository's real regressions as a series. It runs only the
//! commits that change both code and tests, and leaves each as soon as it proves to be no regression.

mod code;
mod marking;
mod numbering;
mod regression;
mod subject;
mod tracing;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use self::regression::{Outcome, Regression, run_suite};
use crate::remembered::remembered;
use crate::trial::{Runner, Seen, Trial};

/// Code that is taken back may loop forever, and another commit's suite may be slower.
const SPARE_SECONDS: u64 = 20;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Write the real regressions of a pytest or Vitest suite here, as a series
    #[arg(long = "series", value_name = "FOLDER")]
    pub folder: Option<PathBuf>,
    /// End the series once it has so many, going from the newest commit back
    #[arg(long, value_name = "N", requires = "folder")]
    pub regressions: Option<NonZeroUsize>,
    /// A test's cost in the series is the least of so many runs
    #[arg(long, value_name = "N", default_value = "3", requires = "folder")]
    timings: NonZeroUsize,
    /// Leave the code metrics out of the series
    #[arg(long, requires = "folder")]
    no_metrics: bool,
}

/// Looks at no more than the `last` commits.
pub fn make(trial: &Trial, last: usize, args: &Args, folder: &Path) -> Result<()> {
    ensure!(
        matches!(trial.runner, Runner::Pytest | Runner::Vitest),
        "a series needs `--runner pytest` or `--runner vitest`"
    );
    let regressions = find(trial, last, args)?;
    ensure!(!regressions.is_empty(), "there is no real regression; see {}", trial.logs());
    subject::write(trial, &regressions, !args.no_metrics, folder)?;
    println!("{}: {} real regressions in {}", trial.name, regressions.len(), folder.display());
    Ok(())
}

/// Oldest first.
fn find(trial: &Trial, last: usize, args: &Args) -> Result<Vec<Regression>> {
    let results = trial.results(None, ("series", args.timings))?;
    let newest: Seen = remembered(&results.join(format!("{}-usual.json", trial.tip)), || {
        trial.check_out(&trial.tip)?;
        let seen = run_suite(trial)?;
        ensure!(!seen.ran.is_empty(), "the tests do not run; see {}", trial.logs());
        Ok(seen)
    })?;
    trial.limit_time(&newest, SPARE_SECONDS);

    let wanted = args.regressions.map_or(usize::MAX, NonZeroUsize::get);
    let mut regressions = Vec::new();
    for commit in trial.last_commits(last)? {
        let edit = trial.edit_of(&commit)?;
        if !edit.is_of_code_and_tests() {
            continue;
        }
        let outcome = remembered(&results.join(format!("{commit}.json")), || {
            regression::try_out(trial, &commit, &edit.code_before, args.timings.get())
        })?;
        println!("{commit:.8}: {outcome}");
        if let Outcome::Regression(tests) = outcome {
            regressions.push(Regression { commit, taken_back: edit.code_before, tests });
        }
        if regressions.len() == wanted {
            break;
        }
    }
    regressions.reverse();
    Ok(regressions)
}
