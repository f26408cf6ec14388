//! Python's functions, as line coverage sees them.

use tree_sitter::Node;

use crate::outline::{Builder, Definition, is_docstring};
use crate::syntax::{Tokens, children, descendants, is_name, lines};

pub(super) fn outline<'a>(builder: &mut Builder<'a>, module: Node<'a>) {
    // Each node that is still to be read, with the classes around it, such as `Outer.Inner.`.
    let mut pending = vec![(module, String::new())];
    while let Some((node, prefix)) = pending.pop() {
        let definition = node.child_by_field_name("definition").unwrap_or(node);
        let mut parts = children(node);
        if definition != node {
            parts.retain(|part| *part != definition);
            parts.extend(children(definition));
        }
        parts.retain(|part| !part.is_extra());
        let name = builder.field_text(definition, "name").unwrap_or_default();
        let inner_prefix = match definition.kind() {
            "function_definition" => {
                function(builder, &prefix, definition, parts);
                continue;
            }
            "class_definition" => format!("{prefix}{name}."),
            _ => prefix.clone(),
        };
        let holds_statements = |part: &Node<'_>| {
            matches!(node.kind(), "module" | "block")
                || part.kind() == "block"
                || part.kind().ends_with("_clause")
        };
        let (inner, own): (Vec<_>, Vec<_>) = parts.into_iter().partition(holds_statements);
        if !own.is_empty() {
            let mut tokens = Tokens::of(own, builder.text);
            // Moving a statement into or out of an `if` changes nothing but its column.
            tokens.add_text(&node.start_position().column.to_string());
            let mut defines = defined_names(builder, definition, &tokens);
            defines.extend(prefix.split_terminator('.').next_back());
            builder.item(&prefix, defines, tokens);
        }
        pending.extend(inner.into_iter().rev().map(|part| (part, inner_prefix.clone())));
    }
}

fn defined_names<'a>(builder: &Builder<'a>, node: Node<'a>, tokens: &Tokens<'a>) -> Vec<&'a str> {
    match node.kind() {
        "class_definition" => builder.field_text(node, "name").into_iter().collect(),
        "import_statement" | "import_from_statement" => tokens.names.iter().copied().collect(),
        _ => {
            let target = node.named_child(0).and_then(|first| first.child_by_field_name("left"));
            let names = target.into_iter().flat_map(descendants).filter(|(it, _)| is_name(*it));
            names.map(|(name, _)| builder.text_of(name)).collect()
        }
    }
}

fn function<'a>(builder: &mut Builder<'a>, prefix: &str, node: Node<'a>, parts: Vec<Node<'a>>) {
    let name = builder.field_text(node, "name").unwrap_or_default();
    let (blocks, mut header): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|part| part.kind() == "block");
    let decorators: Vec<&str> = (header.iter().filter(|part| part.kind() == "decorator"))
        .map(|decorator| builder.text_of(*decorator))
        .collect();
    let mut body: Vec<_> = blocks.into_iter().flat_map(children).collect();
    body.retain(|statement| statement.is_named() && !statement.is_extra());
    let first_line = *lines(body.first().copied().unwrap_or(node)).start();
    // A decorator may read the docstring, as those of command-line libraries do.
    if !decorators.is_empty() {
        header.extend(body.first().filter(|first| is_docstring(**first)));
    }
    let mut header = Tokens::of(header, builder.text);
    header.add_text(&node.start_position().column.to_string());
    builder.function(Definition {
        prefix,
        short_name: name,
        header,
        body: Tokens::of(body, builder.text),
        node,
        lines: first_line..=*lines(node).end(),
        is_test: name.starts_with("test") && !decorators.iter().any(|it| it.contains("fixture")),
    });
}
