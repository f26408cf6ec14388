//! The table `hits`: how what one test ran is packed into two blobs.
//!
//! A line is stored as the step from the line before, which mostly takes one byte.

use std::collections::BTreeSet;

use prio_core::Ids;
use prio_formats::{Branch, Files};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use crate::error::{Cause, Damage};
use crate::{blob, sql};

/// How much of the coverage to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Lines and functions, which takes half the time.
    Lines,
    /// Branches too.
    Everything,
}

#[derive(Serialize, Deserialize)]
struct PackedFile {
    /// Its number among the snapshot's paths.
    path: usize,
    line_steps: Vec<u32>,
    functions: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
struct PackedBranch {
    line_step: u32,
    arm: i64,
}

/// Adds what `test` ran, or with `None` what ran outside any test. `paths` has all of `files`.
pub(crate) fn add(
    db: &Connection,
    snapshot: i64,
    test: Option<&str>,
    files: &Files,
    paths: &Ids,
) -> Result<(), Cause> {
    let mut lines = Vec::with_capacity(files.len());
    let mut branches = Vec::with_capacity(files.len());
    for (path, hits) in files {
        lines.push(PackedFile {
            path: paths.position(path).expect("the paths were taken from these files"),
            line_steps: pack_lines(&hits.lines),
            functions: hits.functions.clone(),
        });
        branches.push(pack_branches(&hits.branches));
    }
    let mut insert = db.prepare_cached("INSERT INTO hits VALUES (?, ?, ?, ?)")?;
    insert.execute(params![snapshot, test, blob::encode(&lines), blob::encode(&branches)])?;
    Ok(())
}

/// A row of the table, still packed.
pub(crate) struct HitsRow {
    /// `None` for what ran outside any test.
    pub(crate) test: Option<String>,
    lines: Vec<u8>,
    /// `None` unless they were asked for.
    branches: Option<Vec<u8>>,
}

pub(crate) fn load(db: &Connection, snapshot: i64, detail: Detail) -> Result<Vec<HitsRow>, Cause> {
    let query = "SELECT test, lines, iif(?, branches, NULL) FROM hits WHERE snapshot = ?";
    let rows = sql::rows(db, query, params![detail == Detail::Everything, snapshot], |row| {
        Ok(HitsRow { test: row.get(0)?, lines: row.get(1)?, branches: row.get(2)? })
    })?;
    Ok(rows)
}

impl HitsRow {
    /// Adds its hits to `files`. `paths` are those of its snapshot.
    pub(crate) fn unpack_into(&self, files: &mut Files, paths: &[String]) -> Result<(), Damage> {
        let branches_by_file: Vec<Vec<PackedBranch>> = match &self.branches {
            Some(packed) => blob::decode(packed)?,
            None => Vec::new(),
        };
        let packed_files: Vec<PackedFile> = blob::decode(&self.lines)?;
        for (position, mut file) in packed_files.into_iter().enumerate() {
            let path = paths.get(file.path).ok_or(Damage::MissingPath)?;
            let hits = files.entry(path.clone()).or_default();
            hits.lines.append(&mut unpack_lines(file.line_steps));
            hits.functions.append(&mut file.functions);
            if let Some(branches) = branches_by_file.get(position) {
                hits.branches.append(&mut unpack_branches(branches));
            }
        }
        Ok(())
    }
}

fn pack_lines(lines: &BTreeSet<u32>) -> Vec<u32> {
    let mut steps = Vec::with_capacity(lines.len());
    let mut last = 0;
    for &line in lines {
        steps.push(line - last);
        last = line;
    }
    steps
}

fn pack_branches(branches: &BTreeSet<Branch>) -> Vec<PackedBranch> {
    let mut packed = Vec::with_capacity(branches.len());
    let mut last = 0;
    for branch in branches {
        packed.push(PackedBranch { line_step: branch.line - last, arm: branch.arm });
        last = branch.line;
    }
    packed
}

fn unpack_lines(mut steps: Vec<u32>) -> BTreeSet<u32> {
    let mut line = 0_u32;
    for step in &mut steps {
        line = line.wrapping_add(*step);
        *step = line;
    }
    // A set is built far faster from a sorted list than an element at a time.
    BTreeSet::from_iter(steps)
}

fn unpack_branches(packed: &[PackedBranch]) -> BTreeSet<Branch> {
    let mut branches = Vec::with_capacity(packed.len());
    let mut line = 0_u32;
    for branch in packed {
        line = line.wrapping_add(branch.line_step);
        branches.push(Branch { line, arm: branch.arm });
    }
    BTreeSet::from_iter(branches)
}
