//! The functions of Python and Rust files, and how two texts of a file differ.
//!
//! ```
//! use prio_repo::code::{Language, Outline, difference};
//!
//! let old = Outline::parse(Language::Python, "class Cart:\n    def total(self):\n        return 1\n");
//! let new = Outline::parse(Language::Python, "class Cart:\n    def total(self):\n        return 2\n");
//! assert_eq!(difference(&old, &new).edited, ["Cart.total"]);
//! ```

mod difference;
mod metrics;
mod outline;
mod python;
mod rust;
#[cfg(test)]
mod tests;
mod tokens;

use std::path::Path;

pub use difference::{Difference, difference};
pub use metrics::METRICS;
pub(crate) use outline::Cache;
pub use outline::{Function, Outline, Statement};
pub use tokens::descendants;
pub(crate) use tokens::words_at;
pub use tree_sitter::{Node, Tree};

/// A language that prio can parse.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Files that end in `.py`.
    Python,
    /// Files that end in `.rs`.
    Rust,
}

impl Language {
    /// The language of the file at `path`.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_str()? {
            "py" => Some(Self::Python),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }

    /// The syntax tree of `text`. What cannot be parsed becomes error nodes.
    pub fn syntax_tree(self, text: &str) -> Tree {
        let grammar = match self {
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
        };
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&grammar.into()).expect("the grammar fits this tree-sitter");
        parser.parse(text, None).expect("the parser has a language, and nothing cancels it")
    }
}
