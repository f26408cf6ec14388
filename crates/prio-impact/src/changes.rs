//! How a project differs from the state that its traces hold for, as far as they care.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

use prio_source::{Module, language_of};

use crate::content::Content;
use crate::input::{Environment, Input, key_in};
use crate::rules::Rules;
use crate::source_file::SourceFile;
use crate::state::State;
use crate::traces::Traces;
use crate::tree::{Tree, folder_of};
use crate::uses::TraceLevel;

/// All that counts as changed for one decision.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Changes {
    /// What differs from the traces' state, whose code these bring up to date.
    pub(crate) since_traced: Vec<Change>,
    /// What counts as well, whichever state it was made in.
    edits: Vec<Change>,
    pub(crate) lock_files: Vec<String>,
}

/// One thing that has changed.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Change {
    Code(CodeChange),
    Input(Input),
    /// A file that may matter, and that no trace shows.
    Unread(String),
    /// A file of which the [`Rules`] say whom it reaches.
    Declared(String),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CodeChange {
    pub(crate) path: String,
    pub(crate) old: Arc<Module>,
    pub(crate) new: Arc<Module>,
    pub(crate) is_gone: bool,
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
    /// How `tree` and `environment` differ from those that the traces hold for. With no
    /// `environment`, it is taken to be the same.
    pub fn changes(
        &self,
        tree: &dyn Tree,
        environment: Option<&Environment>,
        rules: &dyn Rules,
    ) -> Changes {
        let started = Instant::now();
        let today = self.state.read_again(tree, environment, rules, &self.state);
        let mut changes = Changes::between(&self.state, &today, tree, rules);
        if let Some(environment) = environment {
            changes.name_new_settings(environment);
        }
        changes.since_traced.iter().for_each(Change::log);
        tracing::debug!(
            changes = changes.since_traced.len(),
            elapsed = ?started.elapsed(),
            "compared the files with the traces"
        );
        changes
    }
}

impl Changes {
    /// Adds what `edits` mean to `traces`, whichever state they were made in. `tree` is today's.
    pub fn add_edits(
        &mut self,
        edits: &[Edit],
        traces: &Traces,
        tree: &dyn Tree,
        rules: &dyn Rules,
    ) {
        let state = &traces.state;
        let watch = state.watch(tree.files(), rules);
        let first = self.edits.len();
        for edit in edits.iter().filter(|edit| !rules.ignores(&edit.path)) {
            let path = &edit.path;
            if let Some(known) = state.sources.get(path) {
                let old = SourceFile::new(path, edit.old.as_deref(), Some(known), tree.modules());
                let new = SourceFile::new(path, edit.new.as_deref(), Some(known), tree.modules());
                self.edits.push(Change::code(path, &old, &new));
            }
            for input in state.inputs.keys().filter(|input| edit.alters(input)) {
                self.edits.push(Change::Input(input.clone()));
            }
            if watch.covers(path) {
                self.edits.extend(Change::watched(state, path, edit.adds_or_removes(), rules));
            }
        }
        self.edits[first..].iter().for_each(Change::log);
    }

    /// Adds a changed lock file, which keeps every test. It stands for the installed packages
    /// where those are not known, as for a past commit.
    pub fn add_lock_file(&mut self, path: &str) {
        self.lock_files.push(path.into());
    }

    /// `today` is `traced`, read again from `tree`.
    pub(crate) fn between(
        traced: &State,
        today: &State,
        tree: &dyn Tree,
        rules: &dyn Rules,
    ) -> Self {
        let mut found = Vec::new();
        for ((path, old), new) in traced.sources.iter().zip(today.sources.values()) {
            if old.content.differs_from(new.content) && !rules.ignores(path) {
                found.push(Change::code(path, old, new));
            }
        }
        for ((input, old), new) in traced.inputs.iter().zip(today.inputs.values()) {
            if old.differs_from(*new) && !input.path().is_some_and(|path| rules.ignores(path)) {
                found.push(Change::Input(input.clone()));
            }
        }
        found.append(&mut changed_watched_files(traced, today, tree, rules));
        Self { since_traced: found, ..Self::default() }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Change> {
        self.since_traced.iter().chain(&self.edits)
    }

    /// The paths of the source files that have changed.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &str> {
        self.iter().filter_map(|change| match change {
            Change::Code(code) => Some(code.path.as_str()),
            _ => None,
        })
    }

