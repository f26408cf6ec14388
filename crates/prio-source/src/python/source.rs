//! Reads names and text off the nodes of one file.

use foldhash::{HashMap, HashSet};
use tree_sitter::Node;

use crate::tree::parts;

/// What a string or a comment starts with.
pub(super) const OPENERS: [char; 3] = ['"', '\'', '#'];

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) path: &'a str,
    pub(super) text: &'a str,
    pub(super) bindings: &'a Bindings,
}

/// The names at the top of the file.
#[derive(Default)]
pub(super) struct Bindings {
    /// What each imported name may stand for, from the top of the project.
    pub(super) imported: HashMap<String, Vec<String>>,
    /// The names that anything else binds.
    pub(super) defined: HashSet<String>,
    /// Whether any other name may have come from another module.
    pub(super) has_star_import: bool,
}

impl<'a> Source<'a> {
    /// Whether all that `dotted` may stand for `is_listed`, by a name such as `builtins.len`.
    pub(super) fn resolves_to(self, dotted: &str, is_listed: impl Fn(&str) -> bool) -> bool {
        let name = first_name(dotted);
        if self.bindings.defined.contains(name) {
            return false;
        }
        let attributes = &dotted[name.len()..];
        match self.bindings.imported.get(name) {
            Some(targets) => {
                targets.iter().all(|target| is_listed(&format!("{target}{attributes}")))
            }
            None => !self.bindings.has_star_import && is_listed(&format!("builtins.{dotted}")),
        }
    }

    pub(super) fn of(self, node: Node<'_>) -> &'a str {
        &self.text[node.byte_range()]
    }

    /// Empty if `node` lacks the field.
    pub(super) fn field(self, node: Node<'_>, field: &str) -> &'a str {
        node.child_by_field_name(field).map_or("", |child| self.of(child))
    }

    /// `a.b.c` for that expression. `None` if it does not start from a name.
    pub(super) fn dotted(self, mut node: Node<'_>) -> Option<String> {
        let mut names = Vec::new();
        while node.kind() == "attribute" {
            names.push(self.field(node, "attribute"));
            node = node.child_by_field_name("object")?;
        }
        if node.kind() != "identifier" {
            return None;
        }
        names.push(self.of(node));
        names.reverse();
        Some(names.join("."))
    }

    /// The same for what an expression starts from, such as `a.b` for `a.b[0].c()`.
    pub(super) fn start_of(self, mut node: Node<'_>) -> Option<String> {
        let mut start = node;
        loop {
            let field = match node.kind() {
                "attribute" => "object",
                "subscript" => "value",
                "call" => "function",
                _ => return self.dotted(start),
            };
            node = node.child_by_field_name(field)?;
            if field != "object" {
                start = node;
            }
        }
    }

    /// The text that a string, or a sum or a formatting of strings, surely starts with.
    pub(super) fn leading_text(self, mut node: Node<'_>) -> Option<&'a str> {
        while node.kind() == "binary_operator" {
            node = node.child_by_field_name("left")?;
        }
        let content = node.named_child(1)?;
        if content.kind() != "string_content" {
            return None;
        }
        self.of(content).split('%').next()
    }
}

pub(super) fn first_name(dotted: &str) -> &str {
    dotted.split('.').next().unwrap_or(dotted)
}

pub(super) fn last_name(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}

/// A string that stands alone does nothing when the code runs.
pub(super) fn is_docstring(node: Node<'_>) -> bool {
    node.kind() == "expression_statement"
        && node.named_child_count() == 1
        && node.named_child(0).is_some_and(|child| child.kind() == "string")
}

/// The docstring of a module or a block, and its other statements.
pub(super) fn split_docstring(block: Node<'_>) -> (Option<Node<'_>>, Vec<Node<'_>>) {
    let mut statements = parts(block);
    if statements.first().is_some_and(|first| is_docstring(*first)) {
        return (Some(statements.remove(0)), statements);
    }
    (None, statements)
}
