use std::path::{Path, PathBuf};

use anyhow::Result;
use prio_core::{Level, Subset};
use prio_techniques::{REDUCERS, Reducer, reducer};

use crate::failure::bad_input;
use crate::names::{level_parser, one_of};
use crate::store_args::{StoreArgs, explain_repo};
use crate::subject_args::{SUBJECT_HELP, SubjectArgs, lacking, read_subject};
use crate::test_list::{ListFormat, TestList};

/// Print a smaller suite with the same coverage
#[derive(clap::Args)]
#[command(after_help = "\
With no SUBJECT it uses the coverage from `prio run --coverage`. The same coverage does not mean the
same faults: `prio assess reduction` says what a subject would lose.

Examples:
  prio reduce --level branch
  prio reduce my-subject --technique greedy")]
pub(crate) struct Args {
    #[arg(help = SUBJECT_HELP, conflicts_with_all = ["store", "scope"])]
    subject: Option<PathBuf>,

    /// `ghs` aims for few tests, and `greedy` for a low cost
    #[arg(long, value_name = "NAME", default_value = REDUCERS[0].name(),
        value_parser = one_of(REDUCERS.iter().map(|it| it.name()), reducer))]
    technique: &'static dyn Reducer,

    /// The coverage to keep
    #[arg(long, default_value_t = Level::Function, value_parser = level_parser())]
    level: Level,

    #[command(flatten)]
    step: SubjectArgs,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    format: ListFormat,
}

pub(crate) fn run(args: Args) -> Result<()> {
    match &args.subject {
        Some(path) => reduce_subject(path, &args),
        None => reduce_store(&args),
    }
}

fn reason(is_kept: bool, level: Level) -> String {
    if is_kept {
        format!("kept for its {level} coverage")
    } else {
        format!("adds no {level} coverage to the kept tests")
    }
}

fn reduce_subject(path: &Path, args: &Args) -> Result<()> {
    let subject = read_subject(path)?;
    let step = args.step.step(&subject)?;
    let subset = args.technique.reduce(&step.evidence, args.level);
    let subset = subset.map_err(|missing| lacking(&subject, args.technique.name(), missing))?;
    let list = TestList::of_subset(&subset, &step.tests, step.evidence.costs(), |test| {
        reason(subset.contains(test), args.level)
    });
    list.print(&args.format)
}

fn reduce_store(args: &Args) -> Result<()> {
    let opened = args.store.open()?;
    let config = opened.repo.config().map_err(explain_repo)?;
    let suite = opened.ask(prio_session::measured_suite)?;
    let reduced = args.technique.reduce(&suite.evidence, args.level).map_err(|missing| {
        let name = args.technique.name();
        bad_input(format_args!(
            "`{name}` {missing}, and the store has none\n  record it with `prio run --coverage`"
        ))
    })?;

    let ids: Vec<&str> = suite.tests.iter().map(|test| test.text.as_str()).collect();
    let subset = Subset::from_fn(ids.len(), |test| {
        reduced.contains(test) || config.always_runs(ids[test]) || !suite.is_covered[test]
    });
    let list = TestList::of_subset(&subset, &ids, suite.evidence.costs(), |test| {
        if config.always_runs(ids[test]) {
            "always runs".into()
        } else if !suite.is_covered[test] {
            "has no recorded coverage".into()
        } else {
            reason(reduced.contains(test), args.level)
        }
    });
    list.print(&args.format)
}
