//! Per-test coverage, kept with the text that it was measured on where git tracks that.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use prio_core::Ids;
use prio_formats::{Branch, CoverageReport, Files};
use prio_suite::{Listing, hex_digest};
use rusqlite::{Connection, params};

use crate::error::{Cause, Error};
use crate::format::rows_if_any;
use crate::identity::Roster;
use crate::scrub::Step;
use crate::sql::rows;
use crate::tracking::Tracking;
use crate::{Store, UNSCOPED, blob};

/// A source file as it was when coverage was measured.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct MeasuredText {
    /// Its text.
    pub text: String,
    /// A parse of the text, which saves its reader time. The store does not look inside.
    pub module: Vec<u8>,
}

/// What is kept of a measured file that git does not track, since its text may hold secrets.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Untracked {
    /// The digest of its text.
    pub digest: String,
    /// As in [`MeasuredText`], with no literal in it. It may be empty.
    pub module: Vec<u8>,
}

impl Untracked {
    /// For a file that holds `text`.
    pub fn of(text: &str) -> Self {
        Self { digest: hex_digest([text]), module: Vec::new() }
    }

    /// Whether the file held `text`.
    pub fn was(&self, text: &str) -> bool {
        self.digest == hex_digest([text])
    }
}

/// One measurement of coverage. Its line numbers are those of its own sources.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Snapshot {
    /// What each test ran.
    pub report: CoverageReport,
    /// The commit that was checked out.
    pub commit: Option<String>,
    /// The measured files that git tracks, by their paths in the report.
    pub sources: BTreeMap<String, MeasuredText>,
    /// The other measured files.
    pub untracked: BTreeMap<String, Untracked>,
}

impl Snapshot {
    /// The paths of the measured files of both kinds.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.sources.keys().chain(self.untracked.keys())
    }

    /// Whether no file that both have measured is known to differ between the two.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let has = |path: &String, source: &MeasuredText| match other.sources.get(path) {
            Some(known) => known == source,
            None => other.untracked.get(path).is_none_or(|it| it.was(&source.text)),
        };
        let has_digest = |path: &String, file: &Untracked| match other.sources.get(path) {
            Some(known) => file.was(&known.text),
            None => other.untracked.get(path).is_none_or(|it| it.digest == file.digest),
        };
        self.sources.iter().all(|(path, source)| has(path, source))
            && self.untracked.iter().all(|(path, file)| has_digest(path, file))
    }
}

/// How much of the coverage to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Lines and functions, which takes half the time.
    Lines,
    /// Branches too.
    Everything,
}

/// For each file, its number among the snapshot's paths, the steps from each line to the next, and
/// the names of functions.
type PackedLines = Vec<(usize, Vec<u32>, BTreeSet<String>)>;
/// For each of the same files, each branch's step from the last one's line, and its arm.
type PackedBranches = Vec<Vec<(u32, i64)>>;

pub(crate) fn add(
    db: &Connection,
    scope: &str,
    snapshot: &Snapshot,
    tracking: &dyn Tracking,
) -> Result<(), Cause> {
    let report = &snapshot.report;
    let tests = report.tests.iter().map(|(test, files)| (Some(test), files));
    let all: Vec<_> = tests.chain([(None, &report.outside_tests)]).collect();
    let paths: Ids = all.iter().flat_map(|(_, files)| files.keys()).collect();
    let packed_paths = blob::seal(&paths.iter().collect::<Vec<_>>());
    let number = db.prepare("INSERT INTO snapshot VALUES (NULL, ?, ?, ?)")?.insert(params![
        scope,
        snapshot.commit,
        packed_paths
    ])?;
    for (test, files) in all {
        let (lines, branches) = pack(files, &paths);
        db.prepare_cached("INSERT INTO hits VALUES (?, ?, ?, ?)")?.execute(params![
            number,
            test,
            blob::seal(&lines),
            blob::seal(&branches)
        ])?;
    }
    add_files(db, number, snapshot, tracking)?;
    drop_superseded(db, scope, number)
}

