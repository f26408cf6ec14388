//! Removes what may be a secret from a store that was written before prio left those out.
//!
//! Formats 1 and 2 may hold literals, commands and the text of ignored files. The first write deletes
//! their traces, replaces each untracked file by a digest, and then writes the whole file anew to
//! clear the free pages, which takes room for two more copies of the store.
//!
//! A step cannot always be taken at once: git may be missing, or the disk full. So each stands in
//! the table `scrub` until it is done, and every write tries those that are left.

use rusqlite::Connection;

use crate::error::Cause;
use crate::scrub_step::ScrubStep;
use crate::tracking::Tracking;
use crate::{measured_files, sql};

/// For the transaction that upgrades a store. That drops its traces, which have literals and command
/// lines in them.
pub(crate) fn begin(db: &Connection) -> Result<(), Cause> {
    ScrubStep::Sources.plan(db)?;
    ScrubStep::FreePages.plan(db)
}

/// Leaves only a digest of each file that git does not track. It must be called within a transaction.
pub(crate) fn remove_untracked_text(db: &Connection, tracking: &dyn Tracking) -> Result<(), Cause> {
    if !ScrubStep::Sources.is_planned(db)? {
        return Ok(());
    }
    let mut untracked_files = Vec::new();
    let query = "SELECT number, git_commit FROM snapshot";
    for (snapshot, commit) in sql::pairs::<i64, Option<String>>(db, query, [])? {
        let paths = measured_files::paths_with_text(db, snapshot)?;
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        let Some(untracked) = tracking.untracked(commit.as_deref(), &paths) else {
            // Git cannot tell, so the step stays for a later write.
            return Ok(());
        };
        for path in untracked {
            untracked_files.push((snapshot, path));
        }
    }

    for (snapshot, path) in &untracked_files {
        measured_files::replace_by_digest(db, *snapshot, path)?;
    }
    if !untracked_files.is_empty() {
        measured_files::drop_unused_texts(db)?;
        ScrubStep::FreePages.plan(db)?;
    }
    ScrubStep::Sources.mark_done(db)
}

/// Writes the file anew from its rows alone. That takes room for a copy, and no transaction may be
/// open.
pub(crate) fn clear_free_pages(db: &Connection) -> Result<(), Cause> {
    if ScrubStep::FreePages.is_planned(db)? {
        db.execute_batch("VACUUM")?;
        ScrubStep::FreePages.mark_done(db)?;
    }
    Ok(())
}
