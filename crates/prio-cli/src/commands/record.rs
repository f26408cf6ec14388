use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use prio_repo::{RecordOptions, Recorded};
use prio_techniques::{about_seconds, counted};

use crate::output::{self, Format};
use crate::store_args::{self, StoreArgs};

/// Add test reports or per-test coverage to the store
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prio record junit.xml                Add the run that has just ended
  prio record build/test-results       The same from a folder of reports
  prio record --each old-reports/*     Add many old runs, one for each file or folder
  prio record history.csv              Add a table of build, test, duration and outcome
  prio record .coverage                Add per-test coverage from coverage.py, or from LCOV
  prio record shard-*.json             Join what `prio run --shard` wrote into one run")]
pub(crate) struct Args {
    /// JUnit reports or folders of them, a history CSV, per-test coverage, or reports of `prio run`
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// Make one run of each argument, in natural order, on no commit or branch
    #[arg(long)]
    each: bool,
    /// The run's id [default: a hash of the reports]
    #[arg(long, value_name = "ID", conflicts_with = "each", value_parser = NonEmptyStringValueParser::new())]
    run: Option<String>,
    /// When it ran, in ISO 8601 or Unix seconds [default: the report's time, or else now]
    #[arg(long, value_name = "TIME", value_parser = time)]
    at: Option<i64>,
    /// The commit that it tested [default: HEAD, if the reports are newer than that]
    #[arg(long, value_name = "REV", value_parser = NonEmptyStringValueParser::new())]
    commit: Option<String>,
    /// The branch that it tested [default: the current one, if the reports are newer than HEAD]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    branch: Option<String>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    store: StoreArgs,
}

#[derive(Debug, thiserror::Error)]
#[error("a time is like 2026-03-01T12:00:00Z, or Unix seconds")]
struct BadTime;

fn time(text: &str) -> Result<i64, BadTime> {
    prio_formats::parse_time(text).ok_or(BadTime)
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let Args { reports, each, run, at, commit, branch, format, store } = args;
    let repo = store_args::repository()?;
    let path = store.path(repo.root());
    let options = RecordOptions { scope: store.scope, each, run, at, commit, branch };
    let recorded =
        prio_repo::record(&repo, &path, &reports, &options).map_err(store_args::explain_repo)?;
    for warning in &recorded.warnings {
        output::warn(warning);
    }
    match recorded.repeated.as_slice() {
        [] => {}
        [id] => output::say(format_args!("skipped the run `{id}`, which is already recorded")),
        all @ [first, ..] => output::say(format_args!(
            "skipped {} runs that are already recorded, such as `{first}`",
            all.len()
        )),
    }
    Ok(if format.json { output::json(&recorded) } else { output::lines(summary(&recorded)) }?)
}

fn summary(recorded: &Recorded) -> Vec<String> {
    let &Recorded { runs, cases, passed, failed, skipped, covered_tests, .. } = recorded;
    let mut lines = Vec::new();
    if runs > 0 {
        lines.push(format!(
            "recorded {} of {}: {passed} passed, {failed} failed, {skipped} skipped, in {}",
            counted(runs, "run"),
            counted(cases, "case"),
            about_seconds(recorded.seconds)
        ));
    }
    if covered_tests > 0 {
        lines.push(format!("recorded the coverage of {}", counted(covered_tests, "test")));
    }
    lines
}
