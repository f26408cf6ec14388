//! Finds out why a test failed, from trials of it after other tests.

#[cfg(test)]
mod tests;

use std::collections::HashMap;

use crate::{Pair, PairReason};

/// How often a test runs alone. One that fails half the time ends alike in all once in 16.
const TIMES_ALONE: usize = 5;
/// How often a finding must repeat before it is believed.
const CONFIRMATIONS: usize = 3;

/// For each test that got to its end in a trial, whether it failed.
pub type Outcomes = HashMap<String, bool>;

/// Something that runs tests.
pub trait Trials {
    /// Why a trial gave no answer.
    type Error;

    /// Runs just `tests`, one at a time in that order.
    fn run(&mut self, tests: &[&str]) -> Result<Outcomes, Self::Error>;
}

/// Why a test failed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FailureCause {
    /// It fails every time, alone and in the runner's own order.
    FailsAlone,
    /// It passes and fails after the same tests.
    Flaky,
    /// It passes alone, and also in the order in which it failed.
    PassesNow,
    /// It passes alone, and fails after this test.
    FailsAfter(String),
    /// The same, but only if some more tests have run before that one.
    FailsAfterSeveral(String),
    /// It fails alone, and passes after this test.
    Needs(String),
    /// It fails alone, and passes in the runner's own order, but after no single test.
    NeedsSeveral,
    /// The runner does not run it alone.
    Skipped,
}

impl FailureCause {
    /// What to remember, if this is the verdict on `test`.
    pub fn pair(&self, test: &str) -> Option<Pair> {
        let (first, second, reason) = match self {
            Self::FailsAfter(other) | Self::FailsAfterSeveral(other) => {
                (test, other.as_str(), PairReason::SecondBreaksFirst)
            }
            Self::Needs(other) => (other.as_str(), test, PairReason::SecondNeedsFirst),
            _ => return None,
        };
        Some(Pair { first: first.into(), second: second.into(), reason })
    }
}

/// The search for the causes of one run's failures.
pub struct Diagnosis<'a, T> {
    trials: T,
    /// The order in which they failed, and the runner's own.
    last_order: &'a [&'a str],
    listed_order: &'a [&'a str],
    as_listed: Option<Outcomes>,
    /// The tests that have explained a failure. One of them mostly explains the next.
    culprits: Vec<&'a str>,
}

