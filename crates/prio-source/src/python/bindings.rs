//! What the names at the top of a file stand for, as far as that one file tells.

use foldhash::{HashMap, HashSet};
use tree_sitter::Node;

use super::imports::{self, STAR, is_import};
use super::scan::bound_names;
use super::source::{Bindings, Source};
use crate::tree::{Visit, walk};

pub(super) fn read(source: Source<'_>, root: Node<'_>) -> Bindings {
    let mut imported: HashMap<String, Vec<String>> = HashMap::default();
    let mut import_counts: HashMap<&str, usize> = HashMap::default();
    walk(root, |Visit { node, kind, .. }| {
        if !is_import(kind) {
            return !matches!(
                kind,
                "function_definition" | "class_definition" | "expression_statement"
            );
        }
        for import in imports::read(source, node) {
            *import_counts.entry(import.name).or_default() += 1;
            imported.entry(import.name.into()).or_default().push(import.target);
        }
        false
    });
    // Those include the imported names, once for each import.
    let mut defined = HashSet::default();
    for name in bound_names(source, root) {
        match import_counts.get_mut(name) {
            Some(count) if *count > 0 => *count -= 1,
            _ => _ = defined.insert(name.to_string()),
        }
    }
    Bindings { has_star_import: imported.contains_key(STAR), imported, defined }
}
