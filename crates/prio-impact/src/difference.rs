//! How one state of a project differs from another, as far as traces care.

use std::collections::BTreeSet;
use std::sync::Arc;

use prio_source::{Module, language_of};

use crate::state::{Content, Source, State, setting};
use crate::watch::{Watch, split};
use crate::{Environment, Fidelity, Input, Rules, Traces, Tree};

/// One thing that differs.
#[derive(Debug, Clone)]
pub struct Difference(pub(crate) Kind);

#[derive(Debug, Clone)]
pub(crate) enum Kind {
    /// A source file. One that is absent has no definitions.
    Source {
        path: String,
        old: Arc<Module>,
        new: Arc<Module>,
        is_gone: bool,
    },
    Input(Input),
    /// A file that may matter, and that no trace shows.
    Unread(String),
    /// A file of which the [`Rules`] say whom it reaches.
    Declared(String),
}

/// One file before and after a commit. `None` where it is absent.
#[derive(Debug, Clone)]
pub struct Edit {
    /// Its path.
    pub path: String,
    /// What it held.
    pub old: Option<Vec<u8>>,
    /// What it holds.
    pub new: Option<Vec<u8>>,
}

impl Traces {
    /// How `tree` and `environment` differ from those that the traces hold for.
    pub fn differences(
        &self,
        tree: &dyn Tree,
        environment: Option<&Environment>,
        rules: &dyn Rules,
    ) -> Vec<Difference> {
        let today = self.state.retaken(tree, environment, rules, &self.state);
        let mut differences = self.state.differences(&today, tree, rules);
        // A setting that was absent is there now, so a reason can name it.
        for Difference(kind) in &mut differences {
            if let Kind::Input(Input::Setting(key)) = kind
                && let Some((known, _)) = environment.and_then(|all| setting(all, key))
            {
                key.clone_from(known);
            }
        }
        differences
    }

    /// What `edits` mean to these traces, whichever state they were made in. `files` are today's.
    pub fn differences_in(
        &self,
        edits: &[Edit],
        files: &[String],
        rules: &dyn Rules,
    ) -> Vec<Difference> {
        let (state, mut found) = (&self.state, Vec::new());
        let watch = Watch::new(state, files, rules);
        for Edit { path, old, new } in edits.iter().filter(|edit| !rules.ignores(&edit.path)) {
            if let Some(known) = state.sources.get(path) {
                let [old, new] = [old, new].map(|it| Source::of(path, it.as_deref(), Some(known)));
                found.push(of_source(path, &old, &new));
            }
            let is_changed = |input: &&Input| match input {
                Input::File(file) => file == path,
                Input::Folder(folder) => old.is_some() != new.is_some() && folder == split(path).0,
                Input::Section(file, _) | Input::Keys(file, _) if file == path => {
                    input.part_of(old.as_deref()) != input.part_of(new.as_deref())
                }
                _ => false,
            };
            found.extend(state.inputs.keys().filter(is_changed).cloned().map(Kind::Input));
            if watch.covers(path) {
                found.extend(state.of_watched(path, old.is_some() != new.is_some(), rules));
            }
        }
        found.into_iter().map(Difference).collect()
    }
}

impl State {
    pub(crate) fn differences(
        &self,
        today: &Self,
        tree: &dyn Tree,
        rules: &dyn Rules,
    ) -> Vec<Difference> {
        let mut found = Vec::new();
        for ((path, old), new) in self.sources.iter().zip(today.sources.values()) {
            if old.content.differs_from(new.content) && !rules.ignores(path) {
                found.push(of_source(path, old, new));
            }
        }
        for ((input, old), new) in self.inputs.iter().zip(today.inputs.values()) {
            if old.differs_from(*new) && !input.path().is_some_and(|path| rules.ignores(path)) {
                found.push(Kind::Input(input.clone()));
            }
        }
        let content =
            |state: &Self, path| state.watched.get(path).copied().unwrap_or(Content::Absent);
        let watch = Watch::new(self, tree.files(), rules);
        let paths: BTreeSet<&String> = self.watched.keys().chain(today.watched.keys()).collect();
        for path in paths {
            let (old, new) = (content(self, path), content(today, path));
            if !old.differs_from(new) || !watch.covers(path) {
                continue;
            }
            // New code matters only by what it defines.
            if old == Content::Absent
                && language_of(path).is_some()
                && self.fidelity != Fidelity::Traced
            {
                found.push(of_source(
                    path,
                    &Source::of(path, None, None),
                    &Source::read(tree, path, None),
                ));
                found.extend(is_declared(path, rules).then(|| Kind::Declared(path.clone())));
            } else {
                found.extend(self.of_watched(
                    path,
                    old == Content::Absent || new == Content::Absent,
                    rules,
                ));
            }
        }
        found.into_iter().map(Difference).collect()
    }

    fn of_watched(&self, path: &str, is_added_or_removed: bool, rules: &dyn Rules) -> Option<Kind> {
        if is_declared(path, rules) {
            return Some(Kind::Declared(path.into()));
        }
        // A catalog of translations is read only once it is compiled.
        if let Some(stem) = path.strip_suffix(".po").filter(|_| self.fidelity == Fidelity::Traced) {
            return Some(Kind::Input(Input::File(format!("{stem}.mo"))));
        }
        let is_listed = self.inputs.contains_key(&Input::Folder(split(path).0.into()));
        let is_traced =
            self.inputs.contains_key(&Input::File(path.into())) || is_added_or_removed && is_listed;
        (!is_traced).then(|| Kind::Unread(path.into()))
    }
}

fn is_declared(path: &str, rules: &dyn Rules) -> bool {
    rules.runs_everything(path) || rules.has_dependents(path)
}

fn of_source(path: &str, old: &Source, new: &Source) -> Kind {
    let is_gone = new.content == Content::Absent;
    Kind::Source { path: path.into(), old: old.module.clone(), new: new.module.clone(), is_gone }
}
