use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use prio_core::{Release, Subject};
use prio_repo::{Tests, Wanted};
use serde_json::json;

use crate::failure::bad_input;
use crate::out_dir;
use crate::output::{self, Format};
use crate::store_args::{StoreArgs, explain, explain_repo};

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
    let opened = args.store.open()?;
    // Only for its word on the tests that lie outside the scope, and so outside the export.
    opened.summary()?;
    let (store, scope) = (&opened.store, &opened.scope);
    let history = store.history(scope).map_err(explain)?;
    let wanted = Wanted { order: true, coverage: true, ..Wanted::default() };
    let survey = opened.repo.survey(store, scope, Tests::Stored, wanted);
    let survey = survey.map_err(explain_repo)?;
    let (runs, tests) = (history.runs.len(), survey.tests.len());
    if runs == 0 && tests == 0 {
        return Err(bad_input(opened.nothing_recorded()));
    }
    let ids = survey.tests.iter().map(|test| &test.text).collect();
    let release = Release::new(scope, ids, survey.evidence)?.with_functions(survey.functions);

    out_dir::write_with(&args.dir, |draft| {
        let write = || -> Result<()> {
            prio_formats::write_subject(&Subject::new(scope, release), draft)?;
            Ok(prio_formats::write_history(&history, File::create(draft.join("history.csv"))?)?)
        };
        write().with_context(|| format!("cannot write {}, which is as it was", args.dir.display()))
    })?;
    if args.format.json {
        output::json(&json!({ "scope": scope, "runs": runs, "tests": tests }))?;
    } else {
        output::say(format_args!("wrote {} (runs: {runs}, tests: {tests})", args.dir.display()));
    }
    Ok(())
}
