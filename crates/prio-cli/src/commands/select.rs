use std::path::{Path, PathBuf};

use anyhow::Result;
use prio_repo::{Selection, Tests, Wanted};
use prio_techniques::{SELECTORS, Selector, selector};

use crate::failure::{bad_input, explain_format};
use crate::names::one_of;
use crate::output;
use crate::store_args::{StoreArgs, explain_repo};
use crate::subject_args::{SUBJECT_HELP, SubjectArgs, read_subject};
use crate::test_list::{ListFormat, TestList};

/// Print the tests that a change reaches
#[derive(clap::Args)]
#[command(after_help = "\
With no SUBJECT it compares the work tree with the traces that `prio run` left.

Examples:
  prio select --since main --explain
  prio select my-subject --version v2 --technique modified-non-core")]
pub(crate) struct Args {
    #[arg(help = SUBJECT_HELP, conflicts_with_all = ["since", "tests", "store", "scope"])]
    subject: Option<PathBuf>,

    /// `modified-non-core` ignores changes to functions that over 80% of the tests cover
    #[arg(long, value_name = "NAME", default_value = SELECTORS[0].name(),
        value_parser = one_of(SELECTORS.iter().map(|it| it.name()), selector))]
    technique: &'static dyn Selector,

    /// Also keep what the change since this revision reaches
    #[arg(long, value_name = "REV")]
    since: Option<String>,

    /// Choose among the tests in this file, one a line, in place of those in the store
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,

    #[command(flatten)]
    step: SubjectArgs,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    format: ListFormat,
}

pub(crate) fn run(args: Args) -> Result<()> {
    match &args.subject {
        Some(path) => select_in_subject(path, &args),
        None => select_in_store(&args),
    }
}

fn reason(is_kept: bool) -> &'static str {
    if is_kept { "reaches the change" } else { "not selected for this change" }
}

fn select_in_subject(path: &Path, args: &Args) -> Result<()> {
    let subject = read_subject(path)?;
    let step = args.step.step(&subject)?;
    let subset = args.technique.select(&step.evidence);
    let subset =
        subset.map_err(|missing| args.step.lacking(&subject, args.technique.name(), missing))?;
    let reason = |test| reason(subset.contains(test)).into();
    TestList::of_subset(&subset, &step.tests, step.evidence.costs(), reason).print(&args.format)
}

fn select_in_store(args: &Args) -> Result<()> {
    let opened = args.store.open()?;
    let named = args
        .tests
        .as_ref()
        .map(prio_formats::read_test_list)
        .transpose()
        .map_err(explain_format)?;
    let tests = named.as_ref().map_or(Tests::Stored, Tests::Named);
    let wanted = Wanted { since: args.since.as_deref(), selection: true, ..Wanted::default() };
    let survey = opened.repo.survey(&opened.store, &opened.scope, tests, wanted);
    let survey = survey.map_err(explain_repo)?;
    if named.is_none() && survey.tests.is_empty() {
        return Err(bad_input(opened.nothing_recorded()));
    }
    let Selection { subset, keeps_all, notes, .. } = survey.select(args.technique);
    keeps_all.iter().for_each(output::warn);
    notes.iter().for_each(|note| output::say(format_args!("note: {note}")));
    if named.is_none() && keeps_all.is_none() {
        output::say("note: these are the recorded tests; `prio run --select` also finds new ones");
    }
    let ids: Vec<&str> = survey.tests.iter().map(|test| test.text.as_str()).collect();
    let reason = |test| {
        if !args.format.shows_reasons() {
            return String::new();
        }
        match survey.reason_to_keep(test) {
            Some(reason) if subset.contains(test) => reason,
            _ => keeps_all
                .as_deref()
                .and_then(|it| it.lines().next())
                .unwrap_or(reason(false))
                .into(),
        }
    };
    TestList::of_subset(&subset, &ids, survey.evidence.costs(), reason).print(&args.format)
}
