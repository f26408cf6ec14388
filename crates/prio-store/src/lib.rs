//! The history of a repository's test runs, in one SQLite file.
//!
//! The crate serves the `prio` binary and is no stable interface, but
//! the file's format is. `format_1.sql` and the files after it define the tables, and `blob.rs` what
//! a blob is. `cache`, the columns named `outline` and `traces.packed` are no part of the format:
//! they carry their own versions, and are rebuilt when those differ.
//!
//! [`Store::record`] adds a [`Batch`] to a scope. [`Store::history`] gives the scope's runs back,
//! and [`Store::summary`] what ordering needs of them, without reading them again.

mod accounts;
mod blob;
mod branches;
mod cache;
mod choose_scope;
mod coverage;
mod error;
mod exchange;
mod file;
mod findings;
mod format;
mod history;
mod hits;
mod listed;
mod measured_files;
mod pack;
mod presence;
mod prune;
mod record;
mod renames;
mod results;
mod run_notes;
mod runner_notes;
mod runs;
mod scopes;
mod scrub;
mod scrub_step;
mod snapshot;
mod sql;
mod store;
mod summary;
mod test_index;
mod test_rows;
mod traces;
mod tracking;

pub use branches::Branches;
pub use error::Error;
pub use hits::Detail;
pub use pack::{BadPack, Pack};
pub use prune::Pruned;
pub use record::Batch;
pub use scopes::UNSCOPED;
pub use snapshot::{MeasuredText, Snapshot, Untracked};
pub use store::Store;
pub use summary::Summary;
pub use traces::{Choice, Choose, PassingState};
pub use tracking::Tracking;
