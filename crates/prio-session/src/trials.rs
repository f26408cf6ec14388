//! Runs the command quietly, with chosen tests of one suite and none of the others.

use prio_core::Outcome;
use prio_impact::Skippable;
use prio_runners::{Planner, Ran, Request, Tracing};
use prio_suite::{Listing, Outcomes, Schedule, Trials};

use crate::attempt::SuiteKey;
use crate::context::RunContext;
use crate::error::Error;

pub(crate) struct Reruns<'a> {
    context: &'a RunContext<'a>,
    scope: &'a str,
    /// Which of the scope's suites, or with `None` each.
    number: Option<usize>,
    pub(crate) tracing: Tracing,
    /// The test files to leave unloaded.
    pub(crate) unloaded: Option<&'a Skippable>,
}

impl<'a> Reruns<'a> {
    pub(crate) fn of_scope(context: &'a RunContext<'a>, scope: &'a str) -> Self {
        Self { context, scope, number: None, tracing: Tracing::Never, unloaded: None }
    }

    pub(crate) fn of_suite(context: &'a RunContext<'a>, key: &'a SuiteKey) -> Self {
        Self { number: Some(key.number), ..Self::of_scope(context, &key.scope) }
    }

    /// Runs the tests that `choose` names, one at a time in that order.
    pub(crate) fn run_chosen(
        &self,
        choose: &dyn Fn(&Listing) -> Vec<String>,
    ) -> Result<Ran, Error> {
        let request = Request {
            tracing: self.tracing,
            selects: self.unloaded.is_some(),
            skips: self.unloaded.is_some(),
            ..self.context.trial_request()
        };
        run_trial(self.context, &request, &mut TrialPlanner { reruns: self, choose, listed: 0 })
    }

    fn is_of_the_scope(&self, listing: &Listing) -> bool {
        self.context.scope_of(Some(listing)) == self.scope
    }
}

impl Trials for Reruns<'_> {
    type Error = Error;

    fn run(&mut self, tests: &[&str]) -> Result<Outcomes, Error> {
        let ran = self.run_chosen(&|_| tests.iter().map(|test| test.to_string()).collect())?;
        Ok(outcomes_of(&ran))
    }
}

pub(crate) fn run_trial(
    context: &RunContext,
    request: &Request,
    planner: &mut dyn Planner,
) -> Result<Ran, Error> {
    let ran = prio_runners::run(context.options.runner, request, planner)?;
    if ran.interrupted { Err(Error::Interrupted) } else { Ok(ran) }
}

pub(crate) fn outcomes_of(ran: &Ran) -> Outcomes {
    let mut outcomes = Outcomes::new();
    for case in ran.cases() {
        if case.outcome != Outcome::Skipped {
            *outcomes.entry(case.id.clone()).or_default() |= case.outcome == Outcome::Failed;
        }
    }
    outcomes
}

struct TrialPlanner<'a> {
    reruns: &'a Reruns<'a>,
    choose: &'a dyn Fn(&Listing) -> Vec<String>,
    /// How many suites of the scope have been listed.
    listed: usize,
}

impl Planner for TrialPlanner<'_> {
    fn plan(&mut self, listing: &mut Listing) -> Option<Schedule> {
        if !self.reruns.is_of_the_scope(listing) {
            return Some(Schedule::default());
        }
        let is_wanted = self.reruns.number.is_none_or(|number| number == self.listed);
        self.listed += 1;
        if !is_wanted {
            return Some(Schedule::default());
        }
        let chosen = (self.choose)(listing);
        let chosen: Vec<&str> = chosen.iter().map(String::as_str).collect();
        Some(Schedule::trial(&chosen, listing))
    }

    fn skippable(&mut self, listing: &Listing) -> Skippable {
        match self.reruns.unloaded {
            Some(unloaded) if self.reruns.is_of_the_scope(listing) => unloaded.clone(),
            _ => Skippable::default(),
        }
    }
}
