use std::path::{Path, PathBuf};

use anyhow::Result;
use prio_core::Suite;
use prio_repo::{PlanOptions, PlannedTest, Tests};
use prio_techniques::{Budget, Limits, Plan, reasons};

use crate::failure::{bad_input, explain_format};
use crate::output;
use crate::plan_args::PlanArgs;
use crate::store_args::{StoreArgs, explain_repo};
use crate::subject_args::{SUBJECT_HELP, SubjectArgs, read_subject};
use crate::test_list::{Entry, ListFormat, TestList};

/// Print the tests, best first
#[derive(clap::Args)]
#[command(after_help = "\
With no SUBJECT it orders the tests in this repository's store.

Examples:
  prio order --explain
  prio order --tests tests.txt --budget 10m --shard 1/4
  prio order --catch 95%
  prio order my-subject --technique st-addtl")]
pub(crate) struct Args {
    #[arg(help = SUBJECT_HELP, conflicts_with_all = ["catch", "since", "store", "scope"])]
    subject: Option<PathBuf>,

    /// Order the tests in this file, one a line, in place of all that are known
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,

    #[command(flatten)]
    plan: PlanArgs,
    #[command(flatten)]
    step: SubjectArgs,
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    format: ListFormat,
}

pub(crate) fn run(args: Args) -> Result<()> {
    match &args.subject {
        Some(path) => order_subject(path, &args),
        None => order_store(&args),
    }
}

fn order_subject(path: &Path, args: &Args) -> Result<()> {
    let subject = read_subject(path)?;
    let mut step = args.step.step(&subject)?;
    if let Some(file) = &args.tests {
        let listed = prio_formats::read_order(file, &step.tests).map_err(explain_format)?;
        let suite = Suite::new("", listed.iter().map(|&test| step.tests[test]).collect());
        step = subject
            .step(Some(&suite), args.step.version(&subject)?.map(|at| &subject.versions()[at]));
    }
    let PlanArgs { technique, seed, budget, shard, .. } = args.plan;
    if budget.is_some_and(Budget::is_time) && !subject.latest_release().has_costs() {
        output::warn("this subject has no costs, so the budget takes each test to last one second");
    }
    let order = technique.order(&step.evidence, seed);
    let order = order.map_err(|missing| args.step.lacking(&subject, technique.name(), missing))?;
    let mut limits = Limits::default();
    (limits.budget, limits.shard) = (budget, shard);
    let plan = Plan::new(&order, &step.evidence, &limits);
    plan.warnings.iter().for_each(|warning| output::warn(warning.message(|test| step.tests[test])));

    let reasons = reasons(technique, &step.evidence);
    let entry = |test: usize, reason| Entry {
        test: step.tests[test],
        cost: step.evidence.costs()[test],
        reason,
    };
    TestList {
        tests: plan.order.iter().map(|&test| entry(test, reasons[test].clone())).collect(),
        left_out: plan
            .left_out
            .iter()
            .map(|&(test, why)| entry(test, format!("{why}; {}", reasons[test])))
            .collect(),
    }
    .print(&args.format)
}

fn order_store(args: &Args) -> Result<()> {
    let opened = args.store.open()?;
    let named = args
        .tests
        .as_ref()
        .map(prio_formats::read_test_list)
        .transpose()
        .map_err(explain_format)?;
    let PlanArgs { technique, seed, budget, catch, shard, ref since } = args.plan;
    let options = PlanOptions {
        technique: Some(technique),
        seed,
        budget,
        catch,
        shard,
        since: since.as_deref(),
        without_reasons: !args.format.shows_reasons(),
        ..PlanOptions::default()
    };
    let tests = named.as_ref().map_or(Tests::Stored, Tests::Named);
    let planned =
        opened.repo.plan(&opened.store, &opened.scope, tests, &options).map_err(explain_repo)?;
    let list = TestList {
        tests: planned.tests.iter().map(entry).collect(),
        left_out: planned.left_out.iter().chain(&planned.other_shards).map(entry).collect(),
    };
    if named.is_none() && list.tests.is_empty() && list.left_out.is_empty() {
        return Err(bad_input(opened.nothing_recorded()));
    }
    planned.notes.iter().for_each(|note| output::say(format_args!("note: {note}")));
    planned.warnings.iter().for_each(output::warn);
    list.print(&args.format)
}

fn entry(planned: &PlannedTest) -> Entry<'_> {
    Entry { test: &planned.test, cost: planned.cost, reason: planned.reason.clone() }
}
