//! One `prio run` from start to end, and the questions that other commands ask of a suite. Not a
//! stable interface.
//!
//! [`run`] reads the work tree and the store, has `prio-impact` decide and `prio-plan` plan, starts
//! the runner, confirms its verdict, and saves what came of it. [`order`], [`select`] and
//! [`estimate`] take the same first steps and run nothing.

mod accounting;
mod analysis;
mod attempt;
mod confirm;
mod context;
mod destination;
mod diagnose;
mod error;
mod estimate;
mod evidence;
mod known;
mod options;
mod past_runs;
mod planner;
mod planning;
mod queries;
mod recording;
mod run;
mod selecting;
mod sharing;
mod stored_suite;
mod summary;
mod trials;
mod vouching;
mod warning;
mod words;

pub use confirm::{Doubt, Progress};
pub use destination::Recorded;
pub use diagnose::{Diagnosed, diagnose};
pub use error::Error;
pub use estimate::{Estimate, EstimatedCommit, estimate};
pub use options::RunOptions;
pub use past_runs::history_with_changes;
pub use queries::{MeasuredSuite, Ordered, Selected, measured_suite, order, select};
pub use run::run;
pub use sharing::{Depth, Trouble, fetch_accounts, fetch_history, fetch_left_out};
pub use stored_suite::{StoredSuite, Tests};
pub use summary::{Cut, Shadow, Summary};
pub use warning::{Note, Warning};
pub use words::{first_and_more, some_names};
