//! Why a command did not run, or not as planned.

use std::io;

/// The command did not start.
#[derive(Debug, thiserror::Error)]
#[error("cannot start `{program}`: {cause}")]
pub struct Error {
    pub(crate) program: String,
    pub(crate) cause: io::Error,
}

impl Error {
    /// The exit code that a shell gives for the same failure.
    pub fn code(&self) -> i32 {
        if self.cause.kind() == io::ErrorKind::NotFound { 127 } else { 126 }
    }
}

/// Why a runner gave up. No test has run by then.
#[derive(Debug, thiserror::Error)]
pub enum CannotControl {
    /// The command does not start, with or without prio.
    #[error(transparent)]
    NotStarted(#[from] Error),
    /// There is no room for what prio hands the runner.
    #[error("prio cannot write its temporary files ({0})")]
    TemporaryFiles(#[from] io::Error),
    /// A cause that only one runner has. Its type lies in that runner's folder.
    #[error(transparent)]
    Particular(Box<dyn std::error::Error + Send + Sync>),
}

impl CannotControl {
    pub(crate) fn particular(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Particular(Box::new(cause))
    }
}
