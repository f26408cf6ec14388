//! The parts of a trace: pieces of work, whom each counts for, and what it used.

use serde::{Deserialize, Serialize};

use crate::input::Input;

/// How much of what happened was seen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TraceLevel {
    /// The functions, modules, files and processes.
    #[default]
    Traced,
    /// Every function that each test ran, and nothing else.
    Functions,
    /// Only some of those. What a test shared with another may be missing, so a change to a function
    /// counts for all that mentions it.
    Coverage,
}

/// One thing that a context depends on. `P` is a place in a file: a line, or a definition's key.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Use<P> {
    /// It entered a function.
    Enters(String, P),
    /// It read a function's signature.
    Inspects(String, P),
    /// It needed the view of the URL pattern that is made here.
    Resolves(String, P),
    /// A library read a docstring or an annotation for it. Whose is not known.
    Describes,
    /// It is, or belongs to, this name at the top of a file.
    Names(String, String),
    /// It got hold of a module by a computed name, and may read any name in it.
    ReadsNames(String),
    /// It was the first to import a module.
    Loads(String),
    /// What a module does as a whole applies to it.
    Within(String),
    /// The same for a module that each test loads for itself, and so fails on if it is broken.
    Imports(String),
    /// It entered each function of a file but those of these names. Only a runner says this.
    EntersAllBut(String, Vec<String>),
    /// It read something other than code.
    Reads(Input),
    /// It did what no trace shows. The text follows the words "the test".
    Unseen(String),
}

impl<P> Use<P> {
    /// The source file that is used, if it is code that is.
    pub(crate) fn source(&self) -> Option<&str> {
        match self {
            Self::Enters(path, _)
            | Self::Inspects(path, _)
            | Self::Resolves(path, _)
            | Self::Names(path, _)
            | Self::ReadsNames(path)
            | Self::Loads(path)
            | Self::Within(path)
            | Self::Imports(path)
            | Self::EntersAllBut(path, _) => Some(path),
            Self::Describes | Self::Reads(_) | Self::Unseen(_) => None,
        }
    }
}

/// A piece of work, and what it used, by numbers.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Context<P> {
    /// Whom it counts for.
    pub owner: Owner<P>,
    /// What it used.
    pub uses: Vec<u32>,
}

/// Whom a context counts for.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner<P> {
    /// The tests that name it: it is a test itself, a shared fixture, or the collecting of a file.
    Tests,
    /// The same for what ran outside all those, which every test of the run names.
    Everyone,
    /// The tests that name it, for which another may have done it. It only exposes them.
    Shared,
    /// A statement at the top of a file. Line 0 stands for all of them.
    Statement(String, P),
    /// A function that is not entered once it has its result.
    Cache(String, P),
    /// A function that keeps results itself.
    Memoizer(String, P),
}

impl<P> Owner<P> {
    /// Whether the work counts for a piece of code, and only through that for tests.
    pub(crate) fn is_code(&self) -> bool {
        !matches!(self, Self::Tests | Self::Everyone | Self::Shared)
    }
}
