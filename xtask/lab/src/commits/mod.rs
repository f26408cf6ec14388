//! `cargo xtask commits`: goes through a repository's last commits as CI would.
//!
//! A *real regression* is a commit that changes both code and tests, with its code taken back. It is
//! tried after the commit itself has run, so the tests are neither new nor edited.

mod commit;
mod figures;
mod series;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use self::commit::{Commit, Entered, Selected};
use crate::remembered::remembered;
use crate::trial::{self, Runner, Seen, Tool, Trial, Variation, is_of_tests};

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
    /// What to run beside the plain command; `--tool` alone is nothing [default: prio and its rival]
    #[arg(long, value_enum, num_args = 0..)]
    tool: Option<Vec<Tool>>,
    #[command(flatten)]
    trial: trial::Args,
}

pub fn run(args: Args) -> Result<()> {
    let trial = Trial::new("commits", args.trial)?;
    // The oldest only gives the tools something to start from.
    let commits = plain_runs(&trial, args.last + 1)?;
    ensure!(commits.len() > 1, "the tests do not run; see {}", trial.logs());
    let tools = args.tool.unwrap_or_else(|| prio_and_rival(trial.runner));
    let for_series = args.series.is_some();
    let mut selections = Vec::new();
    for tool in tools {
        let file = trial.results(Some(tool), for_series)?.join(format!(
            "{}-{}.json",
            trial.tip,
            commits.len()
        ));
        selections
            .push((tool, remembered(&file, || selected_runs(&trial, tool, &commits, for_series))?));
    }
    let misses = figures::report(&trial.name, &commits[1..], &selections);
    if let Some(folder) = &args.series {
        let own = selections.iter().find(|(tool, _)| *tool == Tool::Prio);
        let (_, own) = own.context("a series needs prio's traces")?;
        series::write(&trial, &commits[1..], own, folder)?;
    }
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
    let log = trial.git(&[
        "rev-list",
        "--first-parent",
        "--min-parents=1",
        &format!("-{}", 2 * count),
        &trial.tip,
    ])?;
    let folder = trial.results(None, ())?;
    let progress = ProgressBar::new(count as u64);
    let mut commits = Vec::new();
    for id in log.lines() {
        let usual: Seen = remembered(&folder.join(format!("{id}.json")), || {
            trial.check_out(id)?;
            trial.run_plainly(&Variation::default())
        })?;
        if !usual.is_whole() {
            continue;
        }
        // Code that is taken back may loop forever, and another commit's suite may be slower.
        trial.limit_time(&usual, 120);
        let parent = format!("{id}^");
        let changed = trial.git(&["diff", "--name-only", "--no-renames", &parent, id])?;
        let files = trial.git(&["ls-tree", "-r", "--name-only", id])?;
        let under_test = trial.runner.code_among(&files);
        let mut code = Vec::new();
        for path in changed.lines().filter(|path| under_test.contains(path)) {
            code.push((path.to_string(), trial.file_at(&parent, path)));
        }
        let mut taken_back = None;
        if !code.is_empty() && changed.lines().any(is_of_tests) {
            taken_back = Some(remembered(&folder.join(format!("{id}-back.json")), || {
                trial.check_out(id)?;
                trial.with_files(&code, || trial.run_plainly(&Variation::default()))
            })?);
        }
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
fn selected_runs(
    trial: &Trial,
    tool: Tool,
    commits: &[Commit],
    for_series: bool,
) -> Result<Vec<Selected>> {
    trial.forget(tool)?;
    let progress = ProgressBar::new(commits.len() as u64);
    let mut runs = Vec::new();
    for commit in progress.wrap_iter(commits.iter()) {
        let mut run = selected_run(trial, tool, commit)?;
        // Only this checkout's prio leaves traces that can be read here, so they are read on need.
        let has_traces = tool == Tool::Prio && trial.runner == Runner::Pytest;
        if for_series && has_traces && run.on_regression.is_some() {
            run.entered = series::entered(&trial.data_of(tool))?;
        }
        runs.push(run);
    }
    progress.finish_and_clear();
    Ok(runs.split_off(1))
}

fn selected_run(trial: &Trial, tool: Tool, commit: &Commit) -> Result<Selected> {
    trial.check_out(&commit.id)?;
    let on_commit = trial.select(tool, &Variation::default())?;
    let mut selected = Selected { on_commit, on_regression: None, entered: Entered::new() };
    if commit.regression().is_some() {
        selected.on_regression =
            Some(trial.with_files(&commit.code, || trial.try_out(tool, &Variation::default()))?);
    }
    Ok(selected)
}
