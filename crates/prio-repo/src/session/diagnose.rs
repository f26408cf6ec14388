//! `prio run --diagnose`: runs the last failures again, alone and after other tests. It records
//! no run, and only remembers the pairs that it finds.

use std::collections::HashSet;
use std::fmt;

use prio_core::Run;
use prio_suite::{Diagnosis, FailureCause, Listing, Schedule};

use super::Session;
use super::trials::Reruns;
use crate::Error;

/// Why one test failed. `None` if the command does not list it.
#[derive(Debug)]
pub struct Diagnosed {
    test: String,
    verdict: Option<FailureCause>,
}

impl Session<'_> {
    /// Tells `report` why each of the last run's failures failed, and gives their number.
    pub fn diagnose(&self, report: &mut dyn FnMut(Diagnosed)) -> Result<usize, Error> {
        let store = self.repo.open_store(&self.store)?;
        let (mut has_run, mut failures) = (false, 0);
        for (scope, listings) in self.list_suites()? {
            let (last, saved) = (store.last_runs(&scope)?, store.last_order(&scope)?);
            has_run |= !last.runs.is_empty();
            let cleared = store.cleared_failures(&scope)?;
            let mut seen = HashSet::new();
            for run in &last.runs {
                let saved = saved.as_deref().unwrap_or_default();
                // The saved order is that of the first try, which is the one that failed.
                let order = match cleared.is_empty() || saved.is_empty() {
                    true => order_of(run, &last.tests, saved),
                    false => saved.iter().map(String::as_str).collect(),
                };
                let failed = run.executed().into_iter().filter(|result| result.failed());
                let mut failed: Vec<&str> = failed.map(|result| &last.tests[result.test]).collect();
                failed.extend(cleared.iter().map(String::as_str));
                failed.retain(|test| seen.insert(*test));
                failures += failed.len();
                for listing in &listings {
                    let listed: Vec<&str> = listing.ids().map(|id| id.text.as_str()).collect();
                    let trials = Reruns::of_scope(self, &scope);
                    let mut diagnosis = Diagnosis::new(trials, &order, &listed);
                    for test in failed.extract_if(.., |test| listed.contains(test)) {
                        let verdict = diagnosis.cause_of(test)?;
                        if let Some(pair) = verdict.pair(test) {
                            store.save_pair(&scope, &pair)?;
                            store.forget_order_findings(&scope, test)?;
                        }
                        report(Diagnosed { test: test.into(), verdict: Some(verdict) });
                    }
                }
                failed
                    .iter()
                    .for_each(|&test| report(Diagnosed { test: test.into(), verdict: None }));
            }
        }
        let cause =
            "there is no run of this command to diagnose\n  run it without `--diagnose` first";
        if has_run { Ok(failures) } else { Err(Error::Mismatch(cause.into())) }
    }

    /// The scopes of the command's suites, with their listings. It runs no test.
    fn list_suites(&self) -> Result<Vec<(String, Vec<Listing>)>, Error> {
        if !self.runner.description().takes_a_plan() {
            let cause = "prio cannot order this command's tests\n  name its runner with `--runner`";
            return Err(Error::Mismatch(cause.into()));
        }
        let mut scopes: Vec<(String, Vec<Listing>)> = Vec::new();
        let ran = self.trial(&self.trial_request(), &mut |listing: &Listing| {
            let scope = self.scope(Some(listing));
            match scopes.iter_mut().find(|(known, _)| *known == scope) {
                Some((_, listings)) => listings.push(listing.clone()),
                None => scopes.push((scope, vec![listing.clone()])),
            }
            Some(Schedule::default())
        })?;
        if scopes.is_empty() {
            let cause = ran.warnings.first().map(ToString::to_string);
            let cause = cause.unwrap_or_else(|| format!("the command exited with {}", ran.code));
            return Err(Error::Mismatch(format!("no tests were listed: {cause}")));
        }
        Ok(scopes)
    }
}

/// The order of `run`: the one that prio saved, if that is this run's, or else as its tests ended.
fn order_of<'a>(run: &Run, tests: &'a prio_core::Ids, saved: &'a [String]) -> Vec<&'a str> {
    let ended: Vec<&str> = run.executed().iter().map(|result| &tests[result.test]).collect();
    let ran: HashSet<&str> = ended.iter().copied().collect();
    let started: Vec<&str> =
        saved.iter().map(String::as_str).filter(|it| ran.contains(it)).collect();
    if started.len() == ended.len() { started } else { ended }
}

impl fmt::Display for Diagnosed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const KEPT: &str = "prio will keep them in the order that works";
        write!(f, "`{}` ", self.test)?;
        match &self.verdict {
            None => write!(f, "is not among this command's tests"),
            Some(FailureCause::FailsAlone) => write!(f, "fails alone"),
            Some(FailureCause::Flaky) => {
                write!(f, "is flaky: it passes and fails in the same order")
            }
            Some(FailureCause::PassesNow) => {
                write!(f, "is flaky or has been mended: it passes by itself and in the last order")
            }
            Some(FailureCause::FailsAfter(other)) => {
                write!(f, "fails only after `{other}`; {KEPT}")
            }
            Some(FailureCause::FailsAfterSeveral(other)) => {
                write!(f, "fails only after `{other}` and some earlier tests; {KEPT}")
            }
            Some(FailureCause::Needs(other)) => write!(f, "passes only after `{other}`; {KEPT}"),
            Some(FailureCause::NeedsSeveral) => {
                write!(f, "passes only after several other tests; try `--unit file` or PRIO_OFF=1")
            }
            Some(FailureCause::Skipped) => write!(f, "is skipped when it runs by itself"),
        }
    }
}
