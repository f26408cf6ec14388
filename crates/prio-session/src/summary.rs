//! How a run ended, as values. `prio-cli` has the words.

use std::collections::HashSet;

use prio_plan::{Options, PlannedTest};
use prio_techniques::{Omission, Shard};

use crate::attempt::{AttemptedSuite, PlannedSuite};
use crate::confirm::{Confirmed, Doubt};
use crate::destination::Recorded;
use crate::warning::{Note, Warning};

/// How a run ended.
#[derive(Debug, Default)]
pub struct Summary {
    /// The runner's exit code.
    pub code: i32,
    /// What prio could not do, and why.
    pub warnings: Vec<Warning>,
    /// What else explains the plan, such as what `--catch` rests on.
    pub notes: Vec<Note>,
    /// Where the results went.
    pub recorded: Recorded,
    /// How many tests finished.
    pub finished: usize,
    /// How many were to run.
    pub planned: usize,
    /// Whether one failed.
    pub has_failures: bool,
    /// `None` if no limit and no shard applied.
    pub cut: Option<Cut>,
    /// Why the command ran again.
    pub doubt: Option<Doubt>,
    /// The tests that failed only in prio's order.
    pub order_dependent: Vec<String>,
    /// Those that failed and then passed in the same order.
    pub flaky: Vec<String>,
}

/// What the limits and the shard took off the run.
#[derive(Debug)]
pub struct Cut {
    /// The tests that the limits left out, or under `--shadow` would have.
    pub left_out: Vec<PlannedTest>,
    /// The shard that ran.
    pub shard: Option<Shard>,
    /// How many tests the other shards run.
    pub in_other_shards: usize,
    /// What `--shadow` has shown.
    pub shadow: Option<Shadow>,
}

/// What the limits would have missed.
#[derive(Debug, Default)]
pub struct Shadow {
    /// How many tests failed.
    pub failures: usize,
    /// Those of them that the limits leave out.
    pub missed: Vec<String>,
    /// The tests that the selection keeps only as exposed, which `--select=direct` leaves out too.
    pub exposed: Vec<PlannedTest>,
    /// Those of them that failed.
    pub exposed_and_failed: Vec<String>,
}

impl Summary {
    /// It takes the warnings of `confirmed`, and puts them after the given ones.
    pub(crate) fn new(
        options: &Options,
        warnings: Vec<Warning>,
        confirmed: &mut Confirmed,
    ) -> Self {
        let mut summary = Self {
            code: confirmed.attempt.code,
            warnings,
            doubt: confirmed.doubt.clone(),
            order_dependent: confirmed.order_dependent(),
            flaky: confirmed.flaky(),
            ..Self::default()
        };
        summary.warnings.append(&mut confirmed.attempt.warnings);
        for suite in &confirmed.attempt.suites {
            summary.finished += suite.run.cases.len();
            summary.has_failures |= suite.run.has_failed_test();
            if let Some(planned) = suite.planned() {
                summary.add_plan(options, planned);
            }
            if suite.run.has_lost_results {
                summary.warnings.push(lost_results(suite));
            }
        }
        summary
    }

    fn add_plan(&mut self, options: &Options, suite: PlannedSuite) {
        let plan = suite.plan();
        self.planned += plan.tests.len();
        for note in &suite.planned.notes {
            if !self.notes.contains(note) {
                self.notes.push(note.clone());
            }
        }
        if options.is_limited() || options.shard.is_some() || !plan.left_out.is_empty() {
            self.cut.get_or_insert_with(|| Cut::new(options)).add(options, suite);
        }
    }
}

impl Cut {
    fn new(options: &Options) -> Self {
        let shadow = if options.shadow { Some(Shadow::default()) } else { None };
        Self { left_out: Vec::new(), shard: options.shard, in_other_shards: 0, shadow }
    }

    fn add(&mut self, options: &Options, suite: PlannedSuite) {
        let plan = suite.plan();
        self.left_out.extend_from_slice(&plan.left_out);
        for test in &plan.other_shards {
            if self.shadow.is_some() || matches!(test.omission, Some(Omission::OtherShard(_))) {
                self.in_other_shards += 1;
            }
        }
        let Some(shadow) = &mut self.shadow else { return };
        let failed = suite.failed();
        shadow.failures += failed.len();
        for test in &plan.left_out {
            if failed.contains(test.id.as_str()) {
                shadow.missed.push(test.id.clone());
            }
        }
        for test in plan.tests.iter().filter(|test| options.select && test.is_exposed) {
            if failed.contains(test.id.as_str()) {
                shadow.exposed_and_failed.push(test.id.clone());
            }
            shadow.exposed.push(test.clone());
        }
    }
}

fn lost_results(suite: &AttemptedSuite) -> Warning {
    let Some(planned) = suite.planned() else { return Warning::LostMessages };
    let finished: HashSet<&str> = suite.run.cases.iter().map(|case| case.id.as_str()).collect();
    let mut lost = Vec::new();
    for test in planned.scheduled() {
        if !finished.contains(test) && !planned.plan().borrowed.contains(test) {
            lost.push(test.to_string());
        }
    }
    if lost.is_empty() { Warning::LostMessages } else { Warning::LostResults(lost) }
}
