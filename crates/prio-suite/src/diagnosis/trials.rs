//! Runs of chosen tests, and how one test ends in them.

use std::collections::HashMap;

/// For each test that got to its end in a trial, whether it failed.
pub type Outcomes = HashMap<String, bool>;

/// Something that runs tests.
pub trait Trials {
    /// Why a trial gave no answer.
    type Error;

    /// Runs just `tests`, one at a time in that order.
    fn run(&mut self, tests: &[&str]) -> Result<Outcomes, Self::Error>;
}

/// How one test ended in a trial.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Passed,
    Failed,
    /// It was skipped, or the command stopped at an earlier failure.
    NotRun,
}

impl Ending {
    pub(super) fn of(test: &str, outcomes: &Outcomes) -> Self {
        match outcomes.get(test) {
            Some(true) => Self::Failed,
            Some(false) => Self::Passed,
            None => Self::NotRun,
        }
    }
}

/// Runs `others` and then `tests`, and tells how the last of `tests` ends.
pub(super) fn ending_after<T: Trials>(
    trials: &mut T,
    others: &[&str],
    tests: &[&str],
) -> Result<Ending, T::Error> {
    let outcomes = trials.run(&[others, tests].concat())?;
    Ok(tests.last().map_or(Ending::NotRun, |test| Ending::of(test, &outcomes)))
}
