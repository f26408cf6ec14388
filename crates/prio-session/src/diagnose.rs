//! `prio run --diagnose`: runs the last failures again, alone and after other tests. It records
//! no run, and only remembers the pairs that it finds.

use std::collections::HashSet;

use indexmap::IndexMap;
use prio_core::{Ids, Run};
use prio_repo::Repository;
use prio_store::Store;
use prio_suite::{Diagnosis, FailureCause, Listing, Schedule};

use crate::context::RunContext;
use crate::error::Error;
use crate::options::RunOptions;
use crate::trials::{Reruns, run_trial};

/// Why one test failed.
#[derive(Debug)]
pub struct Diagnosed {
    /// Its id.
    pub test: String,
    /// `None` if the command does not list it.
    pub cause: Option<FailureCause>,
}

/// Tells `report` why each of the last run's failures failed, and gives their number.
pub fn diagnose(
    repo: &Repository,
    options: &RunOptions,
    report: &mut dyn FnMut(Diagnosed),
) -> Result<usize, Error> {
    let context = RunContext::new(repo, options);
    let store = repo.open_store(&options.store)?;
    let mut has_run = false;
    let mut failures = 0;
    for (scope, listings) in list_suites(&context)? {
        let last = store.last_runs(&scope)?;
        let saved_order = store.last_order(&scope)?.unwrap_or_default();
        let time = last.runs.first().and_then(|run| run.time);
        let cleared = store.cleared_failures(&scope, time.unwrap_or_default())?;
        let suite = ListedScope { context: &context, store: &store, scope: &scope, listings };
        let mut seen = HashSet::new();
        for run in &last.runs {
            has_run = true;
            // The saved order is that of the first try, which is the one in which those failed.
            let order = if cleared.is_empty() || saved_order.is_empty() {
                order_of(run, &last.tests, &saved_order)
            } else {
                saved_order.iter().map(String::as_str).collect()
            };
            let mut failed = failed_in(run, &last.tests);
            failed.extend(cleared.iter().map(String::as_str));
            failed.retain(|test| seen.insert(*test));
            failures += failed.len();
            suite.diagnose(failed, &order, report)?;
        }
    }
    if has_run { Ok(failures) } else { Err(Error::NoRunToDiagnose) }
}

/// One scope of the command.
struct ListedScope<'a> {
    context: &'a RunContext<'a>,
    store: &'a Store,
    scope: &'a str,
    listings: Vec<Listing>,
}

impl ListedScope<'_> {
    fn diagnose(
        &self,
        mut failed: Vec<&str>,
        order: &[&str],
        report: &mut dyn FnMut(Diagnosed),
    ) -> Result<(), Error> {
        for listing in &self.listings {
            let listed: Vec<&str> = listing.ids().map(|id| id.text.as_str()).collect();
            let trials = Reruns::of_scope(self.context, self.scope);
            let mut diagnosis = Diagnosis::new(trials, order, &listed);
            for test in failed.extract_if(.., |test| listed.contains(test)) {
                let cause = diagnosis.cause_of(test)?;
                if let Some(pair) = cause.pair(test) {
                    self.store.save_pair(self.scope, &pair)?;
                    self.store.forget_order_findings(self.scope, test)?;
                }
                report(Diagnosed { test: test.into(), cause: Some(cause) });
            }
        }
        for test in failed {
            report(Diagnosed { test: test.into(), cause: None });
        }
        Ok(())
    }
}

/// The scopes of the command's suites, with their listings. It runs no test.
fn list_suites(context: &RunContext) -> Result<IndexMap<String, Vec<Listing>>, Error> {
    if !context.options.runner.description().takes_a_plan() {
        return Err(Error::CannotOrder);
    }
    let mut scopes: IndexMap<String, Vec<Listing>> = IndexMap::new();
    let ran = run_trial(context, &context.trial_request(), &mut |listing: &Listing| {
        scopes.entry(context.scope_of(Some(listing))).or_default().push(listing.clone());
        Some(Schedule::default())
    })?;
    if !scopes.is_empty() {
        return Ok(scopes);
    }
    match ran.warnings.into_iter().next() {
        Some(warning) => Err(Error::CannotList(warning)),
        None => Err(Error::NothingListed(ran.code)),
    }
}

fn failed_in<'a>(run: &Run, tests: &'a Ids) -> Vec<&'a str> {
    let mut failed = Vec::new();
    for result in run.executed() {
        if result.failed() {
            failed.push(&tests[result.test]);
        }
    }
    failed
}

/// The order of `run`: the one that prio saved, if that is this run's, or else as its tests ended.
fn order_of<'a>(run: &Run, tests: &'a Ids, saved: &'a [String]) -> Vec<&'a str> {
    let ended: Vec<&str> = run.executed().iter().map(|result| &tests[result.test]).collect();
    let ran: HashSet<&str> = ended.iter().copied().collect();
    let mut started: Vec<&str> = saved.iter().map(String::as_str).collect();
    started.retain(|test| ran.contains(test));
    if started.len() == ended.len() { started } else { ended }
}