/// A report of an earlier release has the text of every measured file, so each is checked here.
fn add_files(
    db: &Connection,
    number: i64,
    snapshot: &Snapshot,
    tracking: &dyn Tracking,
) -> Result<(), Cause> {
    let paths: Vec<&str> = snapshot.sources.keys().map(String::as_str).collect();
    let untracked = tracking.untracked(snapshot.commit.as_deref(), &paths);
    if untracked.is_none() && !paths.is_empty() {
        Step::Sources.plan(db)?;
    }
    let untracked = untracked.unwrap_or_default();
    for (path, source) in &snapshot.sources {
        if untracked.contains(path) {
            add_untracked(db, number, path, &Untracked::of(&source.text))?;
            continue;
        }
        let source = add_source(db, source)?;
        db.prepare_cached("INSERT INTO snapshot_source VALUES (?, ?, ?)")?
            .execute(params![number, path, source])?;
    }
    for (path, file) in &snapshot.untracked {
        add_untracked(db, number, path, file)?;
    }
    Ok(())
}

pub(crate) fn add_untracked(
    db: &Connection,
    snapshot: i64,
    path: &str,
    file: &Untracked,
) -> Result<(), Cause> {
    let packed = blob::seal(&(&file.digest, &file.module));
    db.prepare_cached("REPLACE INTO untracked VALUES (?, ?, ?)")?
        .execute(params![snapshot, path, packed])?;
    Ok(())
}

/// Drops the coverage of `tests`. The next snapshot then drops those that are left with none.
pub(crate) fn forget(
    db: &Connection,
    scope: &str,
    tests: &foldhash::HashSet<&str>,
) -> Result<(), Cause> {
    let query = "SELECT hits.rowid, test FROM hits JOIN snapshot ON snapshot = number
                 WHERE scope = ? AND test IS NOT NULL";
    for (row, test) in rows::<(i64, String)>(db, query, [scope])? {
        if tests.contains(test.as_str()) {
            db.prepare_cached("DELETE FROM hits WHERE rowid = ?")?.execute([row])?;
        }
    }
    Ok(())
}

/// Snapshots share a source that has not changed between them.
fn add_source(db: &Connection, source: &MeasuredText) -> Result<i64, Cause> {
    let row = params![checksum(source), source.module, source.text];
    let query = "SELECT number FROM source WHERE checksum = ? AND outline = ? AND text = ?";
    match rows(db, query, row)?.pop() {
        Some((number,)) => Ok(number),
        None => Ok(db.prepare_cached("INSERT INTO source VALUES (NULL, ?, ?, ?)")?.insert(row)?),
    }
}

fn checksum(source: &MeasuredText) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&source.module);
    hasher.update(source.text.as_bytes());
    hasher.finalize()
}

fn drop_superseded(db: &Connection, scope: &str, newest: i64) -> Result<(), Cause> {
    db.execute(
        "DELETE FROM hits
         WHERE snapshot IN (SELECT number FROM snapshot WHERE scope = ?1 AND number < ?2)
         AND test IN (SELECT test FROM hits WHERE snapshot = ?2)",
        params![scope, newest],
    )?;
    db.execute(
        "DELETE FROM snapshot WHERE scope = ? AND number < ?
         AND NOT EXISTS (SELECT 1 FROM hits WHERE snapshot = number AND test IS NOT NULL)",
        params![scope, newest],
    )?;
    drop_unused_sources(db)
}

pub(crate) fn drop_unused_sources(db: &Connection) -> Result<(), Cause> {
    db.execute("DELETE FROM source WHERE number NOT IN (SELECT source FROM snapshot_source)", [])?;
    Ok(())
}

fn pack(files: &Files, paths: &Ids) -> (PackedLines, PackedBranches) {
    let pack_file = |(path, hits): (&String, &prio_formats::Hits)| {
        let path = paths.position(path).expect("the paths were taken from these files");
        let (mut last_line, mut last_branch) = (0, 0);
        let lines = hits.lines.iter().map(|&line| step_to(line, &mut last_line));
        let branches = hits.branches.iter().map(|it| (step_to(it.line, &mut last_branch), it.arm));
        ((path, lines.collect(), hits.functions.clone()), branches.collect())
    };
    files.iter().map(pack_file).unzip()
}

fn step_to(line: u32, last: &mut u32) -> u32 {
    line - std::mem::replace(last, line)
}

fn step_by(step: u32, last: &mut u32) -> u32 {
    *last = last.wrapping_add(step);
    *last
}

