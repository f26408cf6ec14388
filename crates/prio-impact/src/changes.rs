//! How a project differs from the state that its traces hold for, as far as they care.

use std::collections::BTreeSet;
use std::time::Instant;

use prio_source::language_of;
use prio_techniques::names::is_named_as_tests;

use crate::change::{Change, Fate};
use crate::content::Content;
use crate::input::{Environment, Input, key_in};
use crate::naming::named_elsewhere;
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
                self.edits.extend(Change::of_presence(state, path, edit.fate()));
            }
            for input in state.inputs.keys().filter(|input| edit.alters(input)) {
                self.edits.push(Change::Input(input.clone()));
            }
            if watch.covers(path) {
                self.edits.extend(Change::watched(state, path, edit.fate(), rules));
            }
        }
        let mut named = named_elsewhere(&self.edits[first..], state, tree);
        self.edits.append(&mut named);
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
                let fate = Fate::of(old.content != Content::Absent, new.content != Content::Absent);
                found.extend(Change::of_presence(traced, path, fate));
            }
        }
        for ((input, old), new) in traced.inputs.iter().zip(today.inputs.values()) {
            if old.differs_from(*new) && !input.path().is_some_and(|path| rules.ignores(path)) {
                found.push(Change::Input(input.clone()));
            }
        }
        found.append(&mut changed_watched_files(traced, today, tree, rules));
        let mut named = named_elsewhere(&found, traced, tree);
        found.append(&mut named);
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
        let fate = Fate::of(old != Content::Absent, new != Content::Absent);
        if fate == Fate::Added && counts_by_its_text(traced, path) {
            let absent = SourceFile::new(path, None, None, None);
            found.push(Change::code(path, &absent, &tree.source(path, None)));
        }
        found.extend(Change::watched(traced, path, fate, rules));
    }
    found
}

/// Whether the new file at `path` is code whose definitions count, since tests may now load it.
fn counts_by_its_text(traced: &State, path: &str) -> bool {
    if language_of(path).is_none() {
        return false;
    }
    if traced.level != TraceLevel::Traced {
        return true;
    }
    // Where searches are not seen, any new code exposes every test.
    traced.insight.sought.is_some() && !is_named_as_tests(path) && !traced.is_aside(path)
}

impl Edit {
    fn fate(&self) -> Fate {
        Fate::of(self.old.is_some(), self.new.is_some())
    }

    fn adds_or_removes(&self) -> bool {
        self.old.is_some() != self.new.is_some()
    }

    fn alters(&self, input: &Input) -> bool {
        match input {
            Input::File(path) => *path == self.path,
            Input::Folder(folder) => self.adds_or_removes() && folder == folder_of(&self.path),
            Input::Exists(path) => self.adds_or_removes() && *path == self.path,
            Input::Stat(path) => {
                *path == self.path
                    && self.old.as_ref().map(Vec::len) != self.new.as_ref().map(Vec::len)
            }
            Input::Section(path, _) | Input::Keys(path, _) => {
                *path == self.path
                    && input.part_of(self.old.as_deref()) != input.part_of(self.new.as_deref())
            }
            Input::Compiled(fact) => fact.may_come_from(&self.path),
            Input::Setting(_) => false,
        }
    }
}
