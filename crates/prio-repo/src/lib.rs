//! A repository's files, for the prio command. Not a stable interface.
//!
//! A [`Repository`] has `prio.toml` and what is checked out, and a [`Workspace`] the work tree.
//! [`Base`] finds the change that guides the order, and [`record`] adds reports to the store.

mod change;
mod checkout;
mod config;
mod coverage_traces;
mod error;
mod file_times;
mod git;
mod large_files;
mod measured;
mod moves;
mod record;
mod repository;
mod rules;
mod snapshot;
mod stale_classes;
mod stored_traces;
mod text;
mod tracking;
mod trees;
mod walk;
mod workspace;
mod worktrees;

pub use change::{
    Base, CodeChange, CommitEdits, FileChange, PastChanges, UnknownChange, differences_from,
    last_commits,
};
pub use checkout::{Checkout, variable};
pub use config::Config;
pub use coverage_traces::{UnusableCoverage, traces_of_coverage};
pub use error::Error;
pub use file_times::has_changed_since;
pub use git::{Commit, GitError};
pub use measured::measured_module;
pub use moves::follow_moved_files;
pub use record::{
    Job, RecordError, RecordOptions, RecordWarning, Recorded, RunReport, TwoReports, batch_of,
    join_parts, record, record_run,
};
pub use repository::Repository;
pub use rules::ProjectRules;
pub use snapshot::snapshot;
pub use stale_classes::source_newer_than_classes;
pub use stored_traces::{SavedTraces, StoredTraces, TracesUpdate};
pub use trees::WorkTree;
pub use workspace::Workspace;
pub use worktrees::default_store;
