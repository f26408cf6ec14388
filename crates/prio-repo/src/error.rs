use crate::git::GitError;
use crate::record::RecordError;

/// Why a repository could not be read or recorded in.
#[derive(Debug, thiserror::Error)]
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
    /// The variable names no bucket.
    #[error("PRIO_REMOTE: {0}")]
    Remote(prio_bucket::BadAddress),
    /// A revision that the user named cannot be had.
    #[error("cannot use the revision `{revision}`: {cause}")]
    Revision {
        /// The revision, as it was named.
        revision: String,
        /// Why not.
        cause: GitError,
    },
}

impl Error {
    pub(crate) fn revision(revision: &str, cause: GitError) -> Self {
        Self::Revision { revision: revision.into(), cause }
    }

    /// Whether the user can mend it in a flag or a file.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::File(error) => error.is_bad_input(),
            Self::Store(error) => error.is_bad_input(),
            Self::Record(_) | Self::Remote(_) | Self::Revision { .. } => true,
        }
    }
}
