//! A repository as evidence for the prio command. Not a stable interface.
//!
//! [`Repository::survey`] joins `prio.toml`, git and the store into evidence, and
//! [`Repository::plan`] makes a run of that. [`Repository::record`] adds reports to the store.

mod checkout;
mod config;
mod error;
mod estimate;
mod gather;
mod git;
mod moves;
mod plan;
mod record;
mod repository;
pub mod session;
mod snapshot;
mod source;
mod survey;
mod traces;
mod tracking;

pub use checkout::Checkout;
pub use config::Config;
pub use error::Error;
pub use estimate::{Estimate, EstimatedCommit};
pub use plan::{PlanOptions, Planned, PlannedTest};
pub use prio_impact::Reach;
pub use record::{RecordError, RecordOptions, RecordWarning, Recorded, RunReport, TwoReports};
pub use repository::Repository;
pub use survey::{Selection, Survey, Tests, Wanted};
