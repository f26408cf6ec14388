//! What prio cannot do under nextest.

use std::io;
use std::path::PathBuf;

use crate::CannotControl;

/// Why prio leaves a nextest command as it is.
#[derive(Debug, thiserror::Error)]
pub(super) enum NextestError {
    #[error("the command is no `nextest run` that runs tests")]
    NotARun,
    #[error("`nextest list` failed with these flags")]
    NotListed,
    #[error("the tests to keep overflow a command line")]
    TooManyToKeep,
    #[error("nextest refused the run with prio's config")]
    ConfigRefused,
}

impl From<NextestError> for CannotControl {
    fn from(error: NextestError) -> Self {
        Self::particular(error)
    }
}

/// A run passed, and left no report at this path.
#[derive(Debug, thiserror::Error)]
#[error("nothing is recorded: nextest wrote no {}", .0.display())]
pub(super) struct MissingReport(pub(super) PathBuf);

/// Why a run that was asked for coverage has none.
#[derive(Debug, thiserror::Error)]
pub(super) enum CoverageError {
    #[error("under nextest that takes a POSIX shell")]
    NoShell,
    /// Older versions do not tell a target runner which test it runs.
    #[error("that takes cargo-nextest 0.9.116 or later")]
    NextestTooOld,
    #[error("no test left a profile; a target runner of the project's own displaces prio's")]
    NoProfiles,
    #[error(transparent)]
    Unreadable(#[from] io::Error),
}
