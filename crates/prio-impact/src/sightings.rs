//! Looks through the project's text for the names of what has changed.
//!
//! C code may open a data file that some code names, and a string or a data file may name a
//! definition that is gone. No trace shows either.

use memchr::memmem;
use prio_source::{Module, Role};
use rayon::prelude::*;

use crate::input::Input;
use crate::state::State;
use crate::tree::{Stat, Tree};

/// A larger file is not searched, and is taken to have every name.
const MAX_BYTES: u64 = 16 << 20;

/// A place whose text names something that has changed.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Sighting {
    pub(crate) of: Sought,
    pub(crate) at: Spot,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Sought {
    /// A data file that tests opened.
    Data(Input),
    /// A definition that is gone.
    Removed { path: String, key: String },
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Spot {
    Definition {
        path: String,
        key: String,
    },
    /// A source that was not parsed.
    Module(String),
    Data(Input),
}

/// Some text by which a changed thing is named.
pub(crate) struct Term {
    pub(crate) of: Sought,
    pub(crate) text: String,
    /// Whether it counts only as a whole part of a path in a string, as a folder's name does.
    pub(crate) is_part_of_a_path: bool,
}

/// The definitions of the loaded sources that have one of `terms`, as those are in `tree`.
pub(crate) fn in_sources(terms: &[Term], state: &State, tree: &dyn Tree) -> Vec<Sighting> {
    if terms.is_empty() {
        return Vec::new();
    }
    let by_file = state.sources.par_iter().flat_map_iter(|(path, traced)| {
        let found = lines_with(terms, path, tree);
        if found.is_empty() {
            return Vec::new();
        }
        spots_in(path, &tree.source(path, Some(traced)).module, &found)
    });
    by_file.collect()
}

fn spots_in(path: &str, module: &Module, found: &[(&Term, usize)]) -> Vec<Sighting> {
    let by_line =
        module.by_line(|role| !matches!(role, Role::Description | Role::Types | Role::Route(_)));
    let mut sightings = Vec::new();
    for &(term, line) in found {
        let at = match by_line.get(line) {
            _ if module.is_opaque => Spot::Module(path.into()),
            Some(Some(definition)) => {
                Spot::Definition { path: path.into(), key: definition.key.to_string() }
            }
            // It stands in a comment between two definitions.
            _ => continue,
        };
        sightings.push(Sighting { of: term.of.clone(), at });
    }
    sightings.dedup();
    sightings
}

/// Each of `terms` that the file at `path` has, with each line that it is on, counted from 1.
pub(crate) fn lines_with<'t>(
    terms: &'t [Term],
    path: &str,
    tree: &dyn Tree,
) -> Vec<(&'t Term, usize)> {
    if matches!(tree.stat(path), Some(Stat::File { size, .. }) if size > MAX_BYTES) {
        return terms.iter().map(|term| (term, 1)).collect();
    }
    let text = tree.bytes(path).unwrap_or_default();
    let mut found = Vec::new();
    for term in terms {
        let mut line = 1;
        let mut counted_to = 0;
        for start in memmem::find_iter(&text, &term.text) {
            if term.stands_alone_at(start, &text) {
                line += memchr::memchr_iter(b'\n', &text[counted_to..start]).count();
                counted_to = start;
                found.push((term, line));
            }
        }
    }
    found
}

impl Term {
    fn stands_alone_at(&self, start: usize, text: &[u8]) -> bool {
        let before = text[..start].last();
        let after = text.get(start + self.text.len());
        let mut neighbours = [before, after].into_iter();
        if self.is_part_of_a_path {
            return neighbours.all(|byte| byte.is_some_and(|byte| b"\"'/\\".contains(byte)));
        }
        // In a binary file, a length or a tag that reads as a letter may stand beside a name.
        let is_binary = memchr::memchr(0, &text[..text.len().min(8000)]).is_some();
        is_binary || !neighbours.flatten().any(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
    }
}
