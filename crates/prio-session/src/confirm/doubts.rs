//! Whether an attempt's verdict is believed, and if not, what must run to find out.

use std::collections::HashMap;

use prio_plan::Extent;
use prio_runners::UnownedFailure;

use super::alone::a_failure_repeats_alone;
use super::progress::Doubt;
use super::recoveries::doubtful_recoveries;
use super::repairs::a_failure_has_repaired_itself;
use super::state::Confirming;
use crate::attempt::{Attempt, AttemptedSuite, PlannedSuite, SuiteKey};
use crate::error::Error;

/// The extent that each suite in doubt gets next. It is empty if the verdict is believed.
pub(super) type Widening = HashMap<SuiteKey, Extent>;

pub(super) fn doubt_of(
    confirming: &mut Confirming,
    attempt: &Attempt,
) -> Result<(Doubt, Widening), Error> {
    if attempt.has_failed_tests() {
        doubt_failures(confirming, attempt)
    } else if attempt.code != 0 {
        Ok((Doubt::NoTestFailed, suites_that_may_explain_a_red_ending(confirming, attempt)))
    } else {
        doubt_passes(confirming, attempt)
    }
}

fn doubt_failures(
    confirming: &mut Confirming,
    attempt: &Attempt,
) -> Result<(Doubt, Widening), Error> {
    let mut tests = Vec::new();
    let mut wider = Widening::new();
    if a_failure_stands(confirming, attempt)? {
        return Ok((Doubt::Failed(tests), wider));
    }
    for suite in attempt.planned_suites() {
        let failed = suite.failed();
        if !failed.is_empty() {
            tests.extend(failed.into_iter().map(String::from));
            wider.insert(suite.key.clone(), next_extent(confirming, suite));
        }
    }
    tests.sort_unstable();
    Ok((Doubt::Failed(tests), wider))
}

fn a_failure_stands(confirming: &mut Confirming, attempt: &Attempt) -> Result<bool, Error> {
    if attempt.suites.iter().any(fails_as_the_plain_command)
        || a_failure_repeats_alone(confirming, attempt)?
    {
        return Ok(true);
    }
    for suite in attempt.planned_suites() {
        if a_failure_has_repaired_itself(confirming, suite)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn fails_as_the_plain_command(suite: &AttemptedSuite) -> bool {
    if suite.run.unowned_failure == Some(UnownedFailure::Loading) {
        return true;
    }
    match suite.planned() {
        Some(planned) => !planned.failed().is_disjoint(&planned.in_own_place()),
        None => suite.run.has_failed_test(),
    }
}

fn next_extent(confirming: &Confirming, suite: PlannedSuite) -> Extent {
    // What has failed with its file alone would most likely fail among whole files too.
    let fails_alone = confirming.alone.get(suite.key).is_some_and(|alone| !alone.failed.is_empty());
    if suite.plan().extent == Extent::Planned && suite.is_partial() && !fails_alone {
        Extent::WholeFiles
    } else {
        Extent::Everything
    }
}

/// A coverage threshold, for one, fails on any part of a suite.
fn suites_that_may_explain_a_red_ending(confirming: &Confirming, attempt: &Attempt) -> Widening {
    // In a script, another step is far likelier to have failed than the order is to blame.
    let is_only_the_runner = prio_runners::names_a_runner(&confirming.context.options.command);
    let mut wider = Widening::new();
    if attempt.suites.iter().any(|suite| suite.run.unowned_failure == Some(UnownedFailure::Loading))
    {
        return wider;
    }
    for suite in attempt.planned_suites() {
        let may_explain =
            suite.run.unowned_failure.is_some() || suite.is_partial() || is_only_the_runner;
        if may_explain && !suite.is_plain() {
            wider.insert(suite.key.clone(), Extent::Everything);
        }
    }
    wider
}

fn doubt_passes(
    confirming: &mut Confirming,
    attempt: &Attempt,
) -> Result<(Doubt, Widening), Error> {
    let mut tests = Vec::new();
    let mut wider = Widening::new();
    for suite in attempt.planned_suites() {
        let mut doubtful = doubtful_recoveries(confirming, suite)?;
        if !doubtful.is_empty() {
            tests.append(&mut doubtful);
            wider.insert(suite.key.clone(), Extent::Everything);
        }
    }
    Ok((Doubt::Passed(tests), wider))
}
