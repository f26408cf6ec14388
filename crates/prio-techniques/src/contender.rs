use std::fmt;

use prio_core::{
    Change, Evidence, Faults, History, Memory, Names, Order, apfd, apfdc, delay, random_apfd,
    random_apfdc, random_delay,
};

use crate::{Goal, MissingEvidence, TECHNIQUES, Technique, optimal};

/// Something to compare once the faults are known: a technique, or one of the two yardsticks.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Contender<'a> {
    /// A technique, which sees only the evidence.
    Technique(&'a dyn Technique),
    /// The exact mean over all orders.
    RandomMean,
    /// The best order in hindsight.
    Optimal,
}

/// How an order did. A metric is `None` where it is undefined.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// See [`prio_core::apfd`].
    pub apfd: Option<f64>,
    /// See [`prio_core::apfdc`].
    pub apfdc: Option<f64>,
    /// See [`prio_core::delay`].
    pub delay: Option<f64>,
    /// The order, unless this is the mean over all of them.
    pub order: Option<Order>,
    /// False only for an `optimal` that had to be chosen greedily.
    pub exact: bool,
}

impl Score {
    /// The score of `order`, with the costs in `evidence`.
    pub fn of(order: Order, evidence: &Evidence, faults: &Faults) -> Self {
        Self {
            apfd: apfd(&order, faults),
            apfdc: apfdc(&order, evidence.costs(), faults),
            delay: delay(&order, evidence.costs(), faults),
            order: Some(order),
            exact: true,
        }
    }
}

impl<'a> Contender<'a> {
    /// Every built-in technique, with `random` as its exact mean, and then `optimal`.
    pub fn all() -> impl Iterator<Item = Self> {
        TECHNIQUES.iter().map(|&technique| Self::built_in(technique)).chain([Self::Optimal])
    }

    fn built_in(technique: &'a dyn Technique) -> Self {
        if technique.name() == Self::RandomMean.name() {
            Self::RandomMean
        } else {
            Self::Technique(technique)
        }
    }

    /// The one of [`Self::all`] that has this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|contender| contender.name() == name)
    }

    /// Its name in flags and reports.
    pub fn name(&self) -> &'a str {
        match *self {
            Self::Technique(technique) => technique.name(),
            Self::RandomMean => "random",
            Self::Optimal => "optimal",
        }
    }

    /// Whether it can order tests of which only the past runs are known.
    pub fn needs_only_a_history(&self) -> bool {
        let Self::Technique(technique) = self else { return true };
        technique.order(&Memory::new().evidence([]), 0).is_ok()
    }

    /// Whether `history` has all that it needs, which may include what each run changed.
    pub fn can_replay(&self, history: &History) -> bool {
        let Self::Technique(technique) = self else { return true };
        let mut evidence = Memory::new().evidence(history.tests.iter().map(|_| None));
        if history.has_changes() {
            evidence = evidence.with_change(Change::default());
        }
        let named = evidence.with_names(Names::of_tests(history.tests.iter()));
        technique.order(&named.expect("each test has a name"), 0).is_ok()
    }

    /// Its order, or `None` for the mean over all of them. Only `optimal` reads `faults` and `goal`.
    pub fn order(
        &self,
        evidence: &Evidence,
        faults: &Faults,
        goal: Goal,
        seed: u64,
    ) -> Result<Option<Order>, MissingEvidence> {
        Ok(match self {
            Self::Technique(technique) => Some(technique.order(evidence, seed)?),
            Self::RandomMean => None,
            Self::Optimal => Some(optimal(evidence.costs(), faults, goal).order),
        })
    }

    /// Its APFD, APFDc and delay. `optimal` aims for APFDc.
    pub fn score(
        &self,
        evidence: &Evidence,
        faults: &Faults,
        seed: u64,
    ) -> Result<Score, MissingEvidence> {
        let costs = evidence.costs();
        Ok(match self {
            Self::Technique(technique) => {
                Score::of(technique.order(evidence, seed)?, evidence, faults)
            }
            Self::RandomMean => Score {
                apfd: random_apfd(faults),
                apfdc: random_apfdc(costs, faults),
                delay: random_delay(costs, faults),
                order: None,
                exact: true,
            },
            Self::Optimal => {
                let best = optimal(costs, faults, Goal::Apfdc);
                Score { exact: best.exact, ..Score::of(best.order, evidence, faults) }
            }
        })
    }
}

impl fmt::Debug for Contender<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
