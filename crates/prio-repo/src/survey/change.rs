//! Finds the files of the change, and compares their functions. It guides the order, and never
//! leaves a test out.

use std::collections::HashMap;
use std::rc::Rc;

use prio_impact::Rules;
use prio_source::language_of;
use prio_source::{Difference, Module, difference};
use prio_store::Snapshot;
use prio_techniques::names::is_named_as_tests;

use super::base::Base;
use crate::Repository;
use crate::git::{Answer, Edit};
use crate::source::{self, Outlines};
use crate::traces::Policy;

/// How many changed files are read. The rest count as changed throughout.
const MAX_READ: usize = 200;

/// One file in two states.
#[derive(Debug)]
pub(super) struct FileChange {
    /// Its path today.
    pub(super) path: String,
    pub(super) code: Option<Compared>,
}

#[derive(Debug)]
pub(super) struct Compared {
    pub(super) old: Rc<Module>,
    pub(super) new: Rc<Module>,
    pub(super) difference: Difference,
}

pub(super) struct Finder<'a> {
    pub(super) repository: &'a Repository,
    pub(super) policy: &'a Policy<'a>,
    pub(super) outlines: &'a Outlines,
}

impl Finder<'_> {
    /// From `base` to the commit `tip`, or else to the work tree.
    pub(super) fn change(&self, base: &Base, tip: Option<&str>) -> Answer<Vec<FileChange>> {
        let matters = |edit: &&Edit| {
            edit.old_path.iter().chain([&edit.path]).any(|it| !self.policy.ignores(it))
        };
        let mut edits: Vec<&Edit> = base.edits.iter().filter(matters).collect();
        edits.sort_by_cached_key(|it| {
            (language_of(&it.path).is_none(), !is_named_as_tests(&it.path))
        });
        let read = edits.partition_point(|edit| language_of(&edit.path).is_some()).min(MAX_READ);
        let old_paths: Vec<&str> =
            edits[..read].iter().filter_map(|edit| edit.old_path.as_deref()).collect();
        let new_paths: Vec<&str> = edits[..read].iter().map(|edit| edit.path.as_str()).collect();
        let git = self.repository.git();
        let mut contents = git.contents(&base.commit, &old_paths)?.into_iter();
        let mut at_tip = tip.map(|tip| git.contents(tip, &new_paths)).transpose()?;
        let compare = |(at, edit): (usize, &Edit)| {
            let old = (at < read).then(|| match edit.old_path {
                Some(_) => source::decode(contents.next()??),
                None => Some(String::new()),
            });
            let texts = old.flatten().and_then(|old| match &mut at_tip {
                Some(all) => Some((old, source::decode(all[at].take().unwrap_or_default())?)),
                None => Some((old, self.text_today(&edit.path)?)),
            });
            self.compare(&edit.path, texts)
        };
        Ok(edits.into_iter().enumerate().map(compare).collect())
    }

    /// The change to the work tree. Where git cannot tell it, what differs from `newest` stands in.
    pub(super) fn change_or_why_not(
        &self,
        base: &Answer<Base>,
        since: Option<&str>,
        newest: Option<&Snapshot>,
    ) -> (Vec<FileChange>, Option<String>) {
        let (git, checkout) = (self.repository.git(), self.repository.checkout());
        let change = base.as_ref().map_err(String::clone).and_then(|base| {
            let change = self.change(base, None)?;
            let doubt =
                (change.is_empty() && since.is_none()).then(|| checkout.doubt_no_change(git));
            doubt.flatten().map_or(Ok(change), Err)
        });
        match change {
            Ok(change) => (change, None),
            Err(cause) => (
                newest.map(|snapshot| self.edited_since(snapshot)).unwrap_or_default(),
                Some(format!("the change is not known, as {cause}")),
            ),
        }
    }

    fn edited_since(&self, snapshot: &Snapshot) -> Vec<FileChange> {
        let sources = snapshot.sources.iter().filter(|(path, _)| !self.policy.ignores(path));
        let edited = sources.filter_map(|(path, source)| {
            let today = self.text_today(path).filter(|today| *today != source.text)?;
            Some(self.compare(path, Some((source.text.clone(), today))))
        });
        let mut edited: Vec<FileChange> = edited.collect();
        for (path, file) in snapshot.untracked.iter().filter(|(path, _)| !self.policy.ignores(path))
        {
            let Some(today) = self.text_today(path).filter(|today| !file.was(today)) else {
                continue;
            };
            let outlines =
                Module::from_bytes(&file.module).zip(self.outlines.of_text(path, &today));
            let code = outlines.map(|(old, new)| Compared {
                difference: difference(&old, &new),
                old: old.into(),
                new,
            });
            edited.push(FileChange { path: path.clone(), code });
        }
        edited
    }

    /// Today's path of each file that has moved since `snapshot`.
    pub(super) fn moved_since(&self, snapshot: &Snapshot) -> HashMap<String, String> {
        let is_gone = |path: &String| !self.repository.root().join(path).exists();
        let commit = snapshot.commit.as_ref().filter(|_| snapshot.sources.keys().any(is_gone));
        let edits = commit.and_then(|commit| self.repository.git().edits_since(commit).ok());
        edits.into_iter().flatten().filter_map(|edit| Some((edit.old_path?, edit.path))).collect()
    }

    fn text_today(&self, path: &str) -> Option<String> {
        let path = self.repository.root().join(path);
        if path.exists() { source::read(&path) } else { Some(String::new()) }
    }

    fn compare(&self, path: &str, texts: Option<(String, String)>) -> FileChange {
        let code = texts.and_then(|(old, new)| {
            let (old, new) =
                (self.outlines.of_text(path, &old)?, self.outlines.of_text(path, &new)?);
            Some(Compared { difference: difference(&old, &new), old, new })
        });
        FileChange { path: path.into(), code }
    }
}
