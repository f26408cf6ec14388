//! One start of the user's command, with its output and its reports.

use std::collections::{HashMap, HashSet};
use std::mem;

use prio_core::Outcome;
use prio_runners::{Request, SuiteRun, Tracing, UnownedFailure};
use prio_suite::Listing;

use super::Session;
use super::decision::Decision;
use super::planning::{Answer, Planning};
use super::retry::Retries;

/// What tells a suite from the command's others, from one attempt to the next.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct SuiteKey {
    pub(super) scope: String,
    /// How many suites of that scope were listed before it, as under several interpreters.
    pub(super) number: usize,
}

pub(super) struct Attempt {
    pub(super) code: i32,
    pub(super) interrupted: bool,
    pub(super) warnings: Vec<String>,
    pub(super) suites: Vec<AttemptedSuite>,
}

pub(super) struct AttemptedSuite {
    /// `None` if the runner asked for no plan.
    pub(super) answer: Option<Answer>,
    pub(super) run: SuiteRun,
}

/// A suite that ran as prio said.
#[derive(Clone, Copy)]
pub(super) struct PlannedSuite<'a> {
    pub(super) key: &'a SuiteKey,
    pub(super) listing: &'a Listing,
    pub(super) decision: &'a Decision,
    pub(super) run: &'a SuiteRun,
}

impl Session<'_> {
    pub(super) fn attempt(&self, retries: &Retries) -> Result<Attempt, prio_runners::Error> {
        let request =
            Request { skips: self.may_skip_files() && retries.is_empty(), ..self.request() };
        let mut planning = Planning::new(self, retries);
        let mut ran = prio_runners::run(self.runner, &request, &mut planning)?;

        let mut warnings = mem::take(&mut planning.warnings);
        warnings.extend(ran.warnings.drain(..).map(|warning| warning.to_string()));
        let mut answers: HashMap<usize, Answer> =
            planning.answers.into_iter().enumerate().collect();
        let mut suites = Vec::new();
        for run in ran.suites {
            let answer = run.listed.as_ref().and_then(|(_, call)| answers.remove(call));
            suites.push(AttemptedSuite { answer, run });
        }
        Ok(Attempt { code: ran.code, interrupted: ran.interrupted, warnings, suites })
    }

    /// That takes a selection by traces alone, whose left-out tests do not run.
    fn may_skip_files(&self) -> bool {
        self.plan.selector.is_some() && self.plan.since.is_none() && !self.shadow
    }

    fn request(&self) -> Request {
        let tracing = if self.without_traces {
            Tracing::Never
        } else if self.coverage || self.plan.selector.is_some() {
            Tracing::Always
        } else {
            Tracing::IfCheap
        };
        Request {
            command: self.command.clone(),
            root: self.repo.root().into(),
            cache: self.cache(),
            coverage: self.coverage,
            tracing,
            selects: self.plan.selector.is_some(),
            skips: false,
            junit: self.junit.clone(),
            may_be_partial: self.is_limited() || self.plan.shard.is_some() || self.again,
            is_trial: false,
        }
    }
}

impl Attempt {
    pub(super) fn planned_suites(&self) -> impl Iterator<Item = PlannedSuite<'_>> {
        self.suites.iter().filter_map(AttemptedSuite::planned)
    }

    pub(super) fn has_failed_tests(&self) -> bool {
        self.suites.iter().any(|suite| suite.run.has_failed_test())
    }

    /// A command that is red though no test failed leaves each of its suites in doubt.
    pub(super) fn mark_unowned_failures(&mut self) {
        if self.code == 0 || self.interrupted || self.has_failed_tests() {
            return;
        }
        for suite in &mut self.suites {
            suite.run.unowned_failure.get_or_insert(UnownedFailure::Running);
        }
    }
}

impl AttemptedSuite {
    pub(super) fn planned(&self) -> Option<PlannedSuite<'_>> {
        let answer = self.answer.as_ref()?;
        let (listing, _) = self.run.listed.as_ref()?;
        let decision = answer.decision.as_ref()?;
        Some(PlannedSuite { key: &answer.key, listing, decision, run: &self.run })
    }
}

impl<'a> PlannedSuite<'a> {
    pub(super) fn failed(self) -> HashSet<&'a str> {
        with_outcome(self.run, Outcome::Failed).collect()
    }

    pub(super) fn passed(self) -> impl Iterator<Item = &'a str> {
        with_outcome(self.run, Outcome::Passed)
    }

    pub(super) fn scheduled(self) -> Vec<&'a str> {
        self.decision.schedule.ids(self.listing)
    }

    /// The tests that ran after just the tests that they follow under the plain command.
    pub(super) fn in_own_place(self) -> HashSet<&'a str> {
        self.scheduled().into_iter().take(self.decision.tests_in_own_place).collect()
    }

    /// Whether it ran all that the plain command runs, and in that order.
    pub(super) fn is_plain(self) -> bool {
        self.decision.tests_in_own_place == self.listing.tests.len()
    }

    pub(super) fn is_partial(self) -> bool {
        self.decision.schedule.order().count() < self.listing.tests.len()
    }
}

fn with_outcome(run: &SuiteRun, outcome: Outcome) -> impl Iterator<Item = &str> {
    run.cases.iter().filter(move |case| case.outcome == outcome).map(|case| case.id.as_str())
}
