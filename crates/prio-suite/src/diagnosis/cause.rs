//! What a diagnosis finds.

use crate::pairs::{Pair, PairReason};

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
    /// What to remember, if this is why `test` failed.
    pub fn pair(&self, test: &str) -> Option<Pair> {
        match self {
            Self::FailsAfter(other) | Self::FailsAfterSeveral(other) => Some(Pair {
                first: test.into(),
                second: other.clone(),
                reason: PairReason::SecondBreaksFirst,
            }),
            Self::Needs(other) => Some(Pair {
                first: other.clone(),
                second: test.into(),
                reason: PairReason::SecondNeedsFirst,
            }),
            _ => None,
        }
    }
}
