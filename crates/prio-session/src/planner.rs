//! Starts the user's command, and answers the runner's questions whatever goes wrong.

use std::collections::HashMap;
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::time::Instant;

use prio_impact::Skippable;
use prio_plan::{Extent, Retry};
use prio_runners::Request;
use prio_suite::{Listing, Schedule};

use crate::attempt::{Attempt, AttemptedSuite, PlanOutcome, SuiteKey};
use crate::context::RunContext;
use crate::error::Error;
use crate::planning::{BeforeCollection, before_collection, plan_suite};
use crate::warning::Warning;

/// What each suite runs in an attempt after the first.
pub(crate) type Retries = HashMap<SuiteKey, Retry>;

/// One start of the command, with its output and its reports.
pub(crate) fn attempt(
    context: &RunContext,
    retries: &Retries,
) -> Result<Attempt, prio_runners::Error> {
    let options = context.options;
    // A file may do anything as it loads, so only the cheap selection leaves some unloaded.
    let may_skip = options.plan.direct && options.since.is_none() && !options.plan.shadow;
    let is_repeat = !retries.is_empty();
    let request = Request { skips: may_skip && !is_repeat, is_repeat, ..context.request() };
    let mut planner = Planner {
        context,
        retries,
        outcomes: Vec::new(),
        warnings: Vec::new(),
        seconds: 0.0,
        early: HashMap::new(),
    };
    let started = Instant::now();
    let ran = prio_runners::run(options.runner, &request, &mut planner)?;
    let seconds = started.elapsed().as_secs_f64();

    let mut warnings = planner.warnings;
    warnings.extend(ran.warnings.into_iter().map(Warning::Runner));
    let mut outcomes: HashMap<usize, PlanOutcome> =
        planner.outcomes.into_iter().enumerate().collect();
    let mut suites = Vec::new();
    for run in ran.suites {
        let outcome = run.listed.as_ref().and_then(|(_, call)| outcomes.remove(call));
        suites.push(AttemptedSuite { outcome, run });
    }
    Ok(Attempt { code: ran.code, interrupted: ran.interrupted, seconds, warnings, suites })
}

struct Planner<'a> {
    context: &'a RunContext<'a>,
    retries: &'a Retries,
    /// One for each listing so far.
    outcomes: Vec<PlanOutcome>,
    warnings: Vec<Warning>,
    /// The time that has gone into the next listing already.
    seconds: f64,
    /// What was decided for each scope's next listing.
    early: HashMap<String, BeforeCollection>,
}

impl prio_runners::Planner for Planner<'_> {
    fn skippable(&mut self, listing: &Listing) -> Skippable {
        let asked = Instant::now();
        let scope = self.context.scope_of(Some(listing));
        let decided = even_on_panic(|| before_collection(self.context, &scope, listing));
        self.seconds += asked.elapsed().as_secs_f64();
        // Whatever is wrong, the plan will meet it too, and say so.
        let Ok(decided) = decided else { return Skippable::default() };
        let skippable = decided.skippable.clone();
        tracing::debug!(scope, files = skippable.files.len(), took = ?asked.elapsed(), "chose files to leave unloaded");
        self.early.insert(scope, decided);
        skippable
    }

    fn plan(&mut self, listing: &mut Listing) -> Option<Schedule> {
        let asked = Instant::now();
        let scope = self.context.scope_of(Some(listing));
        let early = self.early.remove(&scope);
        let number = self.outcomes.iter().filter(|outcome| outcome.key.scope == scope).count();
        let key = SuiteKey { scope, number };
        let retry = self.retries.get(&key);

        let mut warnings = Vec::new();
        let planned = even_on_panic(|| {
            plan_suite(self.context, &key.scope, listing, early, retry, &mut warnings)
        });
        let planned = match planned {
            Ok(planned) => {
                self.warnings.append(&mut warnings);
                Some(planned)
            }
            Err(error) => {
                self.warnings.push(Warning::CannotPlan(error));
                None
            }
        };
        if let Some(sharing) = &self.context.sharing {
            sharing.remote.start_next_suite();
        }
        tracing::debug!(scope = key.scope, tests = listing.tests.len(), took = ?asked.elapsed(), "planned");
        let seconds = asked.elapsed().as_secs_f64() + mem::take(&mut self.seconds);
        let outcome = self.outcomes.push_mut(PlanOutcome { key, planned, seconds });
        let plan = &outcome.planned.as_ref()?.plan;
        // With no schedule, a runner also shares the tests out to its workers in its own way.
        if plan.extent == Extent::Everything && listing.cached_order.is_none() {
            return None;
        }
        Some(plan.schedule.clone())
    }
}

/// The runner is waiting for an answer, so even a bug of prio's must end in one.
fn even_on_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Error::Panicked))
}
