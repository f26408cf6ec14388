//! Turns a ranking of tests into a schedule for the prio command. Not a stable interface.
//!
//! A runner gives a [`Listing`]. A [`GroupedListing`] adds which of its tests belong together.
//! [`GroupedListing::divide`] says what runs here under a selection, a budget and a shard, and
//! [`GroupedListing::arrange`] makes a [`Schedule`] of that. Nothing here does I/O.

mod arrange;
mod diagnosis;
mod digest;
mod divide;
mod findings;
mod id;
mod listing;
mod own_order;
mod pairs;
mod renames;
mod schedule;
mod suite;
mod units;

pub use arrange::RankedTest;
pub use diagnosis::{Diagnosis, FailureCause, Outcomes, Trials, find_needed_test};
pub use digest::{digest, hex_digest};
pub use divide::{Division, DivisionWarning, Placement, Ranking};
pub use findings::{Finding, Findings, PastFinding, PastRun, RECENT_RUNS, RUNS_REMEMBERED};
pub use id::{Aliases, TestId, dotted};
pub use listing::{Environment, Granularity, Listing, Pin, Test};
pub use pairs::{Pair, PairReason};
pub use renames::{MovedFile, follow_moves, names_within_file};
pub use schedule::Schedule;
pub use suite::{GroupedListing, SetupCosts};
