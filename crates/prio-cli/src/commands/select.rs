use std::path::{Path, PathBuf};

use anyhow::Result;
use prio_core::Subset;
use prio_session::{Selected, Tests};
use prio_techniques::{SELECTORS, Selector, selector};

use crate::failure::{bad_input, explain_format};
use crate::names::one_of;
use crate::output;
use crate::store_args::StoreArgs;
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

    /// Leave out the tests that are only exposed, as `prio run --select=direct` does
    #[arg(long, conflicts_with = "subject")]
    direct: bool,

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

fn select_in_subject(path: &Path, args: &Args) -> Result<()> {
    let subject = read_subject(path)?;
    let step = args.step.step(&subject)?;
    let subset = args
        .technique
        .select(&step.evidence)
        .map_err(|missing| args.step.lacking(&subject, args.technique.name(), missing))?;
    let list = TestList::of_subset(&subset, &step.tests, step.evidence.costs(), |test| {
        if subset.contains(test) { "reaches the change" } else { "not selected for this change" }
            .into()
    });
    list.print(&args.format)
}

fn select_in_store(args: &Args) -> Result<()> {
    let opened = args.store.open()?;
    let named = match &args.tests {
        Some(file) => Some(prio_formats::read_test_list(file).map_err(explain_format)?),
        None => None,
    };
    let asked = named.as_ref().map_or(Tests::Stored, Tests::Named);
    let Selected { tests, costs, mut selection, notes, warnings } = opened
        .ask(|suite| prio_session::select(suite, asked, args.since.as_deref(), args.direct))?;
    if named.is_none() && tests.is_empty() {
        return Err(bad_input(opened.nothing_recorded()));
    }
    if args.technique.name() == "modified-non-core" {
        selection.leave_out_core();
    }
    for warning in &warnings {
        output::warn(warning);
    }
    for note in &notes {
        output::say(format_args!("note: {note}"));
    }
    if named.is_none() && selection.keeps_all().is_empty() {
        output::say("note: these are the recorded tests; `prio run --select` also finds new ones");
    }

    let ids: Vec<&str> = tests.iter().map(|test| test.text.as_str()).collect();
    let subset = Subset::from_fn(ids.len(), |test| selection.keeps(test));
    let list = TestList::of_subset(&subset, &ids, &costs, |test| {
        if args.format.shows_reasons() { selection.reason(test).to_string() } else { String::new() }
    });
    list.print(&args.format)
}
