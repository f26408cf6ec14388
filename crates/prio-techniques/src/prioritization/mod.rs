//! The techniques that order a suite. Each is one file and is listed here.

mod adaptive_random;
mod additional;
mod bm25;
mod changed_first;
mod fast;
mod fastest_first;
mod genetic;
mod latest_failure;
mod original;
mod pytest_ranking;
mod random;
mod recently_failed;
mod risk;
mod technique;
mod total;

use prio_core::Level::{Branch, Function, Statement};

use self::additional::Additional;
use self::changed_first::ChangedFirst;
pub use self::risk::{Risk, Tuning};
pub use self::technique::Technique;
use self::total::Total;
use crate::criterion::Criterion::{Elements, FaultIndex};

/// prio's own technique, which orders by the expected severity found per cost, from whatever
/// evidence there is. Its orders may improve from one release to the next.
pub const RISK: &dyn Technique = &Risk(Tuning::CHOSEN);

/// Every built-in technique. Ties go to the earlier test in the suite.
pub const TECHNIQUES: &[&dyn Technique] = &[
    &original::Original,
    &random::Random,
    &fastest_first::FastestFirst,
    &recently_failed::RecentlyFailed,
    &Total("st-total", Elements(Statement)),
    &Total("br-total", Elements(Branch)),
    &Total("fn-total", Elements(Function)),
    &Total("fn-fi-total", FaultIndex),
    &Additional("st-addtl", Elements(Statement)),
    &Additional("br-addtl", Elements(Branch)),
    &Additional("fn-addtl", Elements(Function)),
    &Additional("fn-fi-addtl", FaultIndex),
    RISK,
    &ChangedFirst("st-changed-addtl", Statement),
    &ChangedFirst("fn-changed-addtl", Function),
    &adaptive_random::AdaptiveRandom,
    &genetic::Genetic,
    &fast::FastPairwise,
    &pytest_ranking::PytestRanking,
    &latest_failure::LatestFailure,
    &bm25::Bm25,
    &bm25::ChangedBm25,
];

/// The built-in technique of this name.
pub fn technique(name: &str) -> Option<&'static dyn Technique> {
    TECHNIQUES.iter().copied().find(|technique| technique.name() == name)
}
