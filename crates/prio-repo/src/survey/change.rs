//! Finds the files of the change and of the drift, and compares their texts.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::rc::Rc;

use prio_store::Snapshot;
use prio_techniques::names::is_named_as_tests;

use super::base::Base;
use crate::Repository;
use crate::code::{Difference, Language, Outline, difference};
use crate::git::{Answer, Edit};
use crate::source::{self, Outlines};

/// How many changed files are read. The rest count as changed throughout.
const MAX_READ: usize = 200;

/// One file in two states.
#[derive(Debug)]
pub(super) struct FileChange {
    /// Its path today.
    pub(super) path: String,
    /// Whether both states have it, at one path.
    pub(super) stays: bool,
    /// Both texts, if they were read. A state that lacks the file has an empty one.
    pub(super) texts: Option<(String, String)>,
    pub(super) code: Option<Compared>,
    old_path: Option<String>,
}

#[derive(Debug)]
pub(super) struct Compared {
    pub(super) old: Rc<Outline>,
    pub(super) new: Rc<Outline>,
    pub(super) difference: Difference,
}

#[derive(Debug, Default)]
pub(super) struct Changes {
    /// The change. Where it is `unknown`, what differs from the newest snapshot stands in.
    pub(super) files: Vec<FileChange>,
    pub(super) unknown: Option<String>,
    pub(super) note: Option<String>,
    /// For each snapshot, the drift or why it is not known. It is empty if the change is unknown.
    pub(super) drifts: Vec<Answer<Vec<FileChange>>>,
}

impl Changes {
    /// Today's path of each file that has been renamed since the snapshot of this number.
    pub(super) fn renamed(&self, snapshot: usize) -> HashMap<&str, &str> {
        let drift = self.drifts.get(snapshot).into_iter().flatten().flatten();
        let files = self.files.iter().chain(drift);
        files.filter_map(|file| Some((file.old_path.as_deref()?, file.path.as_str()))).collect()
    }
}

struct Finder<'a> {
    repository: &'a Repository,
    snapshots: &'a [Snapshot],
    outlines: &'a Outlines,
    store: Option<String>,
}

pub(super) fn find(
    repository: &Repository,
    store: &Path,
    since: Option<&str>,
    base: Answer<Base>,
    snapshots: &[Snapshot],
    outlines: &Outlines,
) -> Changes {
    let finder = Finder { repository, snapshots, outlines, store: repository.relative(store) };
    for (path, source) in snapshots.iter().flat_map(|snapshot| &snapshot.sources) {
        outlines.of_source(path, source);
    }
    let (git, checkout) = (repository.git(), repository.checkout());
    let known = base.and_then(|Base { commit: base, edits }| {
        let files = finder.change(&base, None, edits)?;
        if files.is_empty() && since.is_none() {
            checkout.doubt_no_change(git).map_or(Ok(()), Err)?;
        }
        let named = since.or(checkout.default_branch.as_deref()).unwrap_or(&base);
        let note = files.is_empty().then(|| format!("nothing has changed since `{named}`"));
        let drifts = snapshots.iter().map(|it| finder.drift(it, &base, &files)).collect();
        Ok(Changes { files, unknown: None, note, drifts })
    });
    known.unwrap_or_else(|cause| Changes {
        files: snapshots.first().map(|it| finder.edited_sources(it, &[])).unwrap_or_default(),
        unknown: Some(format!("the change is not known, as {cause}")),
        ..Changes::default()
    })
}

/// The change from one commit to another.
pub(super) fn between(repository: &Repository, base: &str, tip: &str) -> Answer<Vec<FileChange>> {
    let outlines = &Outlines::default();
    let finder = Finder { repository, snapshots: &[], outlines, store: None };
    finder.change(base, Some(tip), repository.git().edits_between(base, tip)?)
}

