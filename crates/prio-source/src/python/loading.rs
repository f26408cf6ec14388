//! What a piece of code does, beyond binding names, as its module loads.

use tree_sitter::Node;

use super::inert;
use super::source::{Source, last_name};
use crate::definition::{AtLoad, Effect, Reference};
use crate::tree::{Visit, parts, walk};

/// For statements and expressions. A function's body does not run yet.
pub(super) fn of_code(source: Source<'_>, nodes: &[Node<'_>]) -> AtLoad {
    let mut found = AtLoad::Binds;
    for &node in nodes {
        walk(node, |visit| {
            found = found.max(of_node(source, visit));
            let is_body = visit.parent == "function_definition" && visit.field == "body";
            !is_body && visit.kind != "lambda"
        });
    }
    found
}

fn of_node(source: Source<'_>, Visit { node, kind, parent, .. }: Visit<'_>) -> AtLoad {
    match kind {
        "call" if only_makes_a_value(source, node) => AtLoad::Binds,
        "call" if parent == "expression_statement" => AtLoad::Acts,
        "call" => AtLoad::MayAct,
        "assignment" | "delete_statement" if stores_into_an_object(node) => AtLoad::Acts,
        // It may alter a list that others hold too.
        "augmented_assignment" if source.field(node, "left") != "__all__" => AtLoad::Acts,
        "with_statement" | "raise_statement" | "assert_statement" => AtLoad::MayAct,
        // Within a loop, say, these are no definitions of their own.
        "decorator" | "class_definition" | "import_statement" | "import_from_statement" => {
            AtLoad::MayAct
        }
        _ => AtLoad::Binds,
    }
}

fn stores_into_an_object(statement: Node<'_>) -> bool {
    let Some(target) = statement.named_child(0) else { return false };
    let mut found = false;
    walk(target, |Visit { kind, .. }| {
        found |= matches!(kind, "attribute" | "subscript");
        !found
    });
    found
}

fn only_makes_a_value(source: Source<'_>, call: Node<'_>) -> bool {
    let Some(callee) = call.child_by_field_name("function") else { return false };
    let Some(dotted) = source.dotted(callee) else {
        // This is a method of a string, as in `", ".join(names)`.
        return callee
            .child_by_field_name("object")
            .is_some_and(|object| object.kind() == "string");
    };
    if source.resolves_to(&dotted, |name| name == "builtins.map") {
        let arguments = call.child_by_field_name("arguments").map(parts).unwrap_or_default();
        let mapped = arguments.first().and_then(|function| source.dotted(*function));
        return mapped.is_some_and(|function| source.resolves_to(&function, inert::is_call));
    }
    dotted.starts_with("__all__.") || source.resolves_to(&dotted, inert::is_call)
}

/// Whether the decorator of this name neither reads nor registers what it decorates.
pub(super) fn is_plain_decorator(source: Source<'_>, dotted: &str) -> bool {
    let is_of_a_property =
        dotted.contains('.') && matches!(last_name(dotted), "setter" | "getter" | "deleter");
    is_of_a_property || source.resolves_to(dotted, inert::is_call)
}

/// An effect for each base class or metaclass that may take note of `class`.
pub(super) fn inheritance(source: Source<'_>, class: Node<'_>) -> Vec<Effect> {
    let mut effects = Vec::new();
    for base in class.child_by_field_name("superclasses").map(parts).unwrap_or_default() {
        let base = match base.kind() {
            "keyword_argument" if source.field(base, "name") != "metaclass" => continue,
            "keyword_argument" => base.child_by_field_name("value").unwrap_or(base),
            _ => base,
        };
        // One that has no name resolves to nothing, and so counts as a library's.
        let name = source.start_of(base).unwrap_or_default();
        if !source.resolves_to(&name, inert::is_base) {
            effects.push(Effect::Inherits(Reference::Local(name.into())));
        }
    }
    effects
}
