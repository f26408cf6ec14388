//! Rust's functions. All but their bodies takes effect when the crate is compiled.

use tree_sitter::Node;

use super::outline::{Builder, Cache, Definition};
use super::tokens::{Tokens, children, descendants, lines};

/// An item with the attributes and comments above it.
struct Declaration<'a> {
    node: Node<'a>,
    above: Vec<Node<'a>>,
    /// The modules and the type around it, such as `cart::Cart::`.
    prefix: String,
    is_member: bool,
}

pub(super) fn outline<'a>(builder: &mut Builder<'a>, file: Node<'a>) {
    let mut pending = declarations(file, "", false);
    while let Some(declaration) = pending.pop() {
        let Declaration { node, prefix, .. } = &declaration;
        let body = node.child_by_field_name("body");
        let name = builder.field_text(*node, "name");
        match (node.kind(), body) {
            ("function_item", Some(body)) => function(builder, &declaration, body),
            ("mod_item" | "trait_item" | "impl_item", Some(body)) => {
                builder.item(prefix, Vec::new(), tokens(builder, &declaration, Some(body)));
                let name = name.map_or_else(|| implemented(builder, *node), String::from);
                let is_member = node.kind() != "mod_item";
                pending.extend(declarations(body, &format!("{prefix}{name}::"), is_member));
            }
            _ => builder.item(prefix, Vec::from_iter(name), tokens(builder, &declaration, None)),
        }
    }
}

/// The items of a file or a block, last first.
fn declarations<'a>(list: Node<'a>, prefix: &str, is_member: bool) -> Vec<Declaration<'a>> {
    let (mut found, mut above) = (Vec::new(), Vec::new());
    for node in children(list).into_iter().filter(Node::is_named) {
        if node.kind() == "attribute_item" || node.kind().ends_with("comment") {
            above.push(node);
        } else {
            let above = std::mem::take(&mut above);
            found.push(Declaration { node, above, prefix: prefix.into(), is_member });
        }
    }
    found.reverse();
    found
}

fn implemented(builder: &Builder<'_>, node: Node<'_>) -> String {
    let field = |name| {
        let words = builder.field_text(node, name)?.split_whitespace();
        Some(words.collect::<Vec<_>>().join(" "))
    };
    let target = field("type").unwrap_or_default();
    field("trait").map_or_else(|| target.clone(), |name| format!("<{target} as {name}>"))
}

fn attributes<'a>(declaration: &Declaration<'a>) -> impl Iterator<Item = Node<'a>> {
    declaration.above.iter().copied().filter(|node| node.kind() == "attribute_item")
}

fn tokens<'a>(
    builder: &Builder<'a>,
    declaration: &Declaration<'a>,
    without: Option<Node<'a>>,
) -> Tokens<'a> {
    let mut own = children(declaration.node);
    own.retain(|part| Some(*part) != without);
    let mut tokens = Tokens::of(attributes(declaration).chain(own.clone()), builder.text);
    // A macro may read doc comments, as clap's do for help texts.
    if attributes(declaration).next().is_some() {
        let nodes = declaration.above.iter().copied().chain(own).flat_map(descendants);
        for (comment, _) in nodes.filter(|(node, _)| node.kind() == "doc_comment") {
            tokens.add_text(builder.text_of(comment));
        }
    }
    tokens
}

fn function<'a>(builder: &mut Builder<'a>, declaration: &Declaration<'a>, body: Node<'a>) {
    let node = declaration.node;
    let name = builder.field_text(node, "name").unwrap_or_default();
    let modifiers = children(node).into_iter().flat_map(|part| match part.kind() {
        "function_modifiers" => children(part),
        _ => vec![part],
    });
    let modifiers: Vec<&str> = modifiers.map(|part| part.kind()).collect();
    // The compiler may run a `const fn`, where no coverage sees it.
    let header = tokens(builder, declaration, Some(body).filter(|_| !modifiers.contains(&"const")));
    let body = Tokens::of([body], builder.text);
    let attributes: Vec<&str> = attributes(declaration).map(|it| builder.text_of(it)).collect();
    let is_lazy = |name: &&str| name.starts_with("get_or_") || *name == "LazyLock";
    builder.function(Definition {
        prefix: &declaration.prefix,
        short_name: name,
        called_as: name,
        cache: body.names.iter().any(is_lazy).then_some(Cache::Inside),
        header,
        body,
        node,
        lines: lines(node),
        private: !declaration.is_member
            && attributes.is_empty()
            && !modifiers.contains(&"visibility_modifier"),
        is_test: attributes.iter().any(|it| it.contains("test") && !it.starts_with("#[cfg")),
    });
}
