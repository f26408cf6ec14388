//! The trials that tell a test's own failure from one that other tests cause.

use super::bisection::narrow;
use super::cause::FailureCause;
use super::trials::{Ending, Outcomes, Trials, ending_after};

/// How often a test runs alone. One that fails half the time ends alike in all once in 16.
const TIMES_ALONE: usize = 5;
/// How often a finding must repeat before it is believed.
const CONFIRMATIONS: usize = 3;

/// The search for the causes of one run's failures.
pub struct Diagnosis<'a, T> {
    trials: T,
    /// The order in which they failed.
    last_order: &'a [&'a str],
    /// The runner's own order.
    listed_order: &'a [&'a str],
    /// How the tests end in that, once it has been tried.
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
        let alone = self.ending_after(&[], test)?;
        if alone == Ending::NotRun {
            return Ok(FailureCause::Skipped);
        }
        if !self.repeats(TIMES_ALONE - 1, &[], test, alone)? {
            return Ok(FailureCause::Flaky);
        }
        if alone == Ending::Failed { self.what_it_needs(test) } else { self.what_breaks_it(test) }
    }

    /// For a test that fails alone.
    fn what_it_needs(&mut self, test: &str) -> Result<FailureCause, T::Error> {
        let suspects = before(test, self.listed_order);
        let needed = match self.known_culprit(suspects, test, Ending::Passed)? {
            Some(culprit) => vec![culprit],
            None if suspects.is_empty() || self.fails_as_listed(test)? => Vec::new(),
            None => self.new_culprits(suspects, test, Ending::Passed)?,
        };
        if needed.is_empty() {
            return Ok(FailureCause::FailsAlone);
        }
        if !self.confirm(&needed, test, Ending::Passed)? {
            return Ok(FailureCause::Flaky);
        }
        match needed[..] {
            [only] => Ok(FailureCause::Needs(only.into())),
            _ => Ok(FailureCause::NeedsSeveral),
        }
    }

    /// For a test that passes alone.
    fn what_breaks_it(&mut self, test: &str) -> Result<FailureCause, T::Error> {
        let suspects = before(test, self.last_order);
        let polluters = match self.known_culprit(suspects, test, Ending::Failed)? {
            Some(culprit) => vec![culprit],
            None => self.new_culprits(suspects, test, Ending::Failed)?,
        };
        let Some(&last) = polluters.last() else { return Ok(FailureCause::PassesNow) };
        if !self.confirm(&polluters, test, Ending::Failed)? {
            return Ok(FailureCause::Flaky);
        }
        if polluters.len() == 1 {
            return Ok(FailureCause::FailsAfter(last.into()));
        }
        Ok(FailureCause::FailsAfterSeveral(last.into()))
    }

    /// One of `suspects` that has explained another failure, and gives `test` this `ending`.
    fn known_culprit(
        &mut self,
        suspects: &[&str],
        test: &str,
        ending: Ending,
    ) -> Result<Option<&'a str>, T::Error> {
        for culprit in self.culprits.clone() {
            if suspects.contains(&culprit) && self.ending_after(&[culprit], test)? == ending {
                return Ok(Some(culprit));
            }
        }
        Ok(None)
    }

    /// A few of `suspects` that give `test` this `ending`, or none if even all of them do not.
    fn new_culprits(
        &mut self,
        suspects: &'a [&'a str],
        test: &str,
        ending: Ending,
    ) -> Result<Vec<&'a str>, T::Error> {
        if suspects.is_empty() || self.ending_after(suspects, test)? != ending {
            return Ok(Vec::new());
        }
        Ok(narrow(&mut self.trials, suspects, test, ending)?.to_vec())
    }

    /// Whether `culprits` give `test` this `ending` every time. A single one is then remembered.
    fn confirm(
        &mut self,
        culprits: &[&'a str],
        test: &str,
        ending: Ending,
    ) -> Result<bool, T::Error> {
        if !self.repeats(CONFIRMATIONS, culprits, test, ending)? {
            return Ok(false);
        }
        if let [only] = culprits
            && !self.culprits.contains(only)
        {
            self.culprits.push(only);
        }
        Ok(true)
    }

    /// One trial of the whole suite answers this for every test.
    fn fails_as_listed(&mut self, test: &str) -> Result<bool, T::Error> {
        let outcomes = match &self.as_listed {
            Some(outcomes) => outcomes,
            None => self.as_listed.insert(self.trials.run(self.listed_order)?),
        };
        Ok(Ending::of(test, outcomes) == Ending::Failed)
    }

    /// Whether `test` has this `ending` after `others`, so many `times` in a row.
    fn repeats(
        &mut self,
        times: usize,
        others: &[&str],
        test: &str,
        ending: Ending,
    ) -> Result<bool, T::Error> {
        for _ in 0..times {
            if self.ending_after(others, test)? != ending {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn ending_after(&mut self, others: &[&str], test: &str) -> Result<Ending, T::Error> {
        ending_after(&mut self.trials, others, &[test])
    }
}

fn before<'a>(test: &str, order: &'a [&'a str]) -> &'a [&'a str] {
    let place = order.iter().position(|other| *other == test).unwrap_or(0);
    &order[..place]
}
