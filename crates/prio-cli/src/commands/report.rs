use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use jiff::Timestamp;
use prio_accounts::{Account, Statement, Why};
use prio_repo::Repository;
use prio_report::verdict::{Unit, Wording};
use prio_report::{Part, StatementReport};
use serde_json::json;

use crate::failure::bad_input;
use crate::output::{self, Format};
use crate::price_args::PriceArgs;
use crate::store_args::{StoreArgs, explain_repo, repository};

/// Say what prio has saved, cost and missed, and whether leaving tests out pays
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prio report                                      The last 30 days, here and in the team's bucket
  prio report --since 2026-03-01 --html prio.html  One page with plots
  prio report --markdown >> \"$GITHUB_STEP_SUMMARY\"
  prio report --fault-cost 3600 --price 0.0002 --currency EUR
  prio report --left-out 4f2a91c                   The tests that the last run of a commit left out")]
pub(crate) struct Args {
    /// Where the period starts: a date, a time ago such as `7d`, or `all`
    #[arg(long, value_name = "WHEN", default_value = "30d", value_parser = start)]
    since: Start,
    /// Print Markdown, for the summary of a CI job
    #[arg(long, conflicts_with_all = ["json", "left_out"])]
    markdown: bool,
    /// Also write one page with plots, which needs no other file
    #[arg(long, value_name = "FILE", conflicts_with = "left_out")]
    html: Option<PathBuf>,
    /// List the tests that the last run left out, or the last run of this commit, and why
    #[arg(long, value_name = "COMMIT", num_args = 0..=1, default_missing_value = "")]
    left_out: Option<String>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    prices: PriceArgs,
}

/// In milliseconds since the Unix epoch. `None` is the beginning.
#[derive(Clone, Copy)]
struct Start(Option<i64>);

#[derive(Debug, thiserror::Error)]
#[error("a start is a date like 2026-03-01, a time ago like `7d` or `12h`, or `all`")]
struct BadStart;

fn start(text: &str) -> Result<Start, BadStart> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(Start(None));
    }
    // A bare number might be days, a year or Unix seconds.
    if text.trim().parse::<f64>().is_ok() {
        return Err(BadStart);
    }
    if let Ok(ago) = humantime::parse_duration(text) {
        let millis = i64::try_from(ago.as_millis()).unwrap_or(i64::MAX);
        return Ok(Start(Some(Timestamp::now().as_millisecond().saturating_sub(millis).max(0))));
    }
    Ok(Start(Some(prio_formats::parse_time(text).ok_or(BadStart)?)))
}

pub(crate) fn run(args: Args) -> Result<()> {
    let repo = repository()?;
    let (prices, money) = args.prices.resolve()?;
    let path = args.store.path(repo.root());
    let fetched = prio_session::fetch_accounts(&repo, &path, args.since.0.unwrap_or(0));
    let (accounts, troubles) = fetched.map_err(explain_repo)?;
    troubles.iter().for_each(output::warn);
    let accounts = in_scope(accounts, &args)?;
    if let Some(commit) = &args.left_out {
        return list_left_out(&args, &repo, &accounts, commit);
    }
    let report = StatementReport {
        name: &repo.root().file_name().unwrap_or_default().to_string_lossy(),
        since: args.since.0,
        is_incomplete: !troubles.is_empty(),
        statement: &Statement::new(accounts, &prices),
        wording: &Wording { unit: Unit::Seconds, money },
    };
    if let Some(path) = &args.html {
        fs::write(path, report.html())
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    if args.format.json {
        output::json(&report.json())?;
    } else if args.markdown {
        output::lines(report.markdown().lines())?;
    } else {
        print(report.parts())?;
    }
    Ok(())
}

fn in_scope(mut accounts: Vec<Account>, args: &Args) -> Result<Vec<Account>> {
    let Some(scope) = &args.store.scope else { return Ok(accounts) };
    let mut known: Vec<String> = accounts.iter().flat_map(|job| job.scopes.clone()).collect();
    known.sort_unstable();
    known.dedup();
    if !known.is_empty() && !known.contains(scope) {
        let known = known.join("', '");
        return Err(bad_input(format_args!(
            "this period has no scope '{scope}'; it has '{known}'"
        )));
    }
    accounts.retain(|job| job.scopes.contains(scope));
    Ok(accounts)
}

fn print(parts: Vec<Part>) -> Result<()> {
    for part in parts {
        match part {
            Part::Heading(heading) => output::lines([format!("== {heading}")])?,
            Part::Paragraph(text) => output::lines([text.as_str(), ""])?,
            Part::Table(table) => output::comparison(&[table], &[])?,
        }
    }
    Ok(())
}

fn list_left_out(args: &Args, repo: &Repository, accounts: &[Account], commit: &str) -> Result<()> {
    let of_commit =
        accounts.iter().filter(|job| job.commit.as_deref().unwrap_or("").starts_with(commit));
    let Some(last) = of_commit.max_by_key(|job| job.time) else {
        return Err(bad_input(
            "this period has no such run\n  name a commit by its hash, or try `--since all`",
        ));
    };
    let mut tests = Vec::new();
    for job in accounts.iter().filter(|job| job.run == last.run) {
        let (left_out, troubles) =
            prio_session::fetch_left_out(repo, &args.store.path(repo.root()), job)
                .map_err(explain_repo)?;
        troubles.into_iter().for_each(output::warn);
        match left_out {
            Some(left_out) => tests.extend(left_out),
            None => output::warn(format_args!(
                "one job left out {} tests, whose names are no longer kept",
                job.left_out.count
            )),
        }
    }
    tests.sort_by(|one, other| (&one.scope, &one.test).cmp(&(&other.scope, &other.test)));
    tests.dedup();
    if args.format.json {
        return Ok(output::json(
            &json!({ "commit": last.commit, "time": last.time, "left_out": tests }),
        )?);
    }
    if tests.is_empty() {
        output::say("that run left out no test");
        return Ok(());
    }
    let rows = tests.into_iter().map(|test| vec![test.scope, test.test, words(test.why).into()]);
    Ok(output::table(&["scope", "test", "why"], rows)?)
}

fn words(why: Why) -> &'static str {
    match why {
        Why::NotAffected => "no change affects it",
        Why::NotReached => "no change is seen to reach it",
        Why::OverBudget => "it is over the budget",
        Why::NotInLastRun => "it was not in the run that was repeated",
    }
}
