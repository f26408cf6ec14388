//! Python's functions, as line coverage sees them: also those in a loop or a `with` at the top of
//! the file, which have no definitions of their own.

use std::ops::Range;

use foldhash::HashMap;
use tree_sitter::Node;

use super::decorators::Decorated;
use super::functions::Function;
use super::source::{Source, is_docstring};
use crate::builder::{Builder, FoundFunction};
use crate::language::Pass;
use crate::tree::{Kinds, lines, measure, parts};

/// The definitions that each function is made of, its body first, by the id of its node.
pub(super) type DefinedFunctions = HashMap<usize, Range<usize>>;

const KINDS: Kinds = Kinds {
    branching: &["if_statement", "for_statement", "while_statement"],
    clauses: &["elif_clause", "except_clause", "case_clause"],
    calls: &["call"],
    exits: &["return", "raise"],
    separators: &["keyword_separator", "positional_separator"],
    is_other_decision,
    is_inert: is_docstring,
};

fn is_other_decision(node: Node<'_>) -> bool {
    matches!(node.kind(), "conditional_expression" | "for_in_clause" | "if_clause" | "and" | "or")
}

pub(super) fn list<'a>(
    builder: &mut Builder,
    source: Source<'a>,
    root: Node<'a>,
    defined: &DefinedFunctions,
    pass: Pass,
) {
    for (prefix, function) in functions_below(source, root) {
        let node = function.node;
        let definitions = defined.get(&node.id()).cloned().unwrap_or_default();
        let revision = match builder.definitions()[definitions.clone()].first() {
            Some(body) => body.fingerprint,
            None => Function::of(source, &function).body_fingerprint(),
        };
        // The line of the `def` runs when the function is defined, and not when it is called.
        let statements = node.child_by_field_name("body").map(parts).unwrap_or_default();
        let first_line = *lines(statements.first().copied().unwrap_or(node)).start();
        builder.add_function(FoundFunction {
            name: &format!("{prefix}{}", function.name()),
            short_name: function.name(),
            lines: first_line..=*lines(node).end(),
            is_test: function.is_test(),
            revision,
            definitions,
            measures: match pass {
                Pass::Definitions => None,
                Pass::Statements => Some(measure(node, source.text, &KINDS)),
            },
        });
    }
}

/// Each function that lies in no other, with the classes around it, such as `Outer.Inner.`.
fn functions_below<'a>(source: Source<'a>, root: Node<'a>) -> Vec<(String, Decorated<'a>)> {
    let mut found = Vec::new();
    let mut pending = vec![(String::new(), root)];
    while let Some((mut prefix, statement)) = pending.pop() {
        let decorated = Decorated::of(source, statement);
        let kind = decorated.node.kind();
        if kind == "function_definition" {
            found.push((prefix, decorated));
            continue;
        }
        if kind == "class_definition" {
            prefix = format!("{prefix}{}.", decorated.name());
        }
        let is_block = matches!(kind, "module" | "block");
        for part in parts(decorated.node).into_iter().rev() {
            if is_block || part.kind() == "block" || part.kind().ends_with("_clause") {
                pending.push((prefix.clone(), part));
            }
        }
    }
    found
}
