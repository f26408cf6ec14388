//! A function's statements and code metrics.

use foldhash::HashSet;
use tree_sitter::Node;

use super::walk::{descendants, is_name, lines, parts};
use crate::function::{Measures, Statement};

/// What the nodes of one grammar count as.
pub(crate) struct Kinds {
    /// Statements that choose which statement runs next.
    pub(crate) branching: &'static [&'static str],
    /// Parts of a statement that do so, and count as statements of their own.
    pub(crate) clauses: &'static [&'static str],
    pub(crate) calls: &'static [&'static str],
    pub(crate) exits: &'static [&'static str],
    /// What stands in a list of parameters without being one.
    pub(crate) separators: &'static [&'static str],
    /// Whether a node decides within an expression.
    pub(crate) is_other_decision: fn(Node<'_>) -> bool,
    /// Whether a node does nothing when the function runs.
    pub(crate) is_inert: fn(Node<'_>) -> bool,
}

impl Kinds {
    fn branches(&self, node: Node<'_>) -> bool {
        self.branching.contains(&node.kind()) || self.clauses.contains(&node.kind())
    }

    fn statement(&self, node: Node<'_>) -> Statement {
        let deciding = match node.named_child(0) {
            Some(expression) if node.kind() == "expression_statement" => expression,
            _ => node,
        };
        Statement { lines: lines(node), decides: self.branches(deciding) }
    }
}

pub(crate) fn measure(function: Node<'_>, text: &str, kinds: &Kinds) -> Measures {
    let mut measures = Measures::default();
    for parameter in function.child_by_field_name("parameters").map(parts).unwrap_or_default() {
        measures.parameters += usize::from(!kinds.separators.contains(&parameter.kind()));
    }
    let Some(body) = function.child_by_field_name("body") else { return measures };
    let mut names = HashSet::default();
    // The depths of the blocks around the current node.
    let mut blocks: Vec<usize> = Vec::new();
    let mut skipped_until = 0;
    for (node, depth) in descendants(body) {
        if node.start_byte() < skipped_until || node.is_extra() || (kinds.is_inert)(node) {
            skipped_until = skipped_until.max(node.end_byte());
            continue;
        }
        let kind = node.kind();
        blocks.truncate(blocks.partition_point(|&block| block < depth));
        let stands_in_block =
            node.is_named() && blocks.last().is_some_and(|last| last + 1 == depth);
        if stands_in_block || kinds.clauses.contains(&kind) {
            measures.statements.push(kinds.statement(node));
        }
        if kind == "block" {
            measures.nesting = measures.nesting.max(blocks.len());
            blocks.push(depth);
        }
        measures.decisions += usize::from(kinds.branches(node) || (kinds.is_other_decision)(node));
        measures.calls += usize::from(kinds.calls.contains(&kind));
        measures.exits += usize::from(kinds.exits.contains(&kind));
        measures.tokens += usize::from(node.child_count() == 0);
        if is_name(node) {
            names.insert(&text[node.byte_range()]);
        }
    }
    measures.names = names.len();
    measures
}
