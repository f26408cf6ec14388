//! The names that an item mentions, binds or brings in.

use tree_sitter::Node;

use super::declarations::Declaration;
use super::tokens::Tokens;
use crate::definition::{Effect, Reference};
use crate::literal::digested;
use crate::tree::{Visit, walk};

/// A name that a `use` brings in.
pub(super) struct Used<'a> {
    pub(super) name: &'a str,
    /// The name that it has elsewhere.
    pub(super) original: &'a str,
}

pub(super) fn local(name: &str) -> Reference {
    Reference::Local(name.into())
}

/// The names in `tokens`, and those that a format string or an attribute's string may hold.
pub(super) fn mentions(declaration: &Declaration<'_>, tokens: &Tokens<'_>) -> Vec<Reference> {
    let node = declaration.node;
    let start = match node.prev_named_sibling() {
        Some(above) if above.kind() == "attribute_item" => above.start_byte(),
        _ => node.start_byte(),
    };
    let mut names: Vec<Reference> = tokens.names.iter().copied().map(local).collect();
    for quoted in declaration.text[start..node.end_byte()].split(['{', '"']).skip(1) {
        let word = first_word(quoted);
        if !word.is_empty() && !tokens.names.contains(word) {
            names.push(Reference::Local(digested(word).into()));
        }
    }
    names
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// An item's own name. A trait's items are also called where nothing names them, as `drop` and
/// `add` are, so they stand for their type too.
pub(super) fn bindings(declaration: &Declaration<'_>) -> Vec<Effect> {
    let mut names = Vec::new();
    if !declaration.is_test() {
        names.extend(declaration.own_name());
    }
    for node in declaration.owner.into_iter().chain([declaration.node]) {
        if node.kind() == "trait_item" || node.child_by_field_name("trait").is_some() {
            names.extend(names_of_owner(declaration.text, node).first());
        }
    }
    names.into_iter().map(|name| Effect::BindsMember(name.into())).collect()
}

/// The type of an `impl` and then its trait, or the name of a trait.
pub(super) fn names_of_owner<'a>(text: &'a str, owner: Node<'a>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for field in ["type", "trait", "name"] {
        let Some(part) = owner.child_by_field_name(field) else { continue };
        walk(part, |Visit { node, kind, .. }| {
            if kind == "type_identifier" {
                names.push(&text[node.byte_range()]);
            }
            true
        });
    }
    names
}

pub(super) fn used_names<'a>(text: &'a str, declaration: Node<'a>) -> Vec<Used<'a>> {
    let mut names = Vec::new();
    walk(declaration, |Visit { node, kind, parent, field, .. }| {
        let name = match kind {
            "use_declaration" | "use_list" | "scoped_use_list" => return true,
            "use_as_clause" => last_segment(text, node.child_by_field_name("alias")),
            "use_wildcard" => "*",
            "self" if parent == "use_list" => last_segment(text, path_before_list(node)),
            "identifier" | "scoped_identifier" if field != "path" => last_segment(text, Some(node)),
            _ => return false,
        };
        let original = match kind {
            "use_as_clause" => last_segment(text, node.child_by_field_name("path")),
            _ => name,
        };
        names.push(Used { name, original });
        false
    });
    names
}

/// `a::b` for a member of the list in `a::b::{…}`.
fn path_before_list(member: Node<'_>) -> Option<Node<'_>> {
    member.parent()?.parent()?.child_by_field_name("path")
}

fn last_segment<'a>(text: &'a str, path: Option<Node<'_>>) -> &'a str {
    let Some(path) = path else { return "" };
    // A comment may stand within a path, and must not become a part of the name.
    let last = path.child_by_field_name("name").unwrap_or(path);
    &text[last.byte_range()]
}
