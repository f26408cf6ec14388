//! What the languages that tree-sitter parses have in common.

mod measure;
mod walk;

pub(crate) use measure::{Kinds, measure};
pub(crate) use walk::{Visit, children, descendants, is_name, lines, parse, parts, walk};