impl Store {
    /// The coverage of `scope`, newest first. A test stands only in the newest snapshot that
    /// measured it. A `listing` counts as in [`Self::summary`].
    pub fn coverage(
        &self,
        scope: &str,
        listing: Option<&Listing>,
        detail: Detail,
    ) -> Result<Vec<Snapshot>, Error> {
        self.read(|db| {
            let query = "SELECT number, scope = ?1, git_commit, paths FROM snapshot
                         WHERE scope IN (?1, ?2) ORDER BY number DESC";
            let headers: Vec<(i64, bool, _, Vec<u8>)> = rows(db, query, [scope, UNSCOPED])?;
            if headers.is_empty() {
                return Ok(Vec::new());
            }
            let roster = Roster::load(db, scope, listing)?;
            let (mut snapshots, mut in_newer) = (Vec::new(), HashSet::new());
            for (number, is_own, commit, paths) in headers {
                if !is_own && !roster.takes_over {
                    continue;
                }
                let id_for = |id: String| {
                    let known = roster.find(&id).map(|place| roster.tests[place].to_owned());
                    known.or(is_own.then_some(id)).filter(|id| !in_newer.contains(id))
                };
                let report =
                    read_report(db, number, &blob::open::<Vec<_>>(&paths)?, detail, id_for)?;
                if !report.tests.is_empty() {
                    in_newer.extend(report.tests.keys().cloned());
                    let sources = read_sources(db, number)?;
                    let untracked = read_untracked(db, number)?;
                    snapshots.push(Snapshot { report, commit, sources, untracked });
                }
            }
            Ok(snapshots)
        })
    }
}

/// The hits of a snapshot, each test's under the id that `id_for` gives it, or not at all.
fn read_report(
    db: &Connection,
    snapshot: i64,
    paths: &[String],
    detail: Detail,
    id_for: impl Fn(String) -> Option<String>,
) -> Result<CoverageReport, Cause> {
    let query = "SELECT test, lines, iif(?, branches, NULL) FROM hits WHERE snapshot = ?";
    let stored: Vec<(Option<String>, Vec<u8>, _)> =
        rows(db, query, params![detail == Detail::Everything, snapshot])?;
    let mut report = CoverageReport::default();
    for (test, lines, branches) in stored {
        let files = match test.map(&id_for) {
            Some(Some(id)) => report.tests.entry(id).or_default(),
            Some(None) => continue,
            None => &mut report.outside_tests,
        };
        let branches =
            Option::map(branches, |it: Vec<u8>| blob::open::<PackedBranches>(&it)).transpose()?;
        let mut branches = branches.into_iter().flatten();
        for (path, lines, mut functions) in blob::open::<PackedLines>(&lines)? {
            let path = paths.get(path).ok_or_else(|| Cause::Damaged("a path is missing".into()))?;
            let hits = files.entry(path.clone()).or_default();
            let (mut line, mut branch_line) = (0, 0);
            let branch = |(step, arm)| Branch { line: step_by(step, &mut branch_line), arm };
            // A set is built far faster from a sorted list than an element at a time.
            hits.lines.append(&mut lines.into_iter().map(|it| step_by(it, &mut line)).collect());
            hits.branches.append(&mut branches.next().into_iter().flatten().map(branch).collect());
            hits.functions.append(&mut functions);
        }
    }
    Ok(report)
}

fn read_untracked(db: &Connection, snapshot: i64) -> Result<BTreeMap<String, Untracked>, Cause> {
    let query = "SELECT path, packed FROM untracked WHERE snapshot = ?";
    let mut files = BTreeMap::new();
    for (path, packed) in rows_if_any::<(String, Vec<u8>)>(db, "untracked", query, [snapshot])? {
        let (digest, module) = blob::open(&packed)?;
        files.insert(path, Untracked { digest, module });
    }
    Ok(files)
}

fn read_sources(db: &Connection, snapshot: i64) -> Result<BTreeMap<String, MeasuredText>, Cause> {
    let query = "SELECT path, checksum, outline, text FROM snapshot_source
                 LEFT JOIN source ON source = number WHERE snapshot = ?";
    let checked = |(path, expected, module, text): (String, u32, _, _)| {
        let source = MeasuredText { text, module };
        if checksum(&source) == expected { Ok((path, source)) } else { Err(blob::bad_checksum()) }
    };
    rows(db, query, [snapshot])?.into_iter().map(checked).collect()
}
