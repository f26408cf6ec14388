//! Python's functions. All but their bodies runs when the module is imported.

use tree_sitter::Node;

use super::metrics::is_docstring;
use super::outline::{Builder, Cache, Definition};
use super::tokens::{Tokens, children, descendants, is_name, lines, words_at};

/// Words by which a decorator or a variable says that it keeps results.
const CACHE_WORDS: [&str; 5] = ["cache", "memo", "lazy", "once", "singleton"];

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
    let cache = if decorators.iter().any(|decorator| keeps_results(decorator)) {
        Some(Cache::Around)
    } else {
        keeps_state(builder, node).then_some(Cache::Inside)
    };
    let is_special = name.starts_with("__") && name.ends_with("__");
    let class = prefix.trim_end_matches('.').rsplit('.').next().filter(|_| is_special);
    let mut header = Tokens::of(header, builder.text);
    header.add_text(&node.start_position().column.to_string());
    builder.function(Definition {
        prefix,
        short_name: name,
        called_as: class.unwrap_or(name),
        header,
        body: Tokens::of(body, builder.text),
        node,
        lines: first_line..=*lines(node).end(),
        cache,
        private: prefix.is_empty() && decorators.is_empty() && name.starts_with('_') && !is_special,
        is_test: name.starts_with("test") && !decorators.iter().any(|it| it.contains("fixture")),
    });
}

fn names_a_cache(text: &str) -> bool {
    let text = text.to_lowercase();
    CACHE_WORDS.iter().any(|word| text.contains(word))
}

fn keeps_results(decorator: &str) -> bool {
    let (name, arguments) = decorator.split_once('(').unwrap_or((decorator, ""));
    let is_shared_fixture =
        name.ends_with("fixture") && arguments.contains("scope") && !arguments.contains("function");
    names_a_cache(name) || is_shared_fixture
}

/// Whether the function declares a global, fills what is called a cache, or stores to an attribute
/// or a table that it has looked into before, as in `if key not in table: table[key] = …`.
fn keeps_state(builder: &Builder<'_>, function: Node<'_>) -> bool {
    let is_constructor = builder.field_text(function, "name") == Some("__init__");
    let mut looked_at = Vec::new();
    descendants(function).any(|(node, _)| {
        let stored = match node.kind() {
            "global_statement" => return true,
            "if_statement" | "elif_clause" => {
                looked_at.extend(builder.field_text(node, "condition"));
                None
            }
            "try_statement" => {
                looked_at.extend(builder.field_text(node, "body"));
                None
            }
            "attribute" => {
                let method = builder.field_text(node, "attribute");
                let object = builder.field_text(node, "object");
                looked_at.extend(object.filter(|_| method == Some("get")));
                return method == Some("setdefault") && object.is_some_and(names_a_cache);
            }
            "assignment" => node.child_by_field_name("left"),
            _ => None,
        };
        let place = stored.and_then(|target| match target.kind() {
            "subscript" => target.child_by_field_name("value"),
            "attribute" => Some(target),
            _ => None,
        });
        place.is_some_and(|place| {
            let attribute = builder.field_text(place, "attribute");
            let name = attribute.unwrap_or(builder.text_of(place));
            // An attribute is looked at as `x.name`, or as in `hasattr(x, "name")`.
            let mentions = |code: &&str| {
                let mut before = words_at(code, name).map(|at| &code[..at]);
                before.any(|text| attribute.is_none() || text.ends_with(['.', '"', '\'']))
            };
            let is_fresh = is_constructor && builder.field_text(place, "object") == Some("self");
            !is_fresh && (names_a_cache(name) || looked_at.iter().any(mentions))
        })
    })
}
