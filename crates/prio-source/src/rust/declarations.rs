//! The items of a file, with what stands above each.

use tree_sitter::Node;

use crate::syntax::{Tokens, children, descendants};

/// An item with the attributes and comments above it.
pub(super) struct Declaration<'a> {
    pub(super) node: Node<'a>,
    text: &'a str,
    above: Vec<Node<'a>>,
    /// The modules and the type around it, such as `cart::Cart::`.
    pub(super) prefix: String,
    /// The `impl` or `trait` that it is a member of.
    pub(super) owner: Option<Node<'a>>,
}

/// Every item, also those within modules, traits and `impl`s, in the order of the text.
pub(super) fn all<'a>(text: &'a str, file: Node<'a>) -> Vec<Declaration<'a>> {
    let (mut found, mut pending) = (Vec::new(), last_first(text, file, "", None));
    while let Some(declaration) = pending.pop() {
        if let Some(members) = declaration.members() {
            let prefix = format!("{}{}::", declaration.prefix, declaration.name());
            let owner = Some(declaration.node).filter(|node| node.kind() != "mod_item");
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
    let (mut found, mut above) = (Vec::new(), Vec::new());
    for node in children(list).into_iter().filter(Node::is_named) {
        if node.kind() == "attribute_item" || node.kind().ends_with("comment") {
            above.push(node);
        } else {
            let above = std::mem::take(&mut above);
            found.push(Declaration { node, text, above, prefix: prefix.into(), owner });
        }
    }
    found.reverse();
    found
}

impl<'a> Declaration<'a> {
    /// The block of a module, a trait or an `impl`.
    pub(super) fn members(&self) -> Option<Node<'a>> {
        let has_members = matches!(self.node.kind(), "mod_item" | "trait_item" | "impl_item");
        self.node.child_by_field_name("body").filter(|_| has_members)
    }

    /// The block of a function.
    pub(super) fn body(&self) -> Option<Node<'a>> {
        self.node.child_by_field_name("body").filter(|_| self.node.kind() == "function_item")
    }

    pub(super) fn own_name(&self) -> Option<&'a str> {
        self.field("name")
    }

    /// For an `impl`, what it implements.
    pub(super) fn name(&self) -> String {
        let field = |name| Some(self.field(name)?.split_whitespace().collect::<Vec<_>>().join(" "));
        let target = field("name").or_else(|| field("type")).unwrap_or_default();
        field("trait").map_or_else(|| target.clone(), |name| format!("<{target} as {name}>"))
    }

    fn field(&self, name: &str) -> Option<&'a str> {
        self.node.child_by_field_name(name).map(|child| &self.text[child.byte_range()])
    }

    fn attributes(&self) -> impl Iterator<Item = Node<'a>> {
        self.above.iter().copied().filter(|node| node.kind() == "attribute_item")
    }

    pub(super) fn is_test(&self) -> bool {
        let mut attributes = self.attributes().map(|it| &self.text[it.byte_range()]);
        attributes.any(|it| it.contains("test") && !it.starts_with("#[cfg"))
    }

    /// All but the block of its members or its body. The compiler may run a `const fn`, where no
    /// trace sees it, so that keeps its body.
    pub(super) fn header(&self) -> Tokens<'a> {
        let mut own = children(self.node);
        let modifiers = own.iter().filter(|part| part.kind() == "function_modifiers");
        let is_const = modifiers.flat_map(|it| children(*it)).any(|it| it.kind() == "const");
        let block = self.members().or(self.body().filter(|_| !is_const));
        own.retain(|part| Some(*part) != block);
        let mut tokens = Tokens::of(self.attributes().chain(own.clone()), self.text);
        // A macro may read doc comments, as clap's do for help texts.
        if self.attributes().next().is_some() {
            let nodes = self.above.iter().copied().chain(own).flat_map(descendants);
            for (comment, _) in nodes.filter(|(node, _)| node.kind() == "doc_comment") {
                tokens.add_text(&self.text[comment.byte_range()]);
            }
        }
        tokens
    }
}
