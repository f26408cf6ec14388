//! What ordering needs of a scope's runs, and the cache that saves reading them again.
//!
//! A cache entry lists the runs and the tests that it was learnt from, and is used only if today's
//! lists begin with those. That one check covers late runs, pruning, other branches and newly
//! matched ids, so nothing ever has to invalidate an entry.

use std::collections::BTreeSet;

use foldhash::HashMap;
use prio_core::{Ids, Memory};
use prio_suite::{Granularity, Listing};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use crate::error::{Cause, Error};
use crate::identity::{self, Roster};
use crate::presence::Presence;
use crate::sql::rows;
use crate::{Store, blob, runs};

/// Changes whenever [`Learnt`] or [`Presence`] does.
const CACHE_VERSION: u32 = 3;
/// How many branches of a scope keep an entry, besides the default branch.
const CACHED_BRANCHES: u32 = 3;

/// Whose failures count: those of these two branches, and of runs with no branch.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Branches {
    /// The default branch. Where it is not known, every run counts.
    pub default: Option<String>,
    /// The branch that is checked out.
    pub current: Option<String>,
}

impl Branches {
    pub(crate) fn count(&self, branch: &Option<String>) -> bool {
        self.default.is_none() || [&None, &self.default, &self.current].contains(&branch)
    }
}

/// What a scope's runs say about its tests.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Summary {
    /// Every test that was ever recorded or listed.
    pub tests: Ids,
    /// Each one's file, where that is known.
    pub files: Vec<Option<String>>,
    /// Each one's track record.
    pub memory: Memory,
    /// The tests that are in the suite today, as they first appeared.
    pub current: Vec<usize>,
    /// How many runs the scope has, on any branch.
    pub runs: usize,
    /// For a runner's scope, the tests that were recorded with no scope and that it never listed.
    pub unmatched: Vec<String>,
    /// What the ids stand for.
    pub granularity: Granularity,
    aliases: HashMap<String, usize>,
    lacks_files: bool,
    /// Whether a runner has named the files, which are then paths from the root.
    is_a_runners: bool,
    skipped: BTreeSet<usize>,
}

impl Summary {
    /// The number of the test that has `id` as its own id or as its JUnit id.
    pub fn find(&self, id: &str) -> Option<usize> {
        identity::find(&self.tests, &self.aliases, id)
    }

    /// Whether the runner itself skipped `test` the last time.
    pub fn skipped_last(&self, test: usize) -> bool {
        self.skipped.contains(&test)
    }

    /// Takes out of [`Self::current`] the tests that the last run lacked and whose files are gone.
    /// Where no test's file exists, the store has come without its checkout, and nothing goes.
    pub fn forget_deleted(&mut self, exists: impl Fn(&str) -> bool) {
        let is_deleted = |test: usize| {
            self.memory.track_record(test).runs_since_run() != Some(0)
                && self.files[test].as_deref().is_some_and(|file| !exists(file))
        };
        if self.is_a_runners && self.files.iter().flatten().any(|file| exists(file)) {
            self.current = self.current.iter().copied().filter(|&it| !is_deleted(it)).collect();
        }
    }

