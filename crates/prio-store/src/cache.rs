//! The table `cache`, which saves reading a scope's runs again.
//!
//! An entry lists the runs and the tests that it was learnt from, and is used only if today's
//! lists begin with those. That one check covers late runs, pruning, other branches and newly
//! matched ids, so nothing ever has to invalidate an entry.

use prio_core::Memory;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use crate::branches::Branches;
use crate::error::Cause;
use crate::presence::Presence;
use crate::runs::{self, LoadedRun, RunHeader, RunReader};
use crate::test_index::{RowMatch, TestIndex};
use crate::{blob, sql};

/// Changes whenever the layout of [`CachedSummary`] or [`Presence`] does.
const CACHE_VERSION: u32 = 3;
/// How many branches of a scope keep an entry, besides the default branch.
const CACHED_BRANCHES: u32 = 3;

/// What some runs teach.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct CachedSummary {
    /// How the tests were numbered when it was learnt.
    matches: Vec<RowMatch>,
    pub(crate) memory: Memory,
    pub(crate) presence: Presence,
    pub(crate) runs: usize,
}

impl CachedSummary {
    fn learn(&mut self, loaded: &LoadedRun, branches: &Branches) {
        let counted = branches.includes(loaded.run.branch.as_deref());
        self.presence.learn(&loaded.run, counted, loaded.partial);
        if counted {
            self.memory.learn(&loaded.run);
            for &test in &loaded.deleted {
                self.presence.forget(test);
            }
        } else {
            self.memory.learn_costs(&loaded.run);
        }
        self.runs += 1;
    }
}

/// One of the runs that an entry was learnt from.
#[derive(PartialEq, Serialize, Deserialize)]
struct RunStamp {
    number: i64,
    failures_count: bool,
}

/// A row for the table.
pub(crate) struct Entry {
    /// Empty where no run is counted only because its branch is checked out.
    branch: String,
    stamps: Vec<u8>,
    summary: Vec<u8>,
}

impl Entry {
    /// Saves it in place of its branch's entry, and drops those of the branches least lately used.
    pub(crate) fn save(&self, db: &Connection, scope: &str) -> Result<(), Cause> {
        db.execute(
            "REPLACE INTO cache (scope, branch, version, runs, summary) VALUES (?, ?, ?, ?, ?)",
            params![scope, self.branch, version(), self.stamps, self.summary],
        )?;
        db.execute(
            "DELETE FROM cache WHERE number IN (SELECT number FROM cache
             WHERE scope = ? AND branch <> '' ORDER BY number DESC LIMIT -1 OFFSET ?)",
            params![scope, CACHED_BRANCHES],
        )?;
        Ok(())
    }
}

/// What all the runs of a scope teach.
pub(crate) struct UpToDate {
    pub(crate) summary: CachedSummary,
    /// How many runs the cache lacked, and so had to be read.
    pub(crate) runs_read: usize,
    /// What to save, if it lacked any.
    pub(crate) new_entry: Option<Entry>,
}

/// Takes the best entry of the cache, and learns the runs that came after it.
pub(crate) fn catch_up(
    db: &Connection,
    scope: &str,
    index: &TestIndex,
    branches: &Branches,
) -> Result<UpToDate, Cause> {
    let headers = runs::headers(db, scope, index)?;
    let mut stamps = Vec::with_capacity(headers.len());
    for header in &headers {
        let failures_count = branches.includes(header.run.branch.as_deref());
        stamps.push(RunStamp { number: header.number, failures_count });
    }
    let (cached_runs, mut summary) = longest_entry(db, scope, index, &stamps)?.unwrap_or_default();
    let runs_read = stamps.len() - cached_runs;
    if runs_read == 0 {
        return Ok(UpToDate { summary, runs_read, new_entry: None });
    }

    let branch = entry_branch(branches, &headers).to_owned();
    let reader = RunReader::new(db, index);
    for header in headers.into_iter().skip(cached_runs) {
        if let Some(loaded) = reader.load(header)? {
            summary.learn(&loaded, branches);
        }
    }
    summary.matches.clone_from(&index.matches);
    let entry = Entry { branch, stamps: blob::encode(&stamps), summary: blob::encode(&summary) };
    Ok(UpToDate { summary, runs_read, new_entry: Some(entry) })
}

/// Brings the cache up to date, so that a copy of the store that nobody may write is fast too.
pub(crate) fn refresh(
    db: &Connection,
    scope: &str,
    index: &TestIndex,
    branches: &Branches,
) -> Result<(), Cause> {
    if let Some(entry) = catch_up(db, scope, index, branches)?.new_entry {
        entry.save(db, scope)?;
    }
    Ok(())
}

/// A branch with no runs of its own shares the default branch's entry.
fn entry_branch<'a>(branches: &'a Branches, headers: &[RunHeader]) -> &'a str {
    let Some(branch) = branches.side_branch() else { return "" };
    let has_runs = headers.iter().any(|header| header.run.branch.as_deref() == Some(branch));
    if has_runs { branch } else { "" }
}

/// How many of `stamps` the best entry has learnt, and its summary. A damaged entry is ignored.
fn longest_entry(
    db: &Connection,
    scope: &str,
    index: &TestIndex,
    stamps: &[RunStamp],
) -> Result<Option<(usize, CachedSummary)>, Cause> {
    let query = "SELECT number, runs FROM cache WHERE scope = ? AND version = ?";
    let mut candidates = Vec::new();
    for (entry, packed) in sql::pairs::<i64, Vec<u8>>(db, query, params![scope, version()])? {
        if let Ok(learnt_from) = blob::decode::<Vec<RunStamp>>(&packed)
            && stamps.starts_with(&learnt_from)
        {
            candidates.push((learnt_from.len(), entry));
        }
    }
    candidates.sort_unstable();

    // Summaries are large, so only as many are read as it takes.
    for (cached_runs, entry) in candidates.into_iter().rev() {
        let query = "SELECT summary FROM cache WHERE number = ?";
        let packed: Vec<u8> = db.query_row(query, [entry], |row| row.get(0))?;
        if let Ok(summary) = blob::decode::<CachedSummary>(&packed)
            && index.matches.starts_with(&summary.matches)
        {
            return Ok(Some((cached_runs, summary)));
        }
    }
    Ok(None)
}

fn version() -> String {
    format!("{}.{CACHE_VERSION}", Memory::VERSION)
}
