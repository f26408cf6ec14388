use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use prio_core::{History, Release, Subject};
use prio_session::Depth;
use serde_json::json;

use crate::failure::bad_input;
use crate::out_dir;
use crate::output::{self, Format};
use crate::store_args::{StoreArgs, explain};

/// Write the store as a subject folder and a history.csv
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prio export suite
  prio reduce suite
  prio record suite/history.csv --store copy.db

The subject has today's tests with their usual costs in seconds, and any recorded coverage.")]
pub(crate) struct Args {
    /// The folder to write. Files in it that prio did not make are left alone
    dir: PathBuf,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    store: StoreArgs,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let opened = args.store.open_with(Depth::Whole)?;
    // Only for its word on the tests that lie outside the scope, and so outside the export.
    opened.summary()?;
    let scope = &opened.scope;
    let history = opened.store.history(scope).map_err(explain)?;
    let suite = opened.ask(prio_session::measured_suite)?;
    let runs = history.runs.len();
    let tests = suite.tests.len();
    if runs == 0 && tests == 0 {
        return Err(bad_input(opened.nothing_recorded()));
    }
    let ids = suite.tests.iter().map(|test| &test.text).collect();
    let release = Release::new(scope, ids, suite.evidence)?.with_functions(suite.functions);

    out_dir::write_with(&args.dir, |draft| {
        write(&Subject::new(scope, release), &history, draft)
            .with_context(|| format!("cannot write {}, which is as it was", args.dir.display()))
    })?;
    if args.format.json {
        output::json(&json!({ "scope": scope, "runs": runs, "tests": tests }))?;
    } else {
        output::say(format_args!("wrote {} (runs: {runs}, tests: {tests})", args.dir.display()));
    }
    Ok(())
}

fn write(subject: &Subject, history: &History, folder: &Path) -> Result<()> {
    prio_formats::write_subject(subject, folder)?;
    prio_formats::write_history(history, File::create(folder.join("history.csv"))?)?;
    Ok(())
}
