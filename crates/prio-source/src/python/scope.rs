//! What lies around a statement.

use super::fingerprint::Fingerprint;
use super::source::{Source, first_name};

/// Python refuses code that is indented more deeply.
const MAX_DEPTH: usize = 100;

#[derive(Clone)]
pub(super) struct Scope<'a> {
    /// The classes, such as `Outer.Inner.`.
    pub(super) prefix: String,
    /// The branches of `if` and `try`, so that a statement changes when it moves to another.
    pub(super) branch: Fingerprint<'a>,
    /// Whether the class is one whose private methods are called only by code that names them.
    pub(super) is_closed: bool,
    /// Whether only a type checker takes the branch.
    pub(super) never_runs: bool,
    depth: usize,
}

impl<'a> Scope<'a> {
    pub(super) fn top(source: Source<'a>) -> Self {
        Self {
            prefix: String::new(),
            branch: Fingerprint::new(source),
            is_closed: false,
            never_runs: false,
            depth: 0,
        }
    }

    pub(super) fn deeper(&self) -> Self {
        Self { depth: self.depth + 1, ..self.clone() }
    }

    /// Whether the reader, which recurses, may go into one more block.
    pub(super) fn has_room(&self) -> bool {
        self.depth < MAX_DEPTH
    }

    pub(super) fn is_in_class(&self) -> bool {
        !self.prefix.is_empty()
    }

    /// The name at the top of the module by which `name` is reached.
    pub(super) fn top_name<'s>(&'s self, name: &'s str) -> &'s str {
        if self.is_in_class() { first_name(&self.prefix) } else { name }
    }
}
