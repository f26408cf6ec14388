//! Runs the command again for as long as its verdict is in doubt.

use std::collections::{HashMap, HashSet};
use std::mem;

use prio_plan::{Extent, Retry};
use prio_suite::Finding;

use super::doubts::{Widening, doubt_of};
use super::learning::{Lessons, learn};
use super::progress::{Doubt, Progress};
use super::state::Confirming;
use crate::attempt::{Attempt, AttemptedSuite, SuiteKey};
use crate::context::RunContext;
use crate::error::Error;
use crate::planner::{self, Retries};
use crate::warning::Warning;

/// Each attempt widens a suite, so only a command whose suites are new each time gets this far.
const MAX_ATTEMPTS: usize = 12;
/// The exit code of a command that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// The attempt that gives the verdict, and what the way there has shown.
pub(crate) struct Confirmed {
    pub(crate) attempt: Attempt,
    pub(crate) lessons: HashMap<SuiteKey, Lessons>,
    /// Why the command ran again, the first time that it did.
    pub(crate) doubt: Option<Doubt>,
}

impl Confirmed {
    /// The tests whose finding is `wanted`, sorted.
    fn tests_with(&self, wanted: fn(Finding) -> bool) -> Vec<String> {
        let mut tests = Vec::new();
        for (test, &finding) in self.lessons.values().flat_map(|lessons| &lessons.findings) {
            if wanted(finding) {
                tests.push(test.clone());
            }
        }
        tests.sort_unstable();
        tests
    }

    /// The tests that failed only in prio's order.
    pub(crate) fn order_dependent(&self) -> Vec<String> {
        self.tests_with(Finding::blames_the_order)
    }

    /// Those that failed and then passed in the same order.
    pub(crate) fn flaky(&self) -> Vec<String> {
        self.tests_with(|finding| finding == Finding::Flaky)
    }
}

pub(crate) fn confirm<'a>(
    context: &'a RunContext<'a>,
    mut attempt: Attempt,
    tell: &'a mut dyn FnMut(Progress),
) -> Confirmed {
    let mut confirming = Confirming::new(context, tell);
    let mut retries = Retries::new();
    let mut first_doubt = None;
    while may_run_again(&confirming, &attempt) {
        match try_again_if_in_doubt(&mut confirming, &attempt, &mut retries) {
            Ok(Some((doubt, next))) => {
                confirming.earlier.push(mem::replace(&mut attempt, next));
                first_doubt.get_or_insert(doubt);
            }
            Ok(None) => break,
            Err(error) => {
                give_up(&mut attempt, error);
                break;
            }
        }
    }
    attempt.mark_unowned_failures();
    let lessons = learn(&mut confirming, &attempt);
    for suite in &mut attempt.suites {
        keep_own_results(&confirming, suite, &lessons);
    }
    add_suites_that_ran_only_earlier(confirming.earlier, &mut attempt);
    Confirmed { attempt, lessons, doubt: first_doubt }
}

fn may_run_again(confirming: &Confirming, attempt: &Attempt) -> bool {
    confirming.context.options.confirms
        && !attempt.interrupted
        && !attempt.suites.iter().any(|suite| suite.run.is_interactive)
        && confirming.earlier.len() + 1 < MAX_ATTEMPTS
}

/// Why `attempt` is not believed, and the next one. `None` if it is believed.
fn try_again_if_in_doubt(
    confirming: &mut Confirming,
    attempt: &Attempt,
    retries: &mut Retries,
) -> Result<Option<(Doubt, Attempt)>, Error> {
    let (doubt, wider) = doubt_of(confirming, attempt)?;
    if wider.is_empty() {
        return Ok(None);
    }
    widen(retries, attempt, &wider);
    let is_plain = wider.values().all(|&extent| extent == Extent::Everything);
    (confirming.tell)(Progress::RunningAgain { doubt: doubt.clone(), is_plain });

    let next = planner::attempt(confirming.context, retries)?;
    if next.interrupted {
        return Err(Error::Interrupted);
    }
    // A green command that never came to the suites in doubt has cleared nothing.
    if !next.has_failed_tests() && !wider.keys().all(|key| has_listed(&next, key)) {
        return Err(Error::NotRunAgain);
    }
    Ok(Some((doubt, next)))
}

/// A suite that is not in doubt runs as before, so that the command's reports have all its tests.
fn widen(retries: &mut Retries, attempt: &Attempt, wider: &Widening) {
    for suite in attempt.planned_suites() {
        let retry = retries.entry(suite.key.clone()).or_insert_with(|| {
            Retry::as_before(suite.listing, suite.plan(), suite.planned.unloaded.is_some())
        });
        if let Some(&extent) = wider.get(suite.key) {
            retry.extent = extent;
        }
    }
}

fn has_listed(attempt: &Attempt, key: &SuiteKey) -> bool {
    attempt.suites.iter().flat_map(|suite| &suite.outcome).any(|outcome| outcome.key == *key)
}

/// Leaves `attempt` as the one that is recorded.
fn give_up(attempt: &mut Attempt, error: Error) {
    if matches!(error, Error::Interrupted) {
        attempt.code = INTERRUPTED;
        attempt.interrupted = true;
    }
    attempt.warnings.push(Warning::NotConfirmed(error));
}

/// Leaves `suite` with the results that are its own to record, and marks the flaky ones.
fn keep_own_results(
    confirming: &Confirming,
    suite: &mut AttemptedSuite,
    lessons: &HashMap<SuiteKey, Lessons>,
) {
    let Some(planned) = suite.planned() else { return };
    let mut foreign = planned.plan().borrowed.clone();
    // A runner may add tests that it does not list, such as the set-up of the borrowed ones.
    if let Some(first_try) = confirming.earlier_tries(planned.key).first()
        && !foreign.is_empty()
    {
        let mut own: HashSet<&String> = planned.listing.ids().map(|id| &id.text).collect();
        own.extend(first_try.run.cases.iter().map(|case| &case.id));
        for case in &planned.run.cases {
            if !own.contains(&case.id) {
                foreign.insert(case.id.clone());
            }
        }
    }
    let findings = &lessons[planned.key].findings;
    suite.run.cases.retain(|case| !foreign.contains(&case.id));
    for case in &mut suite.run.cases {
        case.flaky |= findings.get(&case.id) == Some(&Finding::Flaky);
    }
}

/// A task runner's cache, for one, may spare a green suite the second try.
fn add_suites_that_ran_only_earlier(earlier: Vec<Attempt>, last: &mut Attempt) {
    let mut known: HashSet<SuiteKey> =
        last.planned_suites().map(|suite| suite.key.clone()).collect();
    for attempt in earlier.into_iter().rev() {
        for suite in attempt.suites {
            let Some(planned) = suite.planned() else { continue };
            if known.insert(planned.key.clone()) && planned.failed().is_empty() {
                last.suites.push(suite);
            }
        }
    }
}
