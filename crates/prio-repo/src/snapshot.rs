//! Coverage together with the text that it was measured on, or with a digest of that.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use prio_formats::{CoverageReport, Files};
use prio_store::{Snapshot, Tracking, Untracked};

use crate::error::Error;
use crate::measured::{measured_text, untracked_with_module};
use crate::repository::Repository;
use crate::text;

/// Folders of other people's code, which may lie below the root.
const THIRD_PARTY: [&str; 2] = ["site-packages", "node_modules"];

/// `report`, just measured on the work tree, ready for the store. Its relative paths start at
/// `folder`. Files that are not the repository's are left out.
pub fn snapshot(repo: &Repository, report: CoverageReport, folder: &Path) -> Snapshot {
    let (report, paths) = with_own_paths(repo, report, folder);
    let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
    let untracked = repo.tracked_files.untracked(None, &paths);
    let commit = repo.checkout().commit.clone();
    let mut snapshot = Snapshot { report, commit, ..Snapshot::default() };
    for path in paths {
        let Some(text) = text::read(&repo.root().join(path)) else { continue };
        match &untracked {
            Some(untracked) if untracked.contains(path) => {
                snapshot.untracked.insert(path.into(), Untracked::of(&text));
            }
            Some(_) => {
                snapshot.sources.insert(path.into(), measured_text(repo.modules(), path, text));
            }
            // Without git, only the module can tell later which functions have changed.
            None => {
                let file = untracked_with_module(repo.modules(), path, &text);
                snapshot.untracked.insert(path.into(), file);
            }
        }
    }
    snapshot
}

/// The same for a report that was measured on `revision`.
pub(crate) fn snapshot_at(
    repo: &Repository,
    report: CoverageReport,
    folder: &Path,
    revision: &str,
) -> Result<Snapshot, Error> {
    let commit = repo.git().commit(revision).map_err(|cause| Error::revision(revision, cause))?;
    let (report, paths) = with_own_paths(repo, report, folder);
    let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
    let contents =
        repo.git().contents(&commit, &paths).map_err(|cause| Error::revision(revision, cause))?;
    let mut snapshot = Snapshot { report, commit: Some(commit), ..Snapshot::default() };
    for (path, content) in paths.into_iter().zip(contents) {
        if let Some(text) = content.and_then(text::decode) {
            snapshot.sources.insert(path.into(), measured_text(repo.modules(), path, text));
        }
    }
    Ok(snapshot)
}

/// `report` with its paths from the root, and those paths.
fn with_own_paths(
    repo: &Repository,
    report: CoverageReport,
    folder: &Path,
) -> (CoverageReport, BTreeSet<String>) {
    let mut mover =
        Mover { repo, folder, own_paths: BTreeMap::new(), report: CoverageReport::default() };
    for (test, files) in report.tests {
        // A test counts as measured even if it ran none of the repository's code.
        mover.report.tests.insert(test.clone(), Files::new());
        mover.add(Some(&test), files);
    }
    mover.add(None, report.outside_tests);
    (mover.report, mover.own_paths.into_values().flatten().collect())
}

struct Mover<'a> {
    repo: &'a Repository,
    folder: &'a Path,
    /// By the path that the coverage tool gave.
    own_paths: BTreeMap<String, Option<String>>,
    report: CoverageReport,
}

impl Mover<'_> {
    fn add(&mut self, test: Option<&str>, files: Files) {
        for (path, mut hits) in files {
            let own = self.own_paths.entry(path);
            let own = own.or_insert_with_key(|path| own_path(self.repo, path, self.folder));
            let Some(own) = own else { continue };
            let into = self.report.hits_mut(test, own);
            into.lines.append(&mut hits.lines);
            into.branches.append(&mut hits.branches);
            into.functions.append(&mut hits.functions);
        }
    }
}

/// The path from the root of a file that a coverage tool named, here or on another machine.
fn own_path(repo: &Repository, named: &str, folder: &Path) -> Option<String> {
    let named = named.replace('\\', "/");
    if named.split('/').any(|part| THIRD_PARTY.contains(&part)) {
        return None;
    }
    for start in [folder, repo.root()] {
        if start.join(&named).exists() {
            return repo.relative(&start.join(&named));
        }
    }
    // It has been deleted since.
    if Path::new(&named).is_absolute()
        && let Some(path) = repo.relative(Path::new(&named))
    {
        return Some(path);
    }
    // The root lay elsewhere, so the longest end of the path that is a file here is it.
    for (slash, _) in named.match_indices('/') {
        let here = repo.root().join(&named[slash + 1..]);
        if here.is_file() {
            return repo.relative(&here).or(Some(named));
        }
    }
    Some(named)
}
