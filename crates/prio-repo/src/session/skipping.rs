//! Spares a runner the loading of files in which no test will be selected.

use std::collections::{BTreeMap, HashSet};

use prio_impact::{Skippable, WholeFile};
use prio_store::Store;
use prio_suite::Listing;

use super::Session;
use crate::Error;
use crate::traces::{self, Question, WorkTree};

impl Session<'_> {
    /// See [`prio_runners::Planner::skippable`].
    pub(super) fn skippable(&self, listing: &Listing) -> Result<Skippable, Error> {
        let (store, scope) = (Store::open_read_only(&self.store)?, self.scope(Some(listing)));
        // Where tests depend on their order, they may as well depend on what a file does as it loads.
        if store.findings(&scope, &self.repo.branches())?.limit_the_order() {
            return Ok(Skippable::default());
        }
        let environment = listing.environment.as_ref();
        let interpreter = environment.map(|it| it.interpreter.as_str());
        let Some(Ok(traces)) = traces::load(&store, &scope, interpreter)? else {
            return Ok(Skippable::default());
        };
        let policy = &self.repo.policy(&self.store)?;
        let tree = &WorkTree::new(self.repo, policy);
        let decisions = Question { tree, policy, environment, since: &[] }.ask(&traces);
        let mut skippable = decisions.files_to_leave_unloaded().clone();

        let pairs = store.pairs(&scope)?;
        let paired: HashSet<&String> =
            pairs.iter().flat_map(|it| [&it.first, &it.second]).collect();
        skippable.files.retain(|_, tests| !tests.iter().any(|test| paired.contains(test)));
        Ok(skippable)
    }
}

/// The files of which `listing` has every test.
pub(super) fn whole_files(listing: &Listing) -> BTreeMap<String, WholeFile> {
    let mut by_start: BTreeMap<&str, (Option<&String>, Vec<&str>)> = BTreeMap::new();
    let listed = listing.ids().map(|id| (&id.text, id.file.as_ref()));
    for (id, file) in listed.chain(listing.filtered_out.iter().map(|id| (id, None))) {
        if let Some(start) = listing.complete_start(id) {
            by_start.entry(start).or_insert((file, Vec::new())).1.push(id);
        }
    }
    let whole = |(start, (file, ids)): (_, (Option<&String>, _))| {
        Some((file?.clone(), WholeFile::new(start, ids)))
    };
    by_start.into_iter().filter_map(whole).collect()
}
