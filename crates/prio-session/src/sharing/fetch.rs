//! Brings one scope of the store up to date. The cost does not grow with the history: it is a
//! listing, the newest snapshot, the runs after that, and the newest traces.

use std::collections::HashSet;

use prio_bucket::{Error, Extent};
use prio_repo::Repository;
use prio_store::{BadPack, Pack, Store};
use serde::{Deserialize, Serialize};

use super::layout::{Kind, Side, stem, stem_of};
use super::remote::{MOST_BYTES, Remote};
use super::traces;
use super::trouble::Trouble;

/// A snapshot has so many of the default branch's last runs.
pub(super) const WINDOW: usize = 200;
/// Beside it, no more runs than these are fetched while tests wait.
const TAIL: usize = 32;
const BRANCH_RUNS: usize = 4;
/// So many names come in one answer.
const PAGE: usize = 1000;

/// The newest objects of one scope, newest first.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Listed {
    pub(super) default: Vec<String>,
    /// Those of the branch that is checked out.
    pub(super) branch: Vec<String>,
}

/// Fills a store from a bucket.
#[derive(Clone, Copy)]
pub(crate) struct Fetcher<'a> {
    pub(crate) remote: &'a Remote,
    pub(crate) repo: &'a Repository,
    pub(crate) store: &'a Store,
}

/// How many of the runs that the store lacks are fetched.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Runs {
    Few,
    Window,
    All,
}

impl Fetcher<'_> {
    pub(super) fn list(&self, scope: &str, extent: Option<Extent>) -> Result<Listed, Error> {
        let extent = extent.unwrap_or(Extent::First(PAGE));
        self.remote.call(|bucket, deadline| {
            let default = bucket.list(&Side::Default.history(scope), extent, deadline)?;
            let branch = match &self.remote.side {
                Side::Default => Vec::new(),
                side => bucket.list(&side.history(scope), extent, deadline)?,
            };
            Ok(Listed { default, branch })
        })
    }

    /// Takes in the newest passing states of `interpreter`, or with `None` of the one that ran last.
    pub(super) fn fetch_traces(&self, scope: &str, listed: &Listed, interpreter: Option<&str>) {
        let mut sides = vec![(&Side::Default, &listed.default)];
        if self.remote.side != Side::Default {
            sides.push((&self.remote.side, &listed.branch));
        }
        for (side, names) in sides {
            let wanted = traces::to_fetch(side, names, interpreter);
            if let Err(trouble) = traces::fetch(self.remote, self.store, side, scope, &wanted) {
                self.remote.note(trouble);
            }
        }
    }

    pub(super) fn fetch_runs(&self, scope: &str, listed: &Listed, runs: Runs) {
        if let Err(trouble) = self.try_to_fetch_runs(scope, listed, runs) {
            self.remote.note(trouble);
        }
    }

    fn try_to_fetch_runs(&self, scope: &str, listed: &Listed, runs: Runs) -> Result<(), Trouble> {
        let mut known = self.known_stems(scope)?;
        let window = if runs == Runs::All { usize::MAX } else { WINDOW };
        let mut packs = Vec::new();
        let is_far_behind = lacking(&listed.default, window, &known).len() > TAIL;
        if let Some(snapshot) = self.snapshot(scope, &listed.default, &known, is_far_behind) {
            known.extend(snapshot.stamps().map(|(time, id)| stem(time, id)));
            packs.push(snapshot);
        }

        let mut wanted = lacking(&listed.default, window, &known);
        if runs == Runs::Few {
            wanted.truncate(TAIL);
        }
        // A long history does not have to fit in memory.
        wanted.reverse();
        for names in wanted.chunks(WINDOW) {
            packs.extend(self.packs(&Side::Default.history(scope), names));
            if wanted.len() > WINDOW {
                self.store.unpack(scope, &packs, &self.repo.branches())?;
                packs.clear();
            }
        }
        if let side @ Side::Branch(name) = &self.remote.side {
            let window = if runs == Runs::All { usize::MAX } else { BRANCH_RUNS };
            let mut wanted = lacking(&listed.branch, window, &known);
            wanted.reverse();
            for mut pack in self.packs(&side.history(scope), &wanted) {
                pack.confine_to(name);
                packs.push(pack);
            }
        }
        if !packs.is_empty() {
            self.store.unpack(scope, &packs, &self.repo.branches())?;
        }
        Ok(())
    }

    fn known_stems(&self, scope: &str) -> Result<HashSet<String>, Trouble> {
        Ok(self.store.run_stamps(scope)?.iter().map(|(time, id)| stem(*time, id)).collect())
    }

    /// The newest that is whole, if it has anything new. A snapshot is named after its newest run.
    fn snapshot(
        &self,
        scope: &str,
        names: &[String],
        known: &HashSet<String>,
        is_far_behind: bool,
    ) -> Option<Pack> {
        for name in Kind::Snapshot.among(names).take(2) {
            if known.contains(stem_of(name)) && !is_far_behind {
                return None;
            }
            if let Some(pack) = self.packs(&Side::Default.history(scope), &[name]).pop() {
                return Some(pack);
            }
        }
        None
    }

    pub(super) fn packs(&self, folder: &str, names: &[&String]) -> Vec<Pack> {
        let names: Vec<String> = names.iter().map(|name| format!("{folder}/{name}")).collect();
        let mut packs = Vec::new();
        for (name, content) in self.remote.get_all(&names, MOST_BYTES) {
            match Pack::from_bytes(&content) {
                Ok(pack) => packs.push(pack),
                Err(BadPack::Damaged) => self.remote.note_damaged(&name),
                Err(BadPack::Newer) => {
                    self.remote.note(Trouble::Newer(self.remote.full_name(&name)))
                }
            }
        }
        packs
    }
}

/// Those of the newest `count` runs among `names` that are not `known`.
fn lacking<'a>(names: &'a [String], count: usize, known: &HashSet<String>) -> Vec<&'a String> {
    Kind::Run.among(names).take(count).filter(|name| !known.contains(stem_of(name))).collect()
}
