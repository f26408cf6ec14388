//! Finds the test files that have moved since the last run, so that their history follows them.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::hash::Hash;
use std::path::Path;

use prio_store::Store;
use prio_suite::{Listing, MovedFile, TestId, follow_moves, names_within_file};

use crate::error::Error;
use crate::workspace::Workspace;

/// The tests of each file.
type Files<'a> = BTreeMap<&'a str, Vec<&'a TestId>>;

/// Gives the tests of moved files their former ids.
pub fn follow_moved_files(
    workspace: &Workspace,
    store: &Store,
    scope: &str,
    listing: &mut Listing,
) -> Result<(), Error> {
    let root = workspace.repo().root();
    if store.listed_files(scope)?.iter().all(|file| root.join(file).exists()) {
        return Ok(());
    }
    let recorded = store.listed_tests(scope)?;
    let mut gone = by_file(&recorded);
    let mut new = by_file(listing.ids());
    new.retain(|file, _| !gone.contains_key(file));
    gone.retain(|file, _| !root.join(file).exists());
    if gone.is_empty() || new.is_empty() {
        return Ok(());
    }
    let mut search = Search { gone, new, moves: Vec::new() };
    if let Some(commit) = store.last_runs(scope)?.runs.pop().and_then(|run| run.commit) {
        search.ask_git(workspace, &commit);
    }
    // A shallow clone lacks that commit, and a project may have no git at all.
    search.match_by(names_of);
    let moves = search.moves;
    follow_moves(listing, &recorded, &moves);
    Ok(())
}

/// The names of a file's tests, or its own name where the file is the test.
fn names_of(file: &str, tests: &[&TestId]) -> Option<Vec<String>> {
    let names = names_within_file(tests);
    if names.is_empty() {
        return Some(vec![Path::new(file).file_name()?.to_str()?.into()]);
    }
    Some(names)
}

struct Search<'a> {
    /// The recorded files that are not there.
    gone: Files<'a>,
    /// The listed files that were never recorded.
    new: Files<'a>,
    moves: Vec<MovedFile>,
}

impl<'a> Search<'a> {
    fn ask_git(&mut self, workspace: &Workspace, commit: &str) {
        for (from, to) in workspace.moves_since(commit) {
            self.add(&from, &to);
        }
        // Git sees no rename until the new file is added.
        let repo = workspace.repo();
        let gone: Vec<&str> = self.gone.keys().copied().collect();
        let contents = repo.git().contents(commit, &gone).unwrap_or_default();
        let old_contents: HashMap<&str, Option<Vec<u8>>> = gone.into_iter().zip(contents).collect();
        self.match_by(|file, _| match old_contents.get(file) {
            Some(content) => content.clone(),
            None => fs::read(repo.root().join(file)).ok(),
        });
    }

    /// Pairs the files that have a key which no other file has.
    fn match_by<K: Hash + Eq>(&mut self, key_of: impl Fn(&str, &[&TestId]) -> Option<K>) {
        let new = by_key(&self.new, &key_of);
        for (key, gone) in by_key(&self.gone, &key_of) {
            if let [from] = gone[..]
                && let Some([to]) = new.get(&key).map(Vec::as_slice)
            {
                self.add(from, to);
            }
        }
    }

    fn add(&mut self, from: &str, to: &str) {
        if self.gone.contains_key(from) && self.new.remove(to).is_some() {
            self.gone.remove(from);
            self.moves.push(MovedFile { from: from.into(), to: to.into() });
        }
    }
}

fn by_key<'a, K: Hash + Eq>(
    files: &Files<'a>,
    key_of: impl Fn(&str, &[&TestId]) -> Option<K>,
) -> HashMap<K, Vec<&'a str>> {
    let mut alike: HashMap<K, Vec<&str>> = HashMap::new();
    for (&file, tests) in files {
        if let Some(key) = key_of(file, tests) {
            alike.entry(key).or_default().push(file);
        }
    }
    alike
}

fn by_file<'a>(ids: impl IntoIterator<Item = &'a TestId>) -> Files<'a> {
    let mut files = Files::new();
    for id in ids {
        if let Some(file) = &id.file {
            files.entry(file).or_default().push(id);
        }
    }
    files
}
