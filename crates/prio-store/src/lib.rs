//! The history of a repository's test runs, in one SQLite file.
//!
//! The crate serves the `prio` binary and is no stable interface, but
//! the file's format is: `docs/store.md` describes it.
//!
//! [`Store::record`] adds a [`Batch`] to a scope. [`Store::history`] gives the scope's runs back,
//! and [`Store::summary`] what ordering needs of them, without reading them again.

mod blob;
mod coverage;
mod error;
mod file;
mod findings;
mod format;
mod identity;
mod presence;
mod prune;
mod record;
mod renames;
mod run_notes;
mod runner_notes;
mod runs;
mod scopes;
mod scrub;
mod sql;
mod store;
mod summary;
mod traces;
mod tracking;

pub use coverage::{Detail, MeasuredText, Snapshot, Untracked};
pub use error::Error;
pub use prune::Pruned;
pub use record::Batch;
pub use scopes::UNSCOPED;
pub use store::Store;
pub use summary::{Branches, Summary};
pub use tracking::Tracking;
