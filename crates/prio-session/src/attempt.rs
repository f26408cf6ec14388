//! What came of one start of the user's command, and what prio had planned for it.

use std::collections::{HashMap, HashSet};

use prio_core::Outcome;
use prio_impact::{Cause, Skippable};
use prio_plan::Plan;
use prio_runners::{SuiteRun, UnownedFailure};
use prio_suite::{Findings, Listing, Pair};

use crate::warning::{Note, Warning};

pub(crate) struct Attempt {
    pub(crate) code: i32,
    pub(crate) interrupted: bool,
    /// From the command's start to its end.
    pub(crate) seconds: f64,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) suites: Vec<AttemptedSuite>,
}

pub(crate) struct AttemptedSuite {
    /// `None` if the runner asked for no plan.
    pub(crate) outcome: Option<PlanOutcome>,
    pub(crate) run: SuiteRun,
}

/// What prio made of a listing.
pub(crate) struct PlanOutcome {
    pub(crate) key: SuiteKey,
    /// `None` if prio could not plan.
    pub(crate) planned: Option<SuitePlan>,
    /// How long that took.
    pub(crate) seconds: f64,
}

/// What tells a suite from the command's others, from one attempt to the next.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct SuiteKey {
    pub(crate) scope: String,
    /// How many suites of that scope were listed before it, as under several interpreters.
    pub(crate) number: usize,
}

/// A plan, with what confirming and recording need of all that it was made from.
pub(crate) struct SuitePlan {
    pub(crate) plan: Plan,
    pub(crate) notes: Vec<Note>,
    /// The files that the runner was told to leave unloaded, if there are any.
    pub(crate) unloaded: Option<Skippable>,
    pub(crate) findings: Findings,
    pub(crate) pairs: Vec<Pair>,
    /// The recorded tests that the listing shows to be gone.
    pub(crate) deleted: Vec<String>,
    /// Whether it has all the others.
    pub(crate) lists_every_known_test: bool,
    pub(crate) kept_all: KeptAll,
}

/// Why the selection keeps every test. It is empty if it does not.
#[derive(Default)]
pub(crate) struct KeptAll {
    pub(crate) causes: Vec<Cause>,
    /// The positions of this shard's tests that nothing else keeps.
    pub(crate) tests: Vec<usize>,
}

/// A suite that ran as prio said.
#[derive(Clone, Copy)]
pub(crate) struct PlannedSuite<'a> {
    pub(crate) key: &'a SuiteKey,
    pub(crate) listing: &'a Listing,
    pub(crate) planned: &'a SuitePlan,
    pub(crate) run: &'a SuiteRun,
}

impl Attempt {
    pub(crate) fn planned_suites(&self) -> impl Iterator<Item = PlannedSuite<'_>> {
        self.suites.iter().filter_map(AttemptedSuite::planned)
    }

    pub(crate) fn has_failed_tests(&self) -> bool {
        self.suites.iter().any(|suite| suite.run.has_failed_test())
    }

    /// A command that is red though no test failed leaves each of its suites in doubt.
    pub(crate) fn mark_unowned_failures(&mut self) {
        if self.code == 0 || self.interrupted || self.has_failed_tests() {
            return;
        }
        for suite in &mut self.suites {
            suite.run.unowned_failure.get_or_insert(UnownedFailure::Running);
        }
    }
}

impl AttemptedSuite {
    pub(crate) fn planned(&self) -> Option<PlannedSuite<'_>> {
        let outcome = self.outcome.as_ref()?;
        let (listing, _) = self.run.listed.as_ref()?;
        let planned = outcome.planned.as_ref()?;
        Some(PlannedSuite { key: &outcome.key, listing, planned, run: &self.run })
    }
}

impl<'a> PlannedSuite<'a> {
    pub(crate) fn plan(self) -> &'a Plan {
        &self.planned.plan
    }

    pub(crate) fn findings(self) -> &'a Findings {
        &self.planned.findings
    }

    pub(crate) fn failed(self) -> HashSet<&'a str> {
        with_outcome(self.run, Outcome::Failed).collect()
    }

    pub(crate) fn passed(self) -> impl Iterator<Item = &'a str> {
        with_outcome(self.run, Outcome::Passed)
    }

    /// What each test that ran took.
    pub(crate) fn seconds(self) -> HashMap<&'a str, f64> {
        let mut seconds = HashMap::new();
        for case in &self.run.cases {
            *seconds.entry(case.id.as_str()).or_default() += case.seconds;
        }
        seconds
    }

    pub(crate) fn scheduled(self) -> Vec<&'a str> {
        self.plan().schedule.ids(self.listing)
    }

    /// The tests that ran after just the tests that they follow under the plain command.
    pub(crate) fn in_own_place(self) -> HashSet<&'a str> {
        self.scheduled().into_iter().take(self.plan().tests_in_own_place).collect()
    }

    /// Whether it ran all that the plain command runs, and in that order.
    pub(crate) fn is_plain(self) -> bool {
        self.plan().tests_in_own_place == self.listing.tests.len()
    }

    pub(crate) fn is_partial(self) -> bool {
        self.plan().schedule.order().count() < self.listing.tests.len()
    }
}

fn with_outcome(run: &SuiteRun, outcome: Outcome) -> impl Iterator<Item = &str> {
    run.cases.iter().filter(move |case| case.outcome == outcome).map(|case| case.id.as_str())
}
