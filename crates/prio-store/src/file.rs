//! The one connection that a store has to its file.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

use crate::error::Cause;

/// How long to wait for other writers, each of which may be recording years of history.
pub(crate) const BUSY_TIMEOUT: Duration = Duration::from_secs(300);

/// What a store may do to its file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    ReadOnly,
    /// Write to a store that is there, but make none.
    Existing,
    Create,
}

#[derive(Debug)]
pub(crate) struct OpenFile {
    pub(crate) db: Connection,
    absolute_path: PathBuf,
    id: Option<FileId>,
}

impl OpenFile {
    /// The default rollback journal is kept: unlike a write-ahead log, it leaves one file at rest,
    /// which a CI cache can copy and a read-only folder can hold.
    pub(crate) fn connect(path: &Path, access: Access) -> Result<Self, Cause> {
        if path.is_dir() {
            return Err(Cause::Folder);
        }
        // Even a reader asks to write, so that SQLite can undo what a killed writer left half done.
        // SQLite falls back to reading where it may not write.
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        if access == Access::Create {
            flags |= OpenFlags::SQLITE_OPEN_CREATE;
        }
        // To SQLite, a relative path such as `:memory:` or `file:x` means something else.
        let absolute_path = path::absolute(path)?;
        let db = Connection::open_with_flags(&absolute_path, flags)?;
        let id = FileId::of(&absolute_path);
        if access == Access::Create {
            tracing::debug!(path = %path.display(), "opened the store to write");
        } else {
            let read_only = access == Access::ReadOnly;
            tracing::debug!(path = %path.display(), read_only, "opened the store to read");
        }

        db.busy_timeout(BUSY_TIMEOUT)?;
        db.pragma_update(None, "foreign_keys", true)?;
        // What is deleted is overwritten, or a copy of the file would still have it.
        db.pragma_update(None, "secure_delete", true)?;
        Ok(Self { db, absolute_path, id })
    }

    /// Whether the path still leads to the file that was opened.
    pub(crate) fn is_still_at_its_path(&self) -> bool {
        self.id.is_some() && self.id == FileId::of(&self.absolute_path)
    }
}

/// Tells a file from one that took its place. No other file gets the inode of one that is open.
///
/// It comes from the metadata alone: to close a second handle would release SQLite's locks.
#[derive(Debug, PartialEq, Eq)]
struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    #[cfg(unix)]
    fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;

        let metadata = fs::metadata(path).ok()?;
        Some(Self { device: metadata.dev(), inode: metadata.ino() })
    }

    /// Windows lets nobody delete or replace a file that SQLite has open.
    #[cfg(not(unix))]
    fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok()?;
        Some(Self { device: 0, inode: 0 })
    }
}
