mod last_line;
mod markdown;
mod messages;

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use prio_plan::Options;
use prio_repo::Repository;
use prio_runners::{RUNNERS, Runner};
use prio_session::{RunOptions, Summary};
use prio_suite::Granularity;

use self::last_line::last_line;
use crate::names::one_of;
use crate::output;
use crate::plan_args::PlanArgs;
use crate::store_args::{StoreArgs, explain_session, repository};

/// The exit code of a command that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;

/// Run a test command with its likeliest failures first, and learn from the run
///
/// The runner keeps its output and its exit code. A failure that prio's order or limits may have
/// caused is confirmed in the runner's own order. If prio cannot plan, it says why and every test
/// runs. With PRIO_OFF=1 the plain command runs.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prio run -- pytest -x                          Stop at the first failure, which comes early
  prio run --budget 2m -- cargo nextest run      Run the best two minutes of tests
  prio run --coverage -- uv run pytest           Also record what each test covers
  prio run --select -- pytest                    Run only the tests that the change can affect
  prio run --select=direct -- pytest             Run only those that it is seen to reach
  prio run --shard 2/4 -- npx vitest run         Run a quarter of the suite, by time
  prio run --diagnose -- npm test                Find out whether the order made the last run fail
  prio run --junit 'out/*.xml' -- make test      Record any other command")]
pub(crate) struct Args {
    #[command(flatten)]
    plan: PlanArgs,

    /// Leave out the tests that have passed on the same code, by their traces
    #[arg(long, value_enum, value_name = "KIND", num_args = 0..=1, require_equals = true,
        default_missing_value = "safe")]
    select: Option<Select>,

    /// Run everything, and say what the budget or else the selection would have missed
    #[arg(long)]
    shadow: bool,

    /// Also record the lines and branches that each test covers, where the runner can
    #[arg(long)]
    coverage: bool,

    /// Take no traces of what each test uses
    #[arg(long)]
    no_trace: bool,

    /// Never start the command again: a failure stands, even if prio's order has caused it
    #[arg(long)]
    no_confirm: bool,

    /// The runner that the command starts [default: told from the command]
    #[arg(long, value_name = "NAME",
        value_parser = one_of(RUNNERS.iter().map(|runner| runner.name()), prio_runners::named))]
    runner: Option<&'static dyn Runner>,

    /// What is moved, kept and sharded as one
    #[arg(long, value_enum, default_value_t = Unit::Test)]
    unit: Unit,

    /// Repeat the last run's tests in exactly its order
    #[arg(long, conflicts_with_all = ["technique", "budget", "catch", "shard", "select", "shadow", "unit"])]
    again: bool,

    /// Say of each of the last run's failures whether it fails alone, is flaky, or fails only after
    /// another test, and keep such a pair in the order that works from now on
    #[arg(long, conflicts_with_all = ["again", "junit", "report", "shard"])]
    diagnose: bool,

    /// Record the JUnit reports that any other command writes; may be repeated
    #[arg(long, value_name = "GLOB", value_parser = prio_runners::check_glob)]
    junit: Vec<String>,

    /// Write the results to this file for `prio record`, and leave the store alone [default with
    /// --shard: .prio/reports/shard-I-of-N.json]
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,

    /// The test command, after `--`
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    store: StoreArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Select {
    /// Keep the tests that the change reaches, and those that may share anything with it
    Safe,
    /// Keep only the tests that it reaches, for the loop of editing and testing
    Direct,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Unit {
    Test,
    File,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    if env::var_os("PRIO_OFF").is_some_and(|value| !value.is_empty() && value != "0") {
        return Ok(exit_code(prio_runners::run_unchanged(&args.command).map(|ran| ran.code)));
    }
    let repo = repository()?;
    let options = options(&args, &repo);
    if args.diagnose {
        return diagnose(&repo, &options);
    }
    let summary = prio_session::run(&repo, &options, &mut |progress| {
        output::say(format_args!("prio: {}", messages::progress(&progress)));
    });
    if let Ok(summary) = &summary {
        tell(summary);
    }
    Ok(exit_code(summary.map(|summary| summary.code)))
}

fn options<'a>(args: &'a Args, repo: &Repository) -> RunOptions<'a> {
    let has_budget = args.plan.budget.is_some() || args.plan.catch.is_some();
    let plan = Options {
        // With no budget to try, `--shadow` tries the selection.
        select: args.select.is_some() || (args.shadow && !has_budget),
        direct: args.select == Some(Select::Direct),
        shadow: args.shadow,
        again: args.again,
        smallest: match args.unit {
            Unit::Test => Granularity::Test,
            Unit::File => Granularity::File,
        },
        ..args.plan.options()
    };
    let has_reports = !args.junit.is_empty();
    RunOptions {
        command: args.command.clone(),
        runner: args.runner.unwrap_or_else(|| prio_runners::detect(&args.command, has_reports)),
        store: args.store.path(repo.root()),
        scope: args.store.scope.clone(),
        plan,
        since: args.plan.since.as_deref(),
        coverage: args.coverage,
        without_traces: args.no_trace,
        confirms: !args.no_confirm,
        junit: args.junit.clone(),
        report: args.report.clone(),
    }
}

/// The runner's own, or a shell's for a command that does not start.
fn exit_code(ended: Result<i32, prio_runners::Error>) -> ExitCode {
    let code = ended.unwrap_or_else(|error| {
        output::say(format_args!("error: {error}"));
        error.code()
    });
    // Windows has larger codes, and a failure must not wrap around to 0.
    ExitCode::from(u8::try_from(code).unwrap_or(1))
}

/// The run that it explains stays red.
fn diagnose(repo: &Repository, options: &RunOptions) -> anyhow::Result<ExitCode> {
    output::say("prio: running the last run's failures again, alone and after other tests");
    let failures = prio_session::diagnose(repo, options, &mut |diagnosed| {
        // A closed stdout is no reason to forget the pairs that are still to be found.
        let _ = output::lines([messages::diagnosis(&diagnosed)]);
    });
    match failures {
        Ok(0) => {
            output::say("prio: no test failed in the last run");
            Ok(ExitCode::SUCCESS)
        }
        Ok(_) => Ok(ExitCode::FAILURE),
        Err(prio_session::Error::Interrupted) => Ok(ExitCode::from(INTERRUPTED)),
        Err(error) => Err(explain_session(error)),
    }
}

fn tell(summary: &Summary) {
    for warning in &summary.warnings {
        output::say(format_args!("prio: warning: {warning}"));
    }
    if let Err(error) = markdown::add_to_github_summary(summary) {
        output::say(format_args!("prio: warning: cannot write GITHUB_STEP_SUMMARY: {error}"));
    }
    for note in &summary.notes {
        output::say(format_args!("prio: {note}"));
    }
    if let Some(line) = last_line(summary) {
        output::say(format_args!("prio: {line}"));
    }
}
