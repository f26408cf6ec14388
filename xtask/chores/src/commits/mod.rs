//! `cargo xtask commits`: goes through a repository's last commits as CI would.
//!
//! A *real regression* is a commit that changes both code and tests, with its code taken back. It is
//! tried after the commit itself has run, so the tests are neither new nor edited.

mod figures;
mod series;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};

use crate::measure::remembered;
use crate::trial::{self, Runner, Seen, Tool, Trial, is_of_tests};

/// Measure selection on a repository's last commits and their real regressions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo xtask commits ../starlette -- /path/to/venv/bin/python -m pytest
  cargo xtask commits ../ufo --runner vitest --prepare 'pnpm install' -- npx vitest run

Results are kept under target/commits. Plain runs are not repeated, and a tool's only for another binary.")]
pub struct Args {
    /// How many commits. One whose tests cannot all be collected is passed over
    #[arg(long, value_name = "N", default_value_t = 50)]
    last: usize,
    /// Write the real regressions of a pytest suite here, as a series
    #[arg(long, value_name = "FOLDER")]
    series: Option<PathBuf>,
    #[command(flatten)]
    trial: trial::Args,
}

/// A commit whose tests run, as the plain command saw it.
struct Commit {
    id: String,
    usual: Seen,
    /// Its files of code, each as the parent had it.
    code: Vec<(String, Option<Vec<u8>>)>,
    /// The run with those, if the commit changes tests too.
    taken_back: Option<Seen>,
}

/// One tool on one commit.
#[derive(Serialize, Deserialize)]
struct Selected {
    on_commit: Seen,
    on_regression: Option<Seen>,
    /// The functions that each test entered, where the tool says and there is a regression.
    entered: series::Entered,
}

pub fn run(args: Args) -> Result<()> {
    let trial = Trial::new("commits", args.trial)?;
    // The oldest only gives the tools something to start from.
    let commits = plain_runs(&trial, args.last + 1)?;
    ensure!(commits.len() > 1, "the tests do not run; see {}/last.log", trial.home.display());
    let mut selections = Vec::new();
    for &tool in &trial.tools {
        let file = trial.results(Some(tool))?.join(format!("{}-{}.json", trial.tip, commits.len()));
        selections.push((tool, remembered(&file, || selected_runs(&trial, tool, &commits))?));
    }
    let misses = figures::report(&trial.name, &commits[1..], &selections);
    if let Some(folder) = &args.series {
        let own = selections.iter().find(|(tool, _)| *tool == Tool::Prio);
        let (_, own) = own.ok_or_else(|| anyhow::anyhow!("a series needs prio's traces"))?;
        series::write(&trial, &commits[1..], own, folder)?;
    }
    ensure!(misses.is_empty(), "prio misses {}", misses.join(", "));
    Ok(())
}

impl Commit {
    /// The run with its code taken back, if that breaks a test and not the collecting of them.
    fn regression(&self) -> Option<&Seen> {
        let breaks_a_test =
            |seen: &&Seen| seen.is_whole() && !seen.broken_since(&self.usual).is_empty();
        self.taken_back.as_ref().filter(breaks_a_test)
    }
}

/// The last `count` commits whose tests run, oldest first.
fn plain_runs(trial: &Trial, count: usize) -> Result<Vec<Commit>> {
    let log = trial.git(&[
        "rev-list",
        "--first-parent",
        "--min-parents=1",
        &format!("-{}", 2 * count),
        &trial.tip,
    ])?;
    let (folder, progress, mut commits) =
        (trial.results(None)?, ProgressBar::new(count as u64), Vec::new());
    for id in log.lines() {
        let usual: Seen = remembered(&folder.join(format!("{id}.json")), || {
            trial.check_out(id).and_then(|()| trial.run_plainly())
        })?;
        if !usual.is_whole() {
            continue;
        }
        // Code that is taken back may loop forever, and another commit's suite may be slower.
        trial.limit_time(&usual, 120);
        let changed = trial.git(&["diff", "--name-only", "--no-renames", &format!("{id}^"), id])?;
        let files = trial.git(&["ls-tree", "-r", "--name-only", id])?;
        let is_code = trial.runner.is_code(&files);
        let before = |path: &str| (path.to_string(), trial.file_at(&format!("{id}^"), path));
        let code: Vec<_> = changed.lines().filter(|path| is_code(path)).map(before).collect();
        let take_back = || {
            remembered(&folder.join(format!("{id}-back.json")), || {
                trial.check_out(id).and_then(|()| trial.with_files(&code, || trial.run_plainly()))
            })
        };
        let taken_back =
            (!code.is_empty() && changed.lines().any(is_of_tests)).then(take_back).transpose()?;
        commits.push(Commit { id: id.into(), usual, code, taken_back });
        progress.inc(1);
        if commits.len() == count {
            break;
        }
    }
    progress.finish_and_clear();
    commits.reverse();
    Ok(commits)
}

/// A run of `tool` on each commit but the first.
fn selected_runs(trial: &Trial, tool: Tool, commits: &[Commit]) -> Result<Vec<Selected>> {
    tool.forget(trial)?;
    let progress = ProgressBar::new(commits.len() as u64);
    let run = |commit: &Commit| {
        trial.check_out(&commit.id)?;
        let mut selected = Selected {
            on_commit: tool.run(trial)?,
            on_regression: None,
            entered: Default::default(),
        };
        if commit.regression().is_some() {
            selected.on_regression = Some(trial.with_files(&commit.code, || tool.try_out(trial))?);
            if tool == Tool::Prio && trial.runner == Runner::Pytest {
                selected.entered = series::entered(&tool.data(trial))?;
            }
        }
        Ok(selected)
    };
    let mut runs = progress.wrap_iter(commits.iter()).map(run).collect::<Result<Vec<_>>>()?;
    progress.finish_and_clear();
    Ok(runs.split_off(1))
}
