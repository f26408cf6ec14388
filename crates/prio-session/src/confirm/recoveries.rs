//! Makes sure that a test which failed last time has really recovered.
//!
//! The last failures go first, and one that another test causes passes there.

use std::collections::{HashMap, HashSet};

use prio_suite::{Finding, Listing, PastFinding};

use super::progress::Progress;
use super::state::{Confirming, uses_any};
use crate::attempt::PlannedSuite;
use crate::error::Error;
use crate::trials::{Reruns, outcomes_of};

/// A test that has passed, and its last failure.
pub(super) struct Recovery<'a> {
    pub(super) test: &'a str,
    failure: &'a PastFinding,
    pub(super) proof: Proof,
}

/// What shows that the failure is gone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Proof {
    /// It has passed where it failed, or an edit to what it uses explains the pass.
    Given,
    /// It has passed in its place in this command, which lacks some tests that it failed beside.
    OutOfReach,
    /// Nothing yet.
    Missing,
}

pub(super) fn recoveries<'a>(
    confirming: &Confirming,
    suite: PlannedSuite<'a>,
) -> Vec<Recovery<'a>> {
    let mut recoveries = Vec::new();
    if !suite.findings().has_failures() {
        return recoveries;
    }
    let in_own_place = suite.in_own_place();
    let passed_in_trial = confirming.passed_where_they_failed.get(suite.key);
    for test in suite.passed() {
        let Some(failure) = suite.findings().failure_of(test) else { continue };
        let is_explained = match failure.finding {
            Finding::FailsByItself => true,
            Finding::FailsAfterOthers => false,
            _ => uses_any(test, suite.run.traced.as_ref(), &confirming.edited_since(&failure.run)),
        };
        let is_in_place = in_own_place.contains(test)
            || passed_in_trial.is_some_and(|tests| tests.contains(test));
        let has_its_company =
            suite.planned.lists_every_known_test || suite.listing.tests.len() >= failure.run.tests;
        let proof = if is_explained || is_in_place && has_its_company {
            Proof::Given
        } else if is_in_place {
            Proof::OutOfReach
        } else {
            Proof::Missing
        };
        recoveries.push(Recovery { test, failure, proof });
    }
    recoveries
}

/// Quietly runs each test that passed without proof where it failed, and gives those that do not
/// pass there.
pub(super) fn doubtful_recoveries(
    confirming: &mut Confirming,
    suite: PlannedSuite,
) -> Result<Vec<String>, Error> {
    let mut unproven = recoveries(confirming, suite);
    unproven.retain(|recovery| recovery.proof == Proof::Missing);
    if unproven.is_empty() {
        return Ok(Vec::new());
    }
    let tests = unproven.iter().map(|recovery| recovery.test.to_string()).collect();
    (confirming.tell)(Progress::CheckingRecovery(tests));
    let ran = Reruns::of_suite(confirming.context, suite.key).run_chosen(&|listing| {
        // A runner that goes by a cache has a new order by now.
        let has_cache = suite.listing.cached_order.is_some();
        as_when_they_failed(&unproven, if has_cache { suite.listing } else { listing })
    })?;
    let outcomes = outcomes_of(&ran);

    let passed = confirming.passed_where_they_failed.entry(suite.key.clone()).or_default();
    let mut doubtful = Vec::new();
    for Recovery { test, .. } in unproven {
        if outcomes.get(test) == Some(&false) {
            passed.insert(test.into());
        } else {
            doubtful.push(test.into());
        }
    }
    Ok(doubtful)
}

/// The tests of `listing` that came before these when they failed, and these, in the runner's own order.
fn as_when_they_failed(recoveries: &[Recovery], listing: &Listing) -> Vec<String> {
    let failures: HashMap<&str, Finding> =
        recoveries.iter().map(|recovery| (recovery.test, recovery.failure.finding)).collect();
    let mut wanted_files = HashSet::new();
    let mut wants_all = false;
    let mut chosen = Vec::new();
    for position in listing.own_order().into_iter().rev() {
        let test = &listing.tests[position];
        match failures.get(test.id.text.as_str()) {
            Some(Finding::FailsWithItsFile) => _ = wanted_files.insert(test.file_or_package()),
            Some(_) => wants_all = true,
            None => {}
        }
        if wants_all || wanted_files.contains(test.file_or_package()) {
            chosen.push(test.id.text.clone());
        }
    }
    chosen.reverse();
    chosen
}
