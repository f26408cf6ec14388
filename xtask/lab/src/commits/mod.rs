//! `cargo xtask commits`: goes through a repository's last commits as CI would.
//!
//! A *real regression* is a commit that changes both code and tests, with its code taken back. It is
//! tried after the commit itself has run, so the tests are neither new nor edited.

mod commit;
mod figures;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use self::commit::{Commit, Selected};
use crate::remembered::remembered;
use crate::series;
use crate::trial::{self, Runner, Seen, Tool, Trial, Variation};

const USUAL_COMMITS: usize = 50;

/// Measure selection on a repository's last commits, or save their real regressions as a series
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo xtask commits ../starlette -- /path/to/venv/bin/python -m pytest
  cargo xtask commits ../ufo --runner vitest --prepare 'pnpm install' -- npx vitest run
  cargo xtask commits ../starlette --series out --regressions 20 -- /path/to/venv/bin/python -m pytest

Results are kept under target/commits. Plain runs are not repeated, and a tool's only for another binary.")]
pub struct Args {
    /// How many commits. Selection passes over one whose tests cannot all be collected [default:
    /// 50, or as many as `--regressions` takes]
    #[arg(long, value_name = "N")]
    last: Option<usize>,
    /// What to run beside the plain command; `--tool` alone is nothing [default: prio and its
    /// rival, or with `--series` no measuring of selection]
    #[arg(long, value_enum, num_args = 0..)]
    tool: Option<Vec<Tool>>,
    #[command(flatten)]
    series: series::Args,
    #[command(flatten)]
    trial: trial::Args,
}

pub fn run(args: Args) -> Result<()> {
    let trial = Trial::new("commits", args.trial)?;
    if let Some(folder) = &args.series.folder {
        let usual_last = if args.series.regressions.is_some() { usize::MAX } else { USUAL_COMMITS };
        series::make(&trial, args.last.unwrap_or(usual_last), &args.series, folder)?;
        if args.tool.is_none() {
            return Ok(());
        }
    }
    let tools = args.tool.unwrap_or_else(|| prio_and_rival(trial.runner));
    measure_selection(&trial, args.last.unwrap_or(USUAL_COMMITS), tools)
}

fn measure_selection(trial: &Trial, last: usize, tools: Vec<Tool>) -> Result<()> {
    // The oldest only gives the tools something to start from.
    let commits = plain_runs(trial, last + 1)?;
    ensure!(commits.len() > 1, "the tests do not run; see {}", trial.logs());
    let mut selections = Vec::new();
    for tool in tools {
        let name = format!("{}-{}.json", trial.tip, commits.len());
        let file = trial.results(Some(tool), ())?.join(name);
        selections.push((tool, remembered(&file, || selected_runs(trial, tool, &commits))?));
    }
    let misses = figures::report(&trial.name, &commits[1..], &selections);
    ensure!(misses.is_empty(), "prio misses {}", misses.join(", "));
    Ok(())
}

fn prio_and_rival(runner: Runner) -> Vec<Tool> {
    let mut tools = vec![Tool::Prio];
    tools.extend(Tool::rival_on(runner));
    tools
}

/// The last `count` commits whose tests run, oldest first.
fn plain_runs(trial: &Trial, count: usize) -> Result<Vec<Commit>> {
    let folder = trial.results(None, ())?;
    let progress = ProgressBar::new(count as u64);
    let mut commits = Vec::new();
    for id in &trial.last_commits(2 * count)? {
        let usual: Seen = remembered(&folder.join(format!("{id}.json")), || {
            trial.check_out(id)?;
            trial.run_plainly(&Variation::default())
        })?;
        if !usual.is_whole() {
            continue;
        }
        // Code that is taken back may loop forever, and another commit's suite may be slower.
        trial.limit_time(&usual, 120);
        let edit = trial.edit_of(id)?;
        let mut taken_back = None;
        if edit.is_of_code_and_tests() {
            taken_back = Some(remembered(&folder.join(format!("{id}-back.json")), || {
                trial.check_out(id)?;
                trial.with_files(&edit.code_before, || trial.run_plainly(&Variation::default()))
            })?);
        }
        commits.push(Commit { id: id.into(), usual, code: edit.code_before, taken_back });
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
    trial.forget(tool)?;
    let progress = ProgressBar::new(commits.len() as u64);
    let mut runs = Vec::new();
    for commit in progress.wrap_iter(commits.iter()) {
        runs.push(selected_run(trial, tool, commit)?);
    }
    progress.finish_and_clear();
    Ok(runs.split_off(1))
}

fn selected_run(trial: &Trial, tool: Tool, commit: &Commit) -> Result<Selected> {
    trial.check_out(&commit.id)?;
    let on_commit = trial.select(tool, &Variation::default())?;
    let mut selected = Selected { on_commit, on_regression: None };
    if commit.regression().is_some() {
        selected.on_regression =
            Some(trial.with_files(&commit.code, || trial.try_out(tool, &Variation::default()))?);
    }
    Ok(selected)
}
