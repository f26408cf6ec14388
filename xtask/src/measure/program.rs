//! The code of one release, and how it differs from that of the release before.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use prio_repo::code::{Function, Language, Outline, difference};

/// Python files, by their paths from the release's root.
pub struct Program(pub BTreeMap<String, File>);

pub struct File {
    pub text: String,
    pub outline: Outline,
}

pub fn function_id(path: &str, name: &str) -> String {
    format!("{path}::{name}")
}

impl Program {
    pub fn read<'a>(root: &Path, paths: impl Iterator<Item = &'a String>) -> Result<Self> {
        let read = |path: &String| {
            let text = fs::read_to_string(root.join(path)).with_context(|| format!("in {path}"))?;
            Ok((path.clone(), File { outline: Outline::parse(Language::Python, &text), text }))
        };
        paths.map(read).collect::<Result<_>>().map(Self)
    }

    /// Every function beside its id, in the order of the paths and of the text.
    pub fn functions(&self) -> impl Iterator<Item = (String, &Function)> {
        self.0.iter().flat_map(|(path, file)| {
            file.outline
                .functions
                .iter()
                .map(|function| (function_id(path, &function.name), function))
        })
    }

    /// The functions that were edited, added or deleted since `old`, or that use a variable or
    /// class of their file whose definition was.
    pub fn changed_since(&self, old: &Self) -> BTreeSet<String> {
        let absent = Outline::default();
        let mut changed = BTreeSet::new();
        for path in old.0.keys().chain(self.0.keys()) {
            let [before, after] = [old, self]
                .map(|program| program.0.get(path).map_or(&absent, |file| &file.outline));
            let difference = difference(before, after);
            let users = after.users_of(&difference.names).map(|function| &function.name);
            let names =
                difference.edited.iter().chain(&difference.added).chain(&difference.removed);
            changed.extend(names.chain(users).map(|name| function_id(path, name)));
        }
        changed
    }
}
