use std::path::{Path, PathBuf};

use anyhow::Result;
use prio_core::Suite;
use prio_plan::{Options, PlannedTest};
use prio_session::{Ordered, Tests};
use prio_techniques::{Budget, Limits, Plan, reasons};

use crate::failure::{bad_input, explain_format};
use crate::output;
use crate::plan_args::PlanArgs;
use crate::store_args::StoreArgs;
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
        let version = args.step.version(&subject)?.map(|at| &subject.versions()[at]);
        step = subject.step(Some(&suite), version);
    }
    let PlanArgs { technique, seed, budget, shard, .. } = args.plan;
    if budget.is_some_and(Budget::is_time) && !subject.latest_release().has_costs() {
        output::warn("this subject has no costs, so the budget takes each test to last one second");
    }
    let order = technique.order(&step.evidence, seed);
    let order = order.map_err(|missing| args.step.lacking(&subject, technique.name(), missing))?;
    let mut limits = Limits::default();
    limits.budget = budget;
    limits.shard = shard;
    let plan = Plan::new(&order, &step.evidence, &limits);
    for warning in &plan.warnings {
        output::warn(warning.message(|test| step.tests[test]));
    }

    let reasons = reasons(technique, &step.evidence);
    let costs = step.evidence.costs();
    let mut list = TestList { tests: Vec::new(), left_out: Vec::new() };
    for &test in plan.order.iter() {
        let reason = reasons[test].clone();
        list.tests.push(Entry { test: step.tests[test], cost: costs[test], reason });
    }
    for &(test, omission) in &plan.left_out {
        let reason = format!("{omission}; {}", reasons[test]);
        list.left_out.push(Entry { test: step.tests[test], cost: costs[test], reason });
    }
    list.print(&args.format)
}

fn order_store(args: &Args) -> Result<()> {
    let opened = args.store.open()?;
    let named = match &args.tests {
        Some(file) => Some(prio_formats::read_test_list(file).map_err(explain_format)?),
        None => None,
    };
    let asked = named.as_ref().map_or(Tests::Stored, Tests::Named);
    let options = Options { without_reasons: !args.format.shows_reasons(), ..args.plan.options() };
    let Ordered { plan, notes, warnings } = opened
        .ask(|suite| prio_session::order(suite, asked, &options, args.plan.since.as_deref()))?;
    if named.is_none() && plan.all_tests().next().is_none() {
        return Err(bad_input(opened.nothing_recorded()));
    }
    for note in &notes {
        output::say(format_args!("note: {note}"));
    }
    for warning in &warnings {
        output::warn(warning);
    }
    let list = TestList {
        tests: plan.tests.iter().map(entry).collect(),
        left_out: plan.left_out.iter().chain(&plan.other_shards).map(entry).collect(),
    };
    list.print(&args.format)
}

fn entry(planned: &PlannedTest) -> Entry<'_> {
    Entry { test: &planned.id, cost: planned.cost, reason: planned.reason.clone() }
}
