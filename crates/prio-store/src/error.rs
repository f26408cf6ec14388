//! Why a store could not be read or written.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;
use rusqlite::ffi::SQLITE_IOERR_WRITE;

/// Why a store could not be read or written. A write that fails leaves the store as it was.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Error {
    path: PathBuf,
    cause: Cause,
}

impl Error {
    /// Whether the user can mend it with a flag or another file, as opposed to a fault of the machine.
    pub fn is_bad_input(&self) -> bool {
        !matches!(
            self.cause,
            Cause::ReadOnly | Cause::Full | Cause::Busy | Cause::Sqlite(_) | Cause::Io(_)
        )
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error(
        "this store has format {0}, from a newer prio, and was left untouched\n  \
         upgrade prio, or name another store with `--store`"
    )]
    Newer(i32),
    #[error("this is another program's database, and not a store\n  name another with `--store`")]
    Foreign,
    #[error("this is a folder, and a store is a file\n  name one, such as `--store history.db`")]
    Folder,
    #[error(
        "the store is damaged ({0}), and was left untouched\n  \
         restore a copy, or move it away to start a new one"
    )]
    Damaged(Damage),
    #[error(
        "the store or its folder is read-only or cannot be opened, so nothing was written\n  \
         check their permissions, or name another store with `--store`"
    )]
    ReadOnly,
    #[error(
        "the disk is full or refused a write, so the store is as it was\n  \
         free some space, and try again"
    )]
    Full,
    #[error("another program has kept the store locked for minutes\n  try again when it is done")]
    Busy,
    #[error("the store has several scopes: {}\n  choose one with `--scope`", quoted(.0))]
    SeveralScopes(Vec<String>),
    #[error("the store has no scope '{asked}'; it has {}", quoted(known))]
    UnknownScope { asked: String, known: Vec<String> },
    #[error(transparent)]
    Sqlite(rusqlite::Error),
    #[error(transparent)]
    Io(io::Error),
}

/// What showed that a store is damaged.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Damage {
    #[error("a checksum does not match")]
    BadChecksum,
    #[error("there is no format {0}")]
    UnknownFormat(i32),
    #[error("a path is missing")]
    MissingPath,
    #[error("a test is missing")]
    MissingTest,
    #[error("a result has no outcome")]
    UnknownOutcome,
    #[error("a finding is of no known kind")]
    UnknownFinding,
    #[error(transparent)]
    Sqlite(rusqlite::Error),
}

impl Cause {
    pub(crate) fn at(self, path: &Path) -> Error {
        Error { path: path.into(), cause: self }
    }
}

fn quoted(scopes: &[String]) -> String {
    if scopes.is_empty() {
        return "none".into();
    }
    let quoted: Vec<String> = scopes.iter().map(|scope| format!("'{scope}'")).collect();
    quoted.join(", ")
}

impl From<Damage> for Cause {
    fn from(damage: Damage) -> Self {
        Self::Damaged(damage)
    }
}

impl From<rusqlite::Error> for Cause {
    fn from(error: rusqlite::Error) -> Self {
        // A quota or a limit on file size shows as a failed write.
        if error.sqlite_extended_error_code() == Some(SQLITE_IOERR_WRITE) {
            return Self::Full;
        }
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                Self::ReadOnly
            }
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            // The queries are fixed, so a missing table or a value of the wrong type is damage.
            Some(
                ErrorCode::DatabaseCorrupt
                | ErrorCode::NotADatabase
                | ErrorCode::ConstraintViolation
                | ErrorCode::Unknown,
            )
            | None => Self::Damaged(Damage::Sqlite(error)),
            Some(_) => Self::Sqlite(error),
        }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Self::ReadOnly,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                Self::Full
            }
            _ => Self::Io(error),
        }
    }
}