impl<'a, T: Trials> Diagnosis<'a, T> {
    /// For a run in `last_order`, of a suite that the runner lists in `listed_order`.
    pub fn new(trials: T, last_order: &'a [&'a str], listed_order: &'a [&'a str]) -> Self {
        Self { trials, last_order, listed_order, as_listed: None, culprits: Vec::new() }
    }

    /// Why `test` failed.
    pub fn cause_of(&mut self, test: &str) -> Result<FailureCause, T::Error> {
        let Some(fails_alone) = self.fails_after(&[], test)? else {
            return Ok(FailureCause::Skipped);
        };
        if !self.always(TIMES_ALONE - 1, &[], test, fails_alone)? {
            return Ok(FailureCause::Flaky);
        }
        // Either way, the search is for the tests that turn its outcome around.
        let turned = !fails_alone;
        let suspects = before(test, if fails_alone { self.listed_order } else { self.last_order });
        let known = self.culprits.iter().filter(|culprit| suspects.contains(culprit));
        let mut found = None;
        for culprit in known.copied().collect::<Vec<_>>() {
            if found.is_none() && self.fails_after(&[culprit], test)? == Some(turned) {
                found = Some(vec![culprit]);
            }
        }
        let found = match found {
            Some(found) => found,
            None if fails_alone && (suspects.is_empty() || self.fails_as_listed(test)?) => {
                return Ok(FailureCause::FailsAlone);
            }
            None if suspects.is_empty() || self.fails_after(suspects, test)? != Some(turned) => {
                return Ok(if fails_alone {
                    FailureCause::FailsAlone
                } else {
                    FailureCause::PassesNow
                });
            }
            None => self.narrow(suspects, test, turned)?.to_vec(),
        };
        if !self.always(CONFIRMATIONS, &found, test, turned)? {
            return Ok(FailureCause::Flaky);
        }
        let last = found[found.len() - 1];
        if found.len() == 1 && !self.culprits.contains(&last) {
            self.culprits.push(last);
        }
        Ok(match (fails_alone, found.len()) {
            (false, 1) => FailureCause::FailsAfter(last.into()),
            (false, _) => FailureCause::FailsAfterSeveral(last.into()),
            (true, 1) => FailureCause::Needs(last.into()),
            (true, _) => FailureCause::NeedsSeveral,
        })
    }

    /// A short stretch of `suspects` after which `test` ends as it does after all of them, and
    /// does not without the stretch's last test.
    fn narrow(
        &mut self,
        mut suspects: &'a [&'a str],
        test: &str,
        fails: bool,
    ) -> Result<&'a [&'a str], T::Error> {
        while suspects.len() > 1 {
            let (early, late) = suspects.split_at(suspects.len() / 2);
            if self.fails_after(late, test)? == Some(fails) {
                suspects = late;
            } else if self.fails_after(early, test)? == Some(fails) {
                suspects = early;
            } else {
                // It takes tests of both halves, so look for the shortest start that will do.
                let (mut too_few, mut enough) = (early.len(), suspects.len());
                while enough - too_few > 1 {
                    let middle = (too_few + enough) / 2;
                    match self.fails_after(&suspects[..middle], test)? == Some(fails) {
                        true => enough = middle,
                        false => too_few = middle,
                    }
                }
                return Ok(&suspects[..enough]);
            }
        }
        Ok(suspects)
    }

    /// One trial of the whole suite answers this for every test.
    fn fails_as_listed(&mut self, test: &str) -> Result<bool, T::Error> {
        if self.as_listed.is_none() {
            self.as_listed = Some(self.trials.run(self.listed_order)?);
        }
        Ok(self.as_listed.as_ref().is_some_and(|outcomes| outcomes.get(test) == Some(&true)))
    }

    fn always(
        &mut self,
        times: usize,
        others: &[&str],
        test: &str,
        fails: bool,
    ) -> Result<bool, T::Error> {
        for _ in 0..times {
            if self.fails_after(others, test)? != Some(fails) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `None` if it did not get to run, as when the command stops at the first failure.
    fn fails_after(&mut self, others: &[&str], test: &str) -> Result<Option<bool>, T::Error> {
        Ok(self.trials.run(&[others, &[test]].concat())?.get(test).copied())
    }
}

/// The one of `suspects` that the last of `tests` needs, given that it passes after all of them and
/// fails after none. `None` if no single one will do.
pub fn find_needed_test<'a, T: Trials>(
    trials: &mut T,
    mut suspects: &[&'a str],
    tests: &[&str],
) -> Result<Option<&'a str>, T::Error> {
    while suspects.len() > 1 {
        let (early, late) = suspects.split_at(suspects.len() / 2);
        suspects = if last_passes(trials, late, tests)? { late } else { early };
    }
    // An early half was only ever inferred to be enough.
    match suspects {
        [needed] if last_passes(trials, suspects, tests)? => Ok(Some(needed)),
        _ => Ok(None),
    }
}

fn last_passes<T: Trials>(trials: &mut T, first: &[&str], then: &[&str]) -> Result<bool, T::Error> {
    let outcomes = trials.run(&[first, then].concat())?;
    Ok(then.last().is_some_and(|&test| outcomes.get(test) == Some(&false)))
}

fn before<'a>(test: &str, order: &'a [&'a str]) -> &'a [&'a str] {
    &order[..order.iter().position(|it| *it == test).unwrap_or(0)]
}