    /// Traces have only the digest of a setting that was absent. Now a reason can name it.
    fn name_new_settings(&mut self, environment: &Environment) {
        for change in &mut self.since_traced {
            if let Change::Input(Input::Setting(key)) = change
                && let Some(known) = key_in(environment, key)
            {
                key.clone_from(known);
            }
        }
    }
}

fn changed_watched_files(
    traced: &State,
    today: &State,
    tree: &dyn Tree,
    rules: &dyn Rules,
) -> Vec<Change> {
    let mut found = Vec::new();
    let watch = traced.watch(tree.files(), rules);
    let paths: BTreeSet<&String> = traced.watched.keys().chain(today.watched.keys()).collect();
    for path in paths {
        let old = traced.watched_content(path);
        let new = today.watched_content(path);
        if !old.differs_from(new) || !watch.covers(path) {
            continue;
        }
        let is_new_code = old == Content::Absent && language_of(path).is_some();
        if is_new_code && traced.level != TraceLevel::Traced {
            // New code matters only by what it defines.
            let absent = SourceFile::new(path, None, None, None);
            found.push(Change::code(path, &absent, &tree.source(path, None)));
            if is_declared(path, rules) {
                found.push(Change::Declared(path.clone()));
            }
        } else {
            let is_added_or_removed = old == Content::Absent || new == Content::Absent;
            found.extend(Change::watched(traced, path, is_added_or_removed, rules));
        }
    }
    found
}

fn is_declared(path: &str, rules: &dyn Rules) -> bool {
    rules.runs_everything(path) || rules.has_dependents(path)
}

impl Change {
    fn code(path: &str, old: &SourceFile, new: &SourceFile) -> Self {
        Self::Code(CodeChange {
            path: path.into(),
            old: old.module.clone(),
            new: new.module.clone(),
            is_gone: new.content == Content::Absent,
        })
    }

    /// What a change to a watched file means. `None` if it counts as an input already.
    fn watched(
        state: &State,
        path: &str,
        is_added_or_removed: bool,
        rules: &dyn Rules,
    ) -> Option<Self> {
        if is_declared(path, rules) {
            return Some(Self::Declared(path.into()));
        }
        // A catalog of translations is read only once it is compiled.
        if state.level == TraceLevel::Traced
            && let Some(stem) = path.strip_suffix(".po")
        {
            return Some(Self::Input(Input::File(format!("{stem}.mo"))));
        }
        let was_read = state.inputs.contains_key(&Input::File(path.into()));
        let was_listed = state.inputs.contains_key(&Input::Folder(folder_of(path).into()));
        if was_read || is_added_or_removed && was_listed {
            return None;
        }
        Some(Self::Unread(path.into()))
    }

    fn log(&self) {
        match self {
            Self::Code(code) => tracing::debug!(path = code.path, "a source has changed"),
            Self::Input(input) => tracing::debug!(%input, "an input has changed"),
            Self::Unread(path) => tracing::debug!(path, "a file that no trace shows has changed"),
            Self::Declared(path) => tracing::debug!(path, "a file in prio.toml has changed"),
        }
    }
}

impl Edit {
    fn adds_or_removes(&self) -> bool {
        self.old.is_some() != self.new.is_some()
    }

    fn alters(&self, input: &Input) -> bool {
        match input {
            Input::File(path) => *path == self.path,
            Input::Folder(folder) => self.adds_or_removes() && folder == folder_of(&self.path),
            Input::Exists(path) => self.adds_or_removes() && *path == self.path,
            Input::Stat(path) => {
                *path == self.path && self.old.as_ref().map(Vec::len) != self.new.as_ref().map(Vec::len)
            }
            Input::Section(path, _) | Input::Keys(path, _) => {
                *path == self.path
                    && input.part_of(self.old.as_deref()) != input.part_of(self.new.as_deref())
            }
            Input::Setting(_) => false,
        }
    }
}
