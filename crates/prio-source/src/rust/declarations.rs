//! The items of a file, with what stands above each.

use std::mem;

use tree_sitter::Node;

use super::tokens::Tokens;
use crate::literal::without_literals;
use crate::tree::{children, descendants};

/// What a string or a comment starts with.
pub(super) const OPENERS: [char; 2] = ['"', '/'];

/// An item with the attributes and comments above it.
pub(super) struct Declaration<'a> {
    pub(super) node: Node<'a>,
    /// Of the whole file.
    pub(super) text: &'a str,
    above: Vec<Node<'a>>,
    /// The modules and the type around it, such as `cart::Cart::`.
    pub(super) prefix: String,
    /// The `impl` or `trait` that it is a member of.
    pub(super) owner: Option<Node<'a>>,
}

/// Every item, also those within modules, traits and `impl`s, in the order of the text.
pub(super) fn all<'a>(text: &'a str, file: Node<'a>) -> Vec<Declaration<'a>> {
    let mut found = Vec::new();
    let mut pending = last_first(text, file, "", None);
    while let Some(declaration) = pending.pop() {
        if let Some(members) = declaration.members() {
            let prefix = format!("{}{}::", declaration.prefix, declaration.name());
            let owner = match declaration.node.kind() {
                "mod_item" => None,
                _ => Some(declaration.node),
            };
            pending.extend(last_first(text, members, &prefix, owner));
        }
        found.push(declaration);
    }
    found
}

fn last_first<'a>(
    text: &'a str,
    list: Node<'a>,
    prefix: &str,
    owner: Option<Node<'a>>,
) -> Vec<Declaration<'a>> {
    let mut found = Vec::new();
    let mut above = Vec::new();
    for node in list.named_children(&mut list.walk()) {
        if node.kind() == "attribute_item" || node.kind().ends_with("comment") {
            above.push(node);
        } else {
            let above = mem::take(&mut above);
            found.push(Declaration { node, text, above, prefix: prefix.into(), owner });
        }
    }
    found.reverse();
    found
}

impl<'a> Declaration<'a> {
    /// The block of a module, a trait or an `impl`.
    pub(super) fn members(&self) -> Option<Node<'a>> {
        match self.node.kind() {
            "mod_item" | "trait_item" | "impl_item" => self.node.child_by_field_name("body"),
            _ => None,
        }
    }

    /// The block of a function.
    pub(super) fn body(&self) -> Option<Node<'a>> {
        match self.node.kind() {
            "function_item" => self.node.child_by_field_name("body"),
            _ => None,
        }
    }

    pub(super) fn own_name(&self) -> Option<&'a str> {
        self.field("name")
    }

    /// Such as `cart::Cart::total`. The type of an `impl` may hold a literal, which becomes a digest.
    pub(super) fn qualified_name(&self) -> String {
        without_literals(&format!("{}{}", self.prefix, self.name()), &OPENERS)
    }

    /// For an `impl`, what it implements.
    fn name(&self) -> String {
        let target = on_one_line(self.own_name().or(self.field("type")).unwrap_or_default());
        match self.field("trait") {
            Some(name) => format!("<{target} as {}>", on_one_line(name)),
            None => target,
        }
    }

    fn field(&self, name: &str) -> Option<&'a str> {
        self.node.child_by_field_name(name).map(|child| &self.text[child.byte_range()])
    }

    fn attributes(&self) -> impl Iterator<Item = Node<'a>> {
        self.above.iter().copied().filter(|node| node.kind() == "attribute_item")
    }

    pub(super) fn is_test(&self) -> bool {
        let mut attributes = self.attributes().map(|node| &self.text[node.byte_range()]);
        attributes.any(|attribute| attribute.contains("test") && !attribute.starts_with("#[cfg"))
    }

    fn is_const_function(&self) -> bool {
        let mut parts = children(self.node);
        parts.retain(|part| part.kind() == "function_modifiers");
        parts.into_iter().flat_map(children).any(|modifier| modifier.kind() == "const")
    }

    /// All but the block of its members or its body. The compiler may run a `const fn`, where no
    /// trace sees it, so that keeps its body.
    pub(super) fn header(&self) -> Tokens<'a> {
        let mut own = children(self.node);
        if !self.is_const_function() {
            let block = self.members().or(self.body());
            own.retain(|part| Some(*part) != block);
        }
        let mut tokens = Tokens::of(self.attributes().chain(own.clone()), self.text);
        // A macro may read doc comments, as clap's do for help texts.
        if self.attributes().next().is_some() {
            for (node, _) in self.above.iter().copied().chain(own).flat_map(descendants) {
                if node.kind() == "doc_comment" {
                    tokens.add_text(&self.text[node.byte_range()]);
                }
            }
        }
        tokens
    }
}

fn on_one_line(code: &str) -> String {
    code.split_whitespace().collect::<Vec<_>>().join(" ")
}
