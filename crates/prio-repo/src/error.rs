use prio_techniques::MissingEvidence;

use crate::record::RecordError;

/// Why a repository could not be surveyed, planned for or recorded in.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// `prio.toml` or a report is at fault.
    #[error(transparent)]
    File(#[from] prio_formats::Error),
    /// The store cannot be read or written.
    #[error(transparent)]
    Store(#[from] prio_store::Error),
    /// Reports cannot be recorded together, or with these flags.
    #[error(transparent)]
    Record(#[from] RecordError),
    /// A revision that the user named cannot be had.
    #[error("cannot use the revision `{revision}`: {cause}")]
    Revision {
        /// The revision, as it was named.
        revision: String,
        /// Why not.
        cause: String,
    },
    /// The store lacks what a technique needs.
    #[error(
        "`{technique}` {missing}, which this store cannot give\n  record coverage with `prio run --coverage`, or try `--technique risk`"
    )]
    Missing {
        /// The technique's name.
        technique: String,
        /// What it needs.
        missing: MissingEvidence,
    },
    /// Ctrl-C or a termination signal came.
    #[error("interrupted")]
    Interrupted,
    /// Reports or flags do not fit together.
    #[error("{0}")]
    Mismatch(String),
}

impl Error {
    /// Whether the user can mend it in a flag or a file.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::File(error) => error.is_bad_input(),
            Self::Store(error) => error.is_bad_input(),
            Self::Record(_) => true,
            Self::Interrupted => false,
            Self::Revision { .. } | Self::Missing { .. } | Self::Mismatch(_) => true,
        }
    }
}