impl Finder<'_> {
    /// From `base` to the commit `tip`, or else to the work tree.
    fn change(&self, base: &str, tip: Option<&str>, edits: Vec<Edit>) -> Answer<Vec<FileChange>> {
        let mut edits = self.relevant(edits);
        let is_measured =
            |path: &str| self.snapshots.iter().any(|it| it.sources.contains_key(path));
        let rank = |edit: &Edit| match edit.path.as_str() {
            path if is_measured(path) => 0,
            path if Language::of(path).is_some() => 2 - u8::from(is_named_as_tests(path)),
            _ => 3,
        };
        edits.sort_by_cached_key(rank);
        let read = edits.partition_point(|edit| rank(edit) < 3).min(MAX_READ);
        let old_paths: Vec<&str> =
            edits[..read].iter().filter_map(|edit| edit.old_path.as_deref()).collect();
        let new_paths: Vec<&str> = edits[..read].iter().map(|edit| edit.path.as_str()).collect();
        let git = self.repository.git();
        let mut contents = git.contents(base, &old_paths)?.into_iter();
        let mut at_tip = tip.map(|tip| git.contents(tip, &new_paths)).transpose()?;
        let compare = |(at, edit): (usize, Edit)| {
            let old = (at < read).then(|| match edit.old_path {
                Some(_) => source::decode(contents.next()??),
                None => Some(String::new()),
            });
            let texts = old.flatten().and_then(|old| match &mut at_tip {
                Some(all) => Some((old, source::decode(all[at].take().unwrap_or_default())?)),
                None => Some((old, self.text_today(&edit.path)?)),
            });
            self.compare(edit, texts)
        };
        Ok(edits.into_iter().enumerate().map(compare).collect())
    }

    /// How the base differs from what `snapshot` was measured on.
    fn drift(
        &self,
        snapshot: &Snapshot,
        base: &str,
        change: &[FileChange],
    ) -> Answer<Vec<FileChange>> {
        let commit =
            snapshot.commit.as_deref().ok_or("the commit that it was measured on is not known")?;
        let mut files = self.edited_sources(snapshot, change);
        if commit == base {
            return Ok(files);
        }
        let edits = (self.repository.git().edits_between(commit, base)).map_err(|_| {
            format!("this clone lacks the commit {commit:.12} that it was measured on")
        })?;
        for edit in self.relevant(edits) {
            let source = snapshot.sources.get(edit.old_path.as_ref().unwrap_or(&edit.path));
            match source {
                None => files.push(self.compare(edit, None)),
                Some(source) if edit.old_path.as_ref().is_some_and(|old| *old != edit.path) => {
                    files.retain(|file| file.old_path != edit.old_path);
                    let texts = self.text_today(&edit.path).map(|new| (source.text.clone(), new));
                    files.push(self.compare(edit, texts));
                }
                Some(_) => {}
            }
        }
        Ok(files)
    }

    /// The sources of `snapshot` that are neither as they are today nor as they were before `change`.
    fn edited_sources(&self, snapshot: &Snapshot, change: &[FileChange]) -> Vec<FileChange> {
        let changed: BTreeMap<&str, &FileChange> =
            change.iter().map(|it| (it.old_path.as_deref().unwrap_or(&it.path), it)).collect();
        let sources = snapshot.sources.iter().filter(|(path, _)| self.matters(path));
        let edited = sources.filter_map(|(path, source)| {
            let changed = changed.get(path.as_str());
            let at_base = match changed.map(|file| &file.texts) {
                Some(Some((_, today))) if *today == source.text => return None,
                Some(texts) => texts.as_ref().map(|(old, _)| old.clone()),
                None => self.text_today(path),
            };
            let today = changed.map_or(path, |file| &file.path);
            let edit = Edit { path: today.clone(), old_path: Some(path.clone()) };
            (at_base.as_ref() != Some(&source.text))
                .then(|| self.compare(edit, at_base.map(|new| (source.text.clone(), new))))
        });
        edited.collect()
    }

    fn relevant(&self, mut edits: Vec<Edit>) -> Vec<Edit> {
        edits
            .retain(|edit| edit.old_path.iter().chain([&edit.path]).any(|path| self.matters(path)));
        edits
    }

    fn matters(&self, path: &str) -> bool {
        // SQLite keeps a journal beside the file, named with a dash after it.
        let after_store = self.store.as_ref().and_then(|store| path.strip_prefix(store));
        !self.repository.reaches_no_test(path)
            && !matches!(after_store, Some("" | "-journal" | "-wal" | "-shm"))
    }

    fn text_today(&self, path: &str) -> Option<String> {
        let path = self.repository.root().join(path);
        if path.exists() { source::read(&path) } else { Some(String::new()) }
    }

    fn compare(
        &self,
        Edit { path, old_path }: Edit,
        texts: Option<(String, String)>,
    ) -> FileChange {
        let code = texts.as_ref().and_then(|(old, new)| {
            let (old, new) =
                (self.outlines.of_text(&path, old)?, self.outlines.of_text(&path, new)?);
            Some(Compared { difference: difference(&old, &new), old, new })
        });
        let stays = old_path.as_ref() == Some(&path) && self.repository.root().join(&path).exists();
        FileChange { path, stays, texts, code, old_path }
    }
}
