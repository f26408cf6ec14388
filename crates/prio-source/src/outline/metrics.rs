//! A function's statements and code metrics. The grammars' kinds of node do not clash, so one
//! walk serves all.

use std::collections::HashSet;

use tree_sitter::Node;

use super::Statement;
use crate::syntax::{descendants, is_name, lines};

/// The names of a function's code metrics.
pub const METRICS: [&str; 8] =
    ["statements", "decisions", "nesting", "parameters", "calls", "exits", "tokens", "names"];

/// Whether a node of this kind chooses which statement runs next.
fn is_branching(kind: &str) -> bool {
    is_clause(kind)
        || matches!(kind, "if_statement" | "for_statement" | "while_statement" | "for_in_statement")
        || matches!(kind, "if_expression" | "for_expression" | "while_expression")
}

fn is_clause(kind: &str) -> bool {
    matches!(kind, "elif_clause" | "except_clause" | "case_clause" | "match_arm")
}

fn is_decision(kind: &str) -> bool {
    is_branching(kind)
        || matches!(kind, "conditional_expression" | "for_in_clause" | "if_clause")
        || matches!(kind, "and" | "or" | "&&" | "try_expression")
}

/// A string that stands alone does nothing when the function runs.
pub(crate) fn is_docstring(node: Node<'_>) -> bool {
    node.kind() == "expression_statement"
        && node.named_child_count() == 1
        && node.named_child(0).is_some_and(|child| child.kind() == "string")
}

pub(crate) fn measure(function: Node<'_>, text: &str) -> (Vec<Statement>, [f64; METRICS.len()]) {
    let mut statements = Vec::new();
    let (mut decisions, mut nesting, mut calls, mut exits, mut tokens) = (0, 0, 0, 0, 0);
    let mut names = HashSet::new();
    // The depths of the blocks around the current node.
    let mut blocks: Vec<usize> = Vec::new();
    let mut skipped_until = 0;
    for (node, depth) in function.child_by_field_name("body").into_iter().flat_map(descendants) {
        if node.start_byte() < skipped_until || node.is_extra() || is_docstring(node) {
            skipped_until = skipped_until.max(node.end_byte());
            continue;
        }
        let kind = node.kind();
        blocks.truncate(blocks.partition_point(|&block| block < depth));
        if is_clause(kind) || node.is_named() && blocks.last().is_some_and(|it| it + 1 == depth) {
            let inner = node.named_child(0).filter(|_| kind == "expression_statement");
            let decides = is_branching(inner.unwrap_or(node).kind());
            statements.push(Statement { lines: lines(node), decides });
        }
        if matches!(kind, "block" | "statement_block") {
            nesting = nesting.max(blocks.len());
            blocks.push(depth);
        }
        let is_rust_or = kind == "binary_expression"
            && node.child_by_field_name("operator").is_some_and(|it| it.kind() == "||");
        decisions += usize::from(is_decision(kind) || is_rust_or);
        calls += usize::from(matches!(kind, "call" | "call_expression" | "macro_invocation"));
        exits += usize::from(matches!(kind, "return" | "raise" | "try_expression"));
        tokens += usize::from(node.child_count() == 0);
        if is_name(node) {
            names.insert(&text[node.byte_range()]);
        }
    }
    let parameters = function.child_by_field_name("parameters").map_or(0, |list| {
        let is_parameter = |it: &Node<'_>| !it.is_extra() && !it.kind().ends_with("separator");
        list.named_children(&mut list.walk()).filter(is_parameter).count()
    });
    let counts =
        [statements.len(), decisions, nesting, parameters, calls, exits, tokens, names.len()];
    (statements, counts.map(|count| count as f64))
}
