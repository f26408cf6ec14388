use anyhow::Result;
use prio_console::output::{self, Format};
use prio_store::Summary;
use prio_suite::Findings;
use prio_techniques::about_seconds;
use serde::Serialize;

use crate::store_args::StoreArgs;

/// List each recorded test's usual cost, failures, flakiness and last run
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prio tests
  prio tests 'checkout*refund'
  prio tests --json | jq -r '.tests[] | select(.flaky) | .test'

Runs on other branches than this one and the default branch count toward the cost alone.")]
pub(crate) struct Args {
    /// Only the tests whose ids hold this text, in which * stands for anything
    pattern: Option<String>,
    /// Also the tests that have left the suite, or that only other branches have
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    store: StoreArgs,
}

#[derive(Serialize)]
struct Page<'a> {
    scope: &'a str,
    tests: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    test: &'a str,
    cost: Option<f64>,
    runs: usize,
    failures: usize,
    flaky: bool,
    order_dependent: bool,
    file: Option<&'a str>,
    last_outcome: Option<&'static str>,
    runs_since: Option<usize>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let opened = args.store.open()?;
    let summary = opened.summary()?;
    let findings = opened.store.findings(&opened.scope, &opened.repo.branches())?;
    let pattern = args.pattern.unwrap_or_default();
    let candidates: Vec<usize> =
        if args.all { (0..summary.tests.len()).collect() } else { summary.current.clone() };
    let mut tests = Vec::new();
    for test in candidates {
        if contains_pattern(&summary.tests[test], &pattern) {
            tests.push(Row::new(&summary, &findings, test));
        }
    }

    if summary.runs == 0 {
        output::say(opened.nothing_recorded());
    } else if tests.is_empty() {
        output::say(format_args!("no test's id holds `{pattern}`"));
    }
    if args.format.json {
        output::json(&Page { scope: &opened.scope, tests })?;
    } else if !tests.is_empty() {
        let titles = [">cost", ">runs", ">failures", "flaky", "last run", "test"];
        output::table(&titles, tests.iter().map(Row::cells))?;
    }
    Ok(())
}

/// Only `*` is special, because ids are full of the brackets that a glob or a regex would misread.
fn contains_pattern(id: &str, pattern: &str) -> bool {
    let mut rest = id;
    for piece in pattern.split('*') {
        let Some((_, after)) = rest.split_once(piece) else { return false };
        rest = after;
    }
    true
}

impl<'a> Row<'a> {
    fn new(summary: &'a Summary, findings: &Findings, test: usize) -> Self {
        let record = summary.memory.track_record(test);
        let last_outcome = if record.runs() == 0 {
            None
        } else if record.failed_last() {
            Some("failed")
        } else {
            Some("passed")
        };
        Self {
            test: &summary.tests[test],
            cost: record.usual_cost(),
            runs: record.runs(),
            failures: record.failures(),
            flaky: record.is_flaky(),
            order_dependent: findings.is_order_dependent(&summary.tests[test]),
            file: summary.files[test].as_deref(),
            last_outcome,
            runs_since: record.runs_since_run(),
        }
    }

    fn cells(&self) -> Vec<String> {
        let last_run = match self.last_outcome.zip(self.runs_since) {
            None => "never".into(),
            Some((outcome, 0)) => outcome.into(),
            Some((outcome, since)) => format!("{outcome} {} runs ago", since + 1),
        };
        let flaky = if self.flaky {
            "yes"
        } else if self.order_dependent {
            "by order"
        } else {
            "no"
        };
        vec![
            self.cost.map_or_else(|| "-".into(), about_seconds),
            self.runs.to_string(),
            self.failures.to_string(),
            flaky.into(),
            last_run,
            self.test.into(),
        ]
    }
}
