//! The history that a team shares in a bucket. `layout.rs` names its objects.
//!
//! The store stays the only thing that plans are made from. It takes in what is new before a plan,
//! and a job's results go up afterwards, through an outbox that outlives a failure.

mod accounts;
mod before_plan;
mod fetch;
mod layout;
mod queries;
mod remote;
mod send;
mod shards;
mod traces;
mod trouble;
mod upkeep;

pub(crate) use before_plan::Sharing;
pub use queries::{Depth, fetch_accounts, fetch_history, fetch_left_out};
pub(crate) use send::{SavedRun, Sender};
pub use trouble::Trouble;
