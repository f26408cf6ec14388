//! Opening a store, and the transactions that everything else goes through.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::Connection;

use crate::error::{Cause, Error};
use crate::file::{Access, BUSY_TIMEOUT, OpenFile};
use crate::tracking::{NoRepository, Tracking};
use crate::{format, scrub, sql};

const FOLDER: &str = ".prio";

/// An open store. Any number of processes may use one at once.
///
/// It has at most one connection to its file, and holds no lock between calls. So it can stay open
/// while tests run, and each call sees all that was written before.
#[derive(Debug)]
pub struct Store {
    path: PathBuf,
    access: Access,
    /// Unset for as long as the file is missing.
    file: OnceCell<OpenFile>,
    /// An empty store in memory, which is read in place of a missing or blank file.
    empty: OnceCell<Connection>,
    tracking: Box<dyn Tracking>,
}

impl Store {
    /// Where the store of the repository at `root` lies, unless the user names another.
    pub fn default_path(root: &Path) -> PathBuf {
        root.join(FOLDER).join("history.db")
    }

    /// Opens the store for writing, and makes it and its folder if they are missing.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let store = Self::new(path.as_ref(), Access::Create);
        store.create_file().map_err(|cause| cause.at(&store.path))?;
        Ok(store)
    }

    /// Opens the store if there is one. A missing file is not made, and reads as an empty store
    /// until somebody else makes it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_existing(path.as_ref(), Access::Existing)
    }

    /// Like [`Self::open`], but refuses every write, and does not even refresh the cache.
    pub fn open_read_only(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_existing(path.as_ref(), Access::ReadOnly)
    }

    /// Has writes keep the text of only the files that git tracks. Without this they keep all that
    /// they find or are given, until a write that can tell.
    pub fn with_tracking(self, tracking: impl Tracking + 'static) -> Self {
        Self { tracking: Box::new(tracking), ..self }
    }

    /// The file, which may not exist.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the file was deleted or replaced since it was opened, as by a test that runs
    /// `git clean`. This value then still has the old file, so open the store anew.
    pub fn is_stale(&self) -> bool {
        self.file.get().is_some_and(|file| !file.is_still_at_its_path())
    }

    pub(crate) fn tracking(&self) -> &dyn Tracking {
        &*self.tracking
    }

    /// Runs `work` on one consistent state of the store.
    pub(crate) fn read<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, Cause>,
    ) -> Result<T, Error> {
        let db = self.db_to_read().map_err(|cause| cause.at(&self.path))?;
        sql::in_read_transaction(db, work).map_err(|cause| cause.at(&self.path))
    }

    /// Runs `work` as the only writer. All of it lands, or none.
    pub(crate) fn write<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, Cause>,
    ) -> Result<T, Error> {
        let db = self.db_to_write().map_err(|cause| cause.at(&self.path))?;
        let written = sql::in_write_transaction(db, |db| {
            format::upgrade(db)?;
            scrub::remove_untracked_text(db, self.tracking())?;
            work(db)
        });
        let value = written.map_err(|cause| cause.at(&self.path))?;
        // The work has landed, so this is no reason to fail. The next write tries again.
        let _ = scrub::clear_free_pages(db);
        Ok(value)
    }

    /// A write that only saves later work, and so neither waits nor fails. It leaves a store of an
    /// older format alone, since the first write to one has to scrub it.
    pub(crate) fn write_if_possible(&self, work: impl FnOnce(&Connection) -> Result<(), Cause>) {
        let Some(OpenFile { db, .. }) = self.file.get() else { return };
        if self.access == Access::ReadOnly {
            return;
        }
        let _ = db.busy_timeout(Duration::ZERO);
        if matches!(format::is_current(db), Ok(true)) {
            let _ = sql::in_write_transaction(db, work);
        }
        let _ = db.busy_timeout(BUSY_TIMEOUT);
    }

    /// Gives free pages back to the disk. That takes room for a copy; without it, they are reused.
    pub(crate) fn shrink_if_possible(&self) {
        if let Some(file) = self.file.get() {
            let _ = file.db.execute_batch("VACUUM");
        }
    }

    fn new(path: &Path, access: Access) -> Self {
        Self {
            path: path.into(),
            access,
            file: OnceCell::new(),
            empty: OnceCell::new(),
            tracking: Box::new(NoRepository),
        }
    }

    fn open_existing(path: &Path, access: Access) -> Result<Self, Error> {
        let store = Self::new(path, access);
        // A file that is no store is refused now, and not at the first read.
        store.existing_db().map_err(|cause| cause.at(path))?;
        Ok(store)
    }

    fn create_file(&self) -> Result<(), Cause> {
        make_folder(&self.path)?;
        let db = self.connect()?;
        if format::is_blank(db)? {
            // Another process may get there first, which does no harm.
            sql::in_write_transaction(db, format::upgrade)?;
        }
        Ok(())
    }

    /// The connection to the file, which the first call makes.
    fn connect(&self) -> Result<&Connection, Cause> {
        if let Some(file) = self.file.get() {
            return Ok(&file.db);
        }
        let file = OpenFile::connect(&self.path, self.access)?;
        Ok(&self.file.get_or_init(|| file).db)
    }

    /// The connection to the file, unless that is still missing or blank.
    fn existing_db(&self) -> Result<Option<&Connection>, Cause> {
        if self.file.get().is_none() && !self.path.try_exists()? {
            return Ok(None);
        }
        let db = self.connect()?;
        if format::is_blank(db)? {
            return Ok(None);
        }
        Ok(Some(db))
    }

    fn db_to_read(&self) -> Result<&Connection, Cause> {
        if let Some(db) = self.existing_db()? {
            return Ok(db);
        }
        if let Some(empty) = self.empty.get() {
            return Ok(empty);
        }
        tracing::debug!(path = %self.path.display(), "found no store, so it reads as empty");
        let empty = Connection::open_in_memory()?;
        sql::in_write_transaction(&empty, format::upgrade)?;
        Ok(self.empty.get_or_init(|| empty))
    }

    fn db_to_write(&self) -> Result<&Connection, Cause> {
        match self.access {
            Access::ReadOnly => Err(Cause::ReadOnly),
            Access::Existing => self.existing_db()?.ok_or(Cause::ReadOnly),
            Access::Create => self.connect(),
        }
    }
}

/// Only prio's own folder ignores itself: one that the user named may hold their files.
fn make_folder(path: &Path) -> Result<(), Cause> {
    let Some(folder) = path.parent() else { return Ok(()) };
    fs::create_dir_all(folder)?;
    let ignore = folder.join(".gitignore");
    // An empty one was left by a process that was killed while it wrote it.
    let is_ignored = ignore.metadata().is_ok_and(|file| file.len() > 0);
    if folder.ends_with(FOLDER) && !is_ignored {
        fs::write(ignore, "*\n")?;
    }
    Ok(())
}
