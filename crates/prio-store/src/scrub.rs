//! Removes what may be a secret from a store that was written before prio left those out.
//!
//! A step cannot always be taken at once: git may be missing, or the disk full. So each stands in
//! the table `scrub` until it is done, and every write tries those that are left.

use rusqlite::{Connection, params};

use crate::coverage::{self, Untracked};
use crate::error::Cause;
use crate::format::rows_if_any;
use crate::sql::rows;
use crate::tracking::Tracking;

#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// Some sources may be of files that git does not track.
    Sources,
    /// Text that was deleted may still lie in the file.
    FreePages,
}

impl Step {
    fn name(self) -> &'static str {
        match self {
            Self::Sources => "sources",
            Self::FreePages => "free pages",
        }
    }

    pub(crate) fn plan(self, db: &Connection) -> Result<(), Cause> {
        db.execute("INSERT OR IGNORE INTO scrub VALUES (?)", [self.name()])?;
        Ok(())
    }

    fn is_planned(self, db: &Connection) -> Result<bool, Cause> {
        let query = "SELECT 1 FROM scrub WHERE step = ?";
        Ok(!rows_if_any::<(i64,)>(db, "scrub", query, [self.name()])?.is_empty())
    }

    fn mark_done(self, db: &Connection) -> Result<(), Cause> {
        db.execute("DELETE FROM scrub WHERE step = ?", [self.name()])?;
        Ok(())
    }
}

/// For the transaction that upgrades a store. Its traces have literals and command lines in them.
pub(crate) fn begin(db: &Connection) -> Result<(), Cause> {
    db.execute("DELETE FROM traces", [])?;
    Step::Sources.plan(db)?;
    Step::FreePages.plan(db)
}

/// Leaves only a digest of each file that git does not track. It must be called within a transaction.
pub(crate) fn remove_untracked_text(db: &Connection, tracking: &dyn Tracking) -> Result<(), Cause> {
    if !Step::Sources.is_planned(db)? {
        return Ok(());
    }
    let snapshots: Vec<(i64, Option<String>)> =
        rows(db, "SELECT number, git_commit FROM snapshot", [])?;
    let mut found = Vec::new();
    for (snapshot, commit) in snapshots {
        let paths: Vec<(String,)> =
            rows(db, "SELECT path FROM snapshot_source WHERE snapshot = ?", [snapshot])?;
        let paths: Vec<&str> = paths.iter().map(|(path,)| path.as_str()).collect();
        let Some(untracked) = tracking.untracked(commit.as_deref(), &paths) else { return Ok(()) };
        found.extend(untracked.into_iter().map(|path| (snapshot, path)));
    }
    for (snapshot, path) in &found {
        replace_by_digest(db, *snapshot, path)?;
    }
    if !found.is_empty() {
        coverage::drop_unused_sources(db)?;
        Step::FreePages.plan(db)?;
    }
    Step::Sources.mark_done(db)
}

fn replace_by_digest(db: &Connection, snapshot: i64, path: &str) -> Result<(), Cause> {
    let query = "SELECT text FROM snapshot_source JOIN source ON source = number
                 WHERE snapshot = ? AND path = ?";
    let text: String = db.query_row(query, params![snapshot, path], |row| row.get(0))?;
    coverage::add_untracked(db, snapshot, path, &Untracked::of(&text))?;
    let query = "DELETE FROM snapshot_source WHERE snapshot = ? AND path = ?";
    db.execute(query, params![snapshot, path])?;
    Ok(())
}

/// Writes the file anew from its rows alone. That takes room for a copy, and no transaction may be
/// open.
pub(crate) fn clear_free_pages(db: &Connection) -> Result<(), Cause> {
    if Step::FreePages.is_planned(db)? {
        db.execute_batch("VACUUM")?;
        Step::FreePages.mark_done(db)?;
    }
    Ok(())
}
