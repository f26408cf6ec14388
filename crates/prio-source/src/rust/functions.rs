//! Rust's functions, as line coverage sees them.

use tree_sitter::Node;

use super::declarations::Declaration;
use super::tokens::Tokens;
use crate::builder::{Builder, FoundFunction};
use crate::language::Pass;
use crate::tree::{Kinds, lines, measure};

const KINDS: Kinds = Kinds {
    branching: &["if_expression", "for_expression", "while_expression"],
    clauses: &["match_arm"],
    calls: &["call_expression", "macro_invocation"],
    exits: &["return", "try_expression"],
    separators: &[],
    is_other_decision,
    is_inert: |_| false,
};

fn is_other_decision(node: Node<'_>) -> bool {
    match node.kind() {
        "&&" | "try_expression" => true,
        // Elsewhere `||` starts a closure.
        "binary_expression" => {
            node.child_by_field_name("operator").is_some_and(|operator| operator.kind() == "||")
        }
        _ => false,
    }
}

/// Lists `declaration` if it is a function. Its definitions are the builder's from `first` on.
pub(super) fn list(builder: &mut Builder, declaration: &Declaration<'_>, first: usize, pass: Pass) {
    let Some(block) = declaration.body() else { return };
    let revision = match builder.definitions().get(first) {
        Some(body) => body.fingerprint,
        None => Tokens::of([block], declaration.text).fingerprint(),
    };
    builder.add_function(FoundFunction {
        name: &declaration.qualified_name(),
        short_name: declaration.own_name().unwrap_or_default(),
        lines: lines(declaration.node),
        is_test: declaration.is_test(),
        revision,
        definitions: first..builder.definitions().len(),
        measures: match pass {
            Pass::Definitions => None,
            Pass::Statements => Some(measure(declaration.node, declaration.text, &KINDS)),
        },
    });
}
