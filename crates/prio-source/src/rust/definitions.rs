//! Turns Rust's items into definitions.

use tree_sitter::Node;

use super::declarations::{Declaration, OPENERS};
use super::names::{Used, bindings, local, mentions, names_of_owner, used_names};
use super::tokens::Tokens;
use crate::builder::Builder;
use crate::definition::{Effect, Role, header_key};
use crate::literal::without_literals;
use crate::tree::lines;

pub(super) fn add(builder: &mut Builder, declaration: &Declaration<'_>) {
    let kind = declaration.node.kind();
    if let Some(block) = declaration.body() {
        add_function(builder, declaration, block);
    } else if kind == "use_declaration" {
        add_use(builder, declaration);
    } else if kind == "mod_item" || declaration.members().is_some() {
        add_container(builder, declaration);
    } else {
        add_item(builder, declaration);
    }
}

fn add_function<'a>(builder: &mut Builder, declaration: &Declaration<'a>, block: Node<'a>) {
    let Declaration { node, text, .. } = *declaration;
    let key = builder.unique_key(declaration.qualified_name());
    let header = declaration.header();
    let body = Tokens::of([block], text);

    let role =
        Role::Body { first_line: *lines(node).start(), writes: Vec::new(), is_reader: false };
    let added = builder.add(key.clone(), role, body.fingerprint(), lines(node));
    added.references = mentions(declaration, &body);
    added.references.extend(header.names.iter().copied().map(local));
    if let Some(owner) = declaration.owner {
        added.references.extend(names_of_owner(text, owner).into_iter().map(local));
    }

    let added = builder.add(header_key(&key), Role::Header, header.fingerprint(), lines(node));
    added.effects = bindings(declaration);
    added.effects.push(Effect::Reaches(key.into()));
    if text[node.start_byte()..block.start_byte()].contains("const ") {
        added.references = mentions(declaration, &header);
    }
}

fn add_use(builder: &mut Builder, declaration: &Declaration<'_>) {
    let node = declaration.node;
    let is_public = node.child(0).is_some_and(|first| first.kind() == "visibility_modifier");
    let prefix = without_literals(&declaration.prefix, &OPENERS);
    let fingerprint = declaration.header().fingerprint();
    for Used { name, original } in used_names(declaration.text, node) {
        let key = builder.unique_key(format!("{prefix}{name}\tuse"));
        let added = builder.add(key, Role::Import, fingerprint, lines(node));
        added.references.push(local(original));
        added.effects.push(match name {
            // Which traits are in scope may decide what any call in the file means.
            "*" | "_" => Effect::WholeModule,
            _ if is_public || name != original => Effect::BindsMember(name.into()),
            _ => Effect::Binds(name.into()),
        });
    }
}

/// A module, a trait or an `impl`. Its members speak for themselves, so only an edit to its own
/// line reaches anything.
fn add_container(builder: &mut Builder, declaration: &Declaration<'_>) {
    let key = builder.unique_key(header_key(&declaration.qualified_name()));
    let fingerprint = declaration.header().fingerprint();
    let added = builder.add(key, Role::Header, fingerprint, lines(declaration.node));
    added.effects = bindings(declaration);
}

fn add_item(builder: &mut Builder, declaration: &Declaration<'_>) {
    let node = declaration.node;
    let tokens = declaration.header();
    let key = builder.unique_key(format!("{}\titem", name_of_item(declaration)));
    let added = builder.add(key, Role::Statement, tokens.fingerprint(), lines(node));
    added.references = mentions(declaration, &tokens);
    if node.kind() == "inner_attribute_item" {
        added.effects.push(Effect::WholeModule);
        return;
    }
    added.effects = bindings(declaration);
    if declaration.own_name().is_none() {
        // A macro may define any name that it is given.
        added.effects.extend(tokens.names.iter().map(|&name| Effect::BindsMember(name.into())));
    }
}

/// An item without a name goes by how it starts.
fn name_of_item(declaration: &Declaration<'_>) -> String {
    if declaration.own_name().is_some() {
        return declaration.qualified_name();
    }
    let code = &declaration.text[declaration.node.byte_range()];
    let start = code.split(['(', '{', '\n']).next().unwrap_or_default();
    without_literals(start.trim(), &OPENERS)
}
