//! The files of each snapshot: the tables `source`, `snapshot_source` and `untracked`.
//!
//! The column `outline` holds a file's module.

use std::collections::{BTreeMap, BTreeSet};

use rusqlite::{Connection, params};

use crate::error::{Cause, Damage};
use crate::scrub_step::ScrubStep;
use crate::snapshot::{MeasuredText, Snapshot, Untracked};
use crate::tracking::Tracking;
use crate::{blob, sql};

/// A report of an earlier release has the text of every measured file, so each is checked here.
pub(crate) fn add(
    db: &Connection,
    number: i64,
    snapshot: &Snapshot,
    tracking: &dyn Tracking,
) -> Result<(), Cause> {
    let paths: Vec<&str> = snapshot.sources.keys().map(String::as_str).collect();
    let mut untracked = BTreeSet::new();
    if let Some(known) = tracking.untracked(snapshot.commit.as_deref(), &paths) {
        untracked = known;
    } else if !paths.is_empty() {
        // Git cannot tell now, so a later write has to ask again.
        ScrubStep::Sources.plan(db)?;
    }

    for (path, source) in &snapshot.sources {
        if untracked.contains(path) {
            add_untracked(db, number, path, &Untracked::of(&source.text))?;
        } else {
            add_tracked(db, number, path, source)?;
        }
    }
    for (path, file) in &snapshot.untracked {
        add_untracked(db, number, path, file)?;
    }
    Ok(())
}

fn add_tracked(
    db: &Connection,
    snapshot: i64,
    path: &str,
    source: &MeasuredText,
) -> Result<(), Cause> {
    // Snapshots share a text that has not changed between them.
    let row = params![checksum(source), source.module, source.text];
    let query = "SELECT number FROM source WHERE checksum = ? AND outline = ? AND text = ?";
    let number: i64 = match sql::first_value(db, query, row)? {
        Some(number) => number,
        None => db.prepare_cached("INSERT INTO source VALUES (NULL, ?, ?, ?)")?.insert(row)?,
    };
    let mut insert = db.prepare_cached("INSERT INTO snapshot_source VALUES (?, ?, ?)")?;
    insert.execute(params![snapshot, path, number])?;
    Ok(())
}

fn add_untracked(
    db: &Connection,
    snapshot: i64,
    path: &str,
    file: &Untracked,
) -> Result<(), Cause> {
    let packed = blob::encode(&(&file.digest, &file.module));
    let mut replace = db.prepare_cached("REPLACE INTO untracked VALUES (?, ?, ?)")?;
    replace.execute(params![snapshot, path, packed])?;
    Ok(())
}

pub(crate) fn load_tracked(
    db: &Connection,
    snapshot: i64,
) -> Result<BTreeMap<String, MeasuredText>, Cause> {
    // A text that is missing then shows as damage, where a plain join would leave its file out.
    let mut query = db.prepare_cached(
        "SELECT path, checksum, outline, text FROM snapshot_source
         LEFT JOIN source ON source = number WHERE snapshot = ?",
    )?;
    let mut rows = query.query([snapshot])?;
    let mut files = BTreeMap::new();
    while let Some(row) = rows.next()? {
        let expected: u32 = row.get(1)?;
        let source = MeasuredText { module: row.get(2)?, text: row.get(3)? };
        if checksum(&source) != expected {
            return Err(Damage::BadChecksum.into());
        }
        files.insert(row.get(0)?, source);
    }
    Ok(files)
}

pub(crate) fn load_untracked(
    db: &Connection,
    snapshot: i64,
) -> Result<BTreeMap<String, Untracked>, Cause> {
    let mut files = BTreeMap::new();
    if !sql::has_table(db, "untracked")? {
        return Ok(files);
    }
    let query = "SELECT path, packed FROM untracked WHERE snapshot = ?";
    for (path, packed) in sql::pairs::<String, Vec<u8>>(db, query, [snapshot])? {
        let (digest, module) = blob::decode(&packed)?;
        files.insert(path, Untracked { digest, module });
    }
    Ok(files)
}

/// The paths of the files whose text `snapshot` keeps.
pub(crate) fn paths_with_text(db: &Connection, snapshot: i64) -> Result<Vec<String>, Cause> {
    Ok(sql::values(db, "SELECT path FROM snapshot_source WHERE snapshot = ?", [snapshot])?)
}

/// The text itself stays until [`drop_unused_texts`].
pub(crate) fn replace_by_digest(db: &Connection, snapshot: i64, path: &str) -> Result<(), Cause> {
    let query = "SELECT text FROM snapshot_source JOIN source ON source = number
                 WHERE snapshot = ? AND path = ?";
    let text: String = db.query_row(query, params![snapshot, path], |row| row.get(0))?;
    add_untracked(db, snapshot, path, &Untracked::of(&text))?;
    let delete = "DELETE FROM snapshot_source WHERE snapshot = ? AND path = ?";
    db.execute(delete, params![snapshot, path])?;
    Ok(())
}

pub(crate) fn drop_unused_texts(db: &Connection) -> Result<(), Cause> {
    db.execute("DELETE FROM source WHERE number NOT IN (SELECT source FROM snapshot_source)", [])?;
    Ok(())
}

fn checksum(source: &MeasuredText) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&source.module);
    hasher.update(source.text.as_bytes());
    hasher.finalize()
}
