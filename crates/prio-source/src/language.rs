//! What each language has to tell.

use crate::conventions::Conventions;
use crate::module::Module;
use crate::resolver::{File, Links, Resolver};

/// How much a parse finds out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// The definitions and the list of functions.
    Definitions,
    /// Also each function's statements and metrics.
    Statements,
}

/// A programming language: how its files split into definitions, and what their names refer to.
pub trait Language: Sync {
    /// Whether the file at `path` is written in it.
    fn claims(&self, path: &str) -> bool;

    /// The module that `text` is, as the file at `path`. Its lines end as on Unix.
    fn parse(&self, path: &str, text: &str, pass: Pass) -> Module;

    /// What follows references among `files`, which may be of any language.
    fn resolver<'a>(&self, files: &[File<'a>], links: &'a Links) -> Box<dyn Resolver<'a> + 'a>;

    /// The names that have a meaning of their own in its projects.
    fn conventions(&self) -> &'static Conventions;

    /// The files that apply to the tests at `path` without being imported, whether they exist or not.
    fn surroundings(&self, _path: &str) -> Vec<String> {
        Vec::new()
    }

    /// Whether the file has types, which matter only where the tests are type-checked.
    fn has_types(&self, _path: &str) -> bool {
        false
    }

    /// Whether a branch's arm is the line that it leads to, and not a mere number.
    fn has_arcs(&self) -> bool {
        false
    }
}
