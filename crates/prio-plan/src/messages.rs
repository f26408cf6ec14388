//! What a plan has to say.

use std::fmt;

use prio_study::replay::Catch;
use prio_suite::{DivisionWarning, RECENT_RUNS};
use prio_techniques::{MissingEvidence, counted};

/// Why there is no plan.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The store lacks what a technique needs.
    #[error(
        "`{technique}` {missing}, which this store cannot give\n  record coverage with `prio run --coverage`, or try `--technique risk`"
    )]
    Missing {
        /// The technique's name.
        technique: String,
        /// What it needs.
        missing: MissingEvidence,
    },
    /// Past runs lack what the technique of this name needs.
    #[error("`--catch` cannot replay `{0}` on past runs")]
    CannotReplay(String),
}

/// What a plan could not do as asked.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Warning {
    /// The budget could not be kept, or keeps some tests out for good.
    #[error("{0}")]
    Budget(DivisionWarning),
    /// No order has been saved.
    #[error("there is no order to repeat, so every test runs in a new one")]
    NoOrderToRepeat,
    /// This many tests of the saved order are not listed.
    #[error("this command lacks {0} of the last run's tests")]
    LacksTests(usize),
    /// No agreement gives this many tests to any shard.
    #[error("this shard takes {} that no shard is known to have", counted(*.0, "test"))]
    Unclaimed(usize),
}

/// What a plan rests on.
#[derive(Debug, Clone, PartialEq)]
pub enum Note {
    /// The budget that past runs call for.
    Catch(Catch),
    /// This flag or setting of the user's gives the order.
    OrderedBy(String),
    /// The order of prio's has failed too often of late.
    KeepsOwnOrder,
    /// This many tests of other shards run here too.
    Borrowed(usize),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Catch(catch) => write!(f, "{catch}"),
            Self::OrderedBy(flag) => write!(f, "the tests keep the order that `{flag}` gives them"),
            Self::KeepsOwnOrder => write!(
                f,
                "the tests keep the runner's own order, as prio's has failed twice in {RECENT_RUNS} runs"
            ),
            Self::Borrowed(count) => {
                let tests = counted(*count, "test");
                write!(f, "also ran {tests} of other shards, which this shard's may need")
            }
        }
    }
}
