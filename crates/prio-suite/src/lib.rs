//! Turns a ranking of tests into a schedule for the prio command. Not a stable interface.
//!
//! A runner gives a [`Listing`]. A [`GroupedListing`] adds which of its tests belong together.
//! [`GroupedListing::divide`] says what runs here under a selection, a budget and a shard, and
//! [`GroupedListing::arrange`] makes a [`Schedule`] of that. Nothing here does I/O.
//!
//! ```
//! use prio_suite::{Granularity, GroupedListing, Listing, RankedTest, SetupCosts, TestId};
//!
//! // A marker ties the first two tests together.
//! let mut listing = Listing::of(["creates", "deletes", "adds"].map(TestId::new));
//! listing.tests[0].tie = Some("database".into());
//! listing.tests[1].tie = Some("database".into());
//!
//! let setup_costs = SetupCosts::new();
//! let grouped = GroupedListing::new(&listing, &setup_costs, &[], Granularity::Test);
//! let best_first =
//!     [1, 2, 0].map(|test| RankedTest { test, cost: 1.0, urgent: false, is_reached: false });
//! assert_eq!(grouped.arrange(&best_first).ids(&listing), ["creates", "deletes", "adds"]);
//! ```

mod aliases;
mod arrange;
mod diagnosis;
mod digest;
mod divide;
mod findings;
mod grouped;
mod id;
mod listing;
mod pairs;
mod renames;
mod schedule;
mod units;

pub use aliases::Aliases;
pub use arrange::RankedTest;
pub use diagnosis::{Diagnosis, FailureCause, Outcomes, Trials, find_needed_test};
pub use digest::{digest, hex_digest};
pub use divide::{Agreement, Division, DivisionWarning, Homes, Placement, Ranking};
pub use findings::{Finding, Findings, PastFinding, PastRun, RECENT_RUNS, RUNS_REMEMBERED};
pub use grouped::{GroupedListing, SetupCosts};
pub use id::{TestId, dotted};
pub use listing::{Environment, Granularity, Listing, Pin, Test};
pub use pairs::{Pair, PairReason};
pub use renames::{MovedFile, follow_moves, names_within_file};
pub use schedule::Schedule;
