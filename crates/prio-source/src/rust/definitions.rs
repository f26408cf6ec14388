//! Splits a Rust file into definitions.

use tree_sitter::Node;

use super::declarations::{self, Declaration};
use crate::literal::{digested, without_literals};
use crate::module::{Effect, Keys, Module, Reference, Role, header_key};
use crate::syntax::{Tokens, Visit, lines, walk};

/// What a string or a comment starts with.
const OPENERS: [char; 2] = ['"', '/'];

pub(super) fn read<'a>(text: &'a str, file: Node<'a>) -> Module {
    let (mut module, mut keys) = (Module::default(), Keys::default());
    for declaration in declarations::all(text, file) {
        let (node, header) = (declaration.node, declaration.header());
        let mut add = |key, role, tokens: &Tokens<'_>, references, effects| {
            let added = module.add(key, role, tokens.digest(), lines(node));
            (added.references, added.effects) = (references, effects);
        };
        // The type of an `impl` may hold a literal.
        let name = format!("{}{}", declaration.prefix, declaration.name());
        let name = without_literals(&name, &OPENERS);
        if let Some(block) = declaration.body() {
            let (key, body) = (keys.next(name), Tokens::of([block], text));
            let owner = declaration.owner.map(|owner| names_of_owner(text, owner));
            let mut references = mentions(text, node, &body);
            references
                .extend(header.names.iter().copied().chain(owner.into_iter().flatten()).map(local));
            let role = Role::Body {
                first_line: *lines(node).start(),
                writes: Vec::new(),
                is_reader: false,
            };
            add(key.clone(), role, &body, references, Vec::new());

            let mut effects = bindings(text, &declaration);
            effects.push(Effect::Reaches(key.clone()));
            let is_const = text[node.start_byte()..block.start_byte()].contains("const ");
            let references = if is_const { mentions(text, node, &header) } else { Vec::new() };
            add(header_key(&key), Role::Header, &header, references, effects);
        } else if node.kind() == "use_declaration" {
            let is_public = node.child(0).is_some_and(|it| it.kind() == "visibility_modifier");
            let prefix = without_literals(&declaration.prefix, &OPENERS);
            for (name, original) in used_names(text, node) {
                let effect = match name {
                    // Which traits are in scope may decide what any call in the file means.
                    "*" | "_" => Effect::WholeModule,
                    _ if is_public || name != original => Effect::BindsMember(name.into()),
                    _ => Effect::Binds(name.into()),
                };
                let key = keys.next(format!("{prefix}{name}\tuse"));
                add(key, Role::Import, &header, vec![local(original)], vec![effect]);
            }
        } else if declaration.members().is_some() || node.kind() == "mod_item" {
            // Its members speak for themselves, so only an edit to its own line reaches anything.
            let effects = bindings(text, &declaration);
            add(keys.next(header_key(&name)), Role::Header, &header, Vec::new(), effects);
        } else {
            let mut effects = bindings(text, &declaration);
            if declaration.own_name().is_none() {
                // A macro may define any name that it is given.
                effects
                    .extend(header.names.iter().map(|name| Effect::BindsMember(name.to_string())));
            }
            if node.kind() == "inner_attribute_item" {
                effects = vec![Effect::WholeModule];
            }
            let start = text[node.byte_range()].split(['(', '{', '\n']).next().unwrap_or_default();
            let name = match declaration.own_name() {
                Some(_) => name,
                None => without_literals(start.trim(), &OPENERS),
            };
            let key = keys.next(format!("{name}\titem"));
            add(key, Role::Statement, &header, mentions(text, node, &header), effects);
        }
    }
    module
}

fn local(name: &str) -> Reference {
    Reference::Local(name.into())
}

/// The names in `tokens`, and those that a format string or an attribute's string may hold.
fn mentions(text: &str, node: Node<'_>, tokens: &Tokens<'_>) -> Vec<Reference> {
    let mut names: Vec<Reference> = tokens.names.iter().copied().map(local).collect();
    let start =
        node.prev_named_sibling().filter(|it| it.kind() == "attribute_item").unwrap_or(node);
    let quoted = text[start.start_byte()..node.end_byte()].split(['{', '"']).skip(1);
    let words = quoted.filter_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_').next());
    let others = words.filter(|word| !word.is_empty() && !tokens.names.contains(word));
    names.extend(others.map(digested).map(Reference::Local));
    names
}

/// An item's own name. A trait's items are also called where nothing names them, as `drop` and
/// `add` are, so they stand for their type too.
fn bindings(text: &str, declaration: &Declaration<'_>) -> Vec<Effect> {
    let is_of_trait = |node: &Node<'_>| {
        node.kind() == "trait_item" || node.child_by_field_name("trait").is_some()
    };
    let owners = declaration.owner.into_iter().chain([declaration.node]).filter(is_of_trait);
    let types = owners.flat_map(|owner| names_of_owner(text, owner).into_iter().take(1));
    let own = declaration.own_name().filter(|_| !declaration.is_test());
    own.into_iter().chain(types).map(|name| Effect::BindsMember(name.into())).collect()
}

/// The type of an `impl` and then its trait, or the name of a trait.
fn names_of_owner<'a>(text: &'a str, owner: Node<'a>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for part in
        ["type", "trait", "name"].map(|it| owner.child_by_field_name(it)).into_iter().flatten()
    {
        walk(part, |Visit { node, kind, .. }| {
            names.extend((kind == "type_identifier").then(|| &text[node.byte_range()]));
            true
        });
    }
    names
}

/// Each name that a `use` brings in, with the name that it has elsewhere.
fn used_names<'a>(text: &'a str, declaration: Node<'a>) -> Vec<(&'a str, &'a str)> {
    let last =
        |node: Node<'_>| text[node.byte_range()].rsplit("::").next().unwrap_or_default().trim();
    let mut names = Vec::new();
    walk(declaration, |Visit { node, kind, parent, field, .. }| {
        let part = |name| node.child_by_field_name(name).map_or("", last);
        match kind {
            "use_declaration" | "use_list" | "scoped_use_list" => return true,
            "use_as_clause" => names.push((part("alias"), part("path"))),
            "use_wildcard" => names.push(("*", "*")),
            "self" if parent == "use_list" => {
                let list = node.parent().and_then(|list| list.parent());
                let path = list.and_then(|it| it.child_by_field_name("path")).map_or("", last);
                names.push((path, path));
            }
            "identifier" | "scoped_identifier" if field != "path" => {
                names.push((last(node), last(node)))
            }
            _ => {}
        }
        false
    });
    names
}
