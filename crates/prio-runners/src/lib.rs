//! The test runner adapters behind the prio command. Not a stable interface.
//!
//! [`Runner::run`] starts the user's own command. Each runner process that it starts is a suite of
//! its own. Once that has listed its tests, a callback turns the [`Listing`] into a [`Schedule`];
//! the runner follows it, and what it reported comes back as a [`SuiteRun`]. The runner keeps its
//! stdout, its exit code and its configuration.

mod command;
mod exchange;
mod javascript;
mod listing;
mod nextest;
mod other;
mod process;
mod pytest;
mod runner;

pub use listing::{ListedTest, Listing, Place, Schedule};
pub use other::{check_glob, run_unchanged};
pub use runner::{Coverage, Error, Planner, Ran, Request, Runner, SuiteRun};