    /// Whether the runner orders files, and the recorded reports are no help since they name none.
    pub fn lacks_files(&self) -> bool {
        self.lacks_files
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Learnt {
    places: Vec<(i64, Option<usize>)>,
    memory: Memory,
    presence: Presence,
    runs: usize,
}

/// Each run's number, oldest first, and whether its failures count.
type Stamp = Vec<(i64, bool)>;

/// A row for the table `cache`.
struct Entry {
    /// Empty where no run is counted only because its branch is checked out.
    branch: String,
    runs: Vec<u8>,
    summary: Vec<u8>,
}

impl Store {
    /// The summary of `scope`, as seen from `branches`. A `listing` counts as if it had been
    /// recorded, so that old reports order a runner's first run, and it is not stored.
    pub fn summary(
        &self,
        scope: &str,
        branches: &Branches,
        listing: Option<&Listing>,
    ) -> Result<Summary, Error> {
        let (roster, (learnt, entry)) = self.read(|db| {
            let roster = Roster::load(db, scope, listing)?;
            let learnt = learn(db, scope, &roster, branches)?;
            Ok((roster, learnt))
        })?;
        if let Some(entry) = entry {
            self.write_if_possible(|db| save(db, scope, &entry));
        }
        let no_file = roster.unmatched.iter().any(|case| case.file.is_none());
        Ok(Summary {
            lacks_files: roster.granularity == Granularity::File
                && roster.taken_over == 0
                && no_file,
            tests: roster.tests,
            files: roster.files,
            memory: learnt.memory,
            current: learnt.presence.current(),
            is_a_runners: roster.takes_over,
            skipped: learnt.presence.skipped,
            runs: learnt.runs,
            unmatched: roster.unmatched.into_iter().map(|test| test.text).collect(),
            granularity: roster.granularity,
            aliases: roster.aliases,
        })
    }
}

/// Brings the cache up to date, so that a copy of the store that nobody may write is fast too.
pub(crate) fn refresh(
    db: &Connection,
    scope: &str,
    roster: &Roster,
    branches: &Branches,
) -> Result<(), Cause> {
    let (_, entry) = learn(db, scope, roster, branches)?;
    entry.map_or(Ok(()), |entry| save(db, scope, &entry))
}

/// What all the runs teach, and an entry for the cache if it lacked some of that.
fn learn(
    db: &Connection,
    scope: &str,
    roster: &Roster,
    branches: &Branches,
) -> Result<(Learnt, Option<Entry>), Cause> {
    let headers = runs::headers(db, scope, roster)?;
    let stamp: Stamp =
        headers.iter().map(|header| (header.number, branches.count(&header.run.branch))).collect();
    let has_runs =
        |branch: &String| headers.iter().any(|it| it.run.branch.as_ref() == Some(branch));
    let is_side = branches.default.is_some() && branches.current != branches.default;
    let branch = branches.current.clone().filter(|it| is_side && has_runs(it)).unwrap_or_default();

    let (known, mut learnt) = longest_cached(db, scope, roster, &stamp)?.unwrap_or_default();
    if known == stamp.len() {
        return Ok((learnt, None));
    }
    runs::visit(db, roster, headers.into_iter().skip(known), |header| {
        let counted = branches.count(&header.run.branch);
        match counted {
            true => learnt.memory.learn(&header.run),
            false => learnt.memory.learn_costs(&header.run),
        }
        learnt.presence.learn(&header.run, counted, header.partial);
        header.deleted.iter().filter(|_| counted).for_each(|&test| learnt.presence.forget(test));
        learnt.runs += 1;
    })?;
    learnt.places.clone_from(&roster.places);
    let entry = Entry { branch, runs: blob::seal(&stamp), summary: blob::seal(&learnt) };
    Ok((learnt, Some(entry)))
}

/// The entry that has learnt most of `stamp`, and how many runs that is. A damaged one is ignored.
fn longest_cached(
    db: &Connection,
    scope: &str,
    roster: &Roster,
    stamp: &Stamp,
) -> Result<Option<(usize, Learnt)>, Cause> {
    let query = "SELECT number, runs FROM cache WHERE scope = ? AND version = ?";
    let usable = |(number, runs): (i64, Vec<u8>)| {
        let runs: Stamp = blob::open(&runs).ok()?;
        stamp.starts_with(&runs).then_some((runs.len(), number))
    };
    let entries = rows(db, query, params![scope, version()])?;
    let mut entries: Vec<_> = entries.into_iter().filter_map(usable).collect();
    entries.sort_unstable();
    for (known, number) in entries.into_iter().rev() {
        let query = "SELECT summary FROM cache WHERE number = ?";
        let summary: Vec<u8> = db.query_row(query, [number], |row| row.get(0))?;
        match blob::open::<Learnt>(&summary) {
            Ok(learnt) if roster.places.starts_with(&learnt.places) => {
                return Ok(Some((known, learnt)));
            }
            _ => {}
        }
    }
    Ok(None)
}

fn save(db: &Connection, scope: &str, entry: &Entry) -> Result<(), Cause> {
    db.execute(
        "REPLACE INTO cache (scope, branch, version, runs, summary) VALUES (?, ?, ?, ?, ?)",
        params![scope, entry.branch, version(), entry.runs, entry.summary],
    )?;
    db.execute(
        "DELETE FROM cache WHERE number IN (SELECT number FROM cache
         WHERE scope = ? AND branch <> '' ORDER BY number DESC LIMIT -1 OFFSET ?)",
        params![scope, CACHED_BRANCHES],
    )?;
    Ok(())
}

fn version() -> String {
    format!("{}.{CACHE_VERSION}", Memory::VERSION)
}
