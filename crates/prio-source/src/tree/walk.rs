//! Walks over syntax trees. None recurses, so that deeply nested code cannot exhaust the stack.

use std::ops::RangeInclusive;

use tree_sitter::{Language, Node, Parser, Tree, TreeCursor};

/// The syntax tree of `text`. What cannot be parsed becomes error nodes.
pub(crate) fn parse(grammar: &Language, text: &str) -> Tree {
    let mut parser = Parser::new();
    parser.set_language(grammar).expect("the grammar fits this tree-sitter");
    parser.parse(text, None).expect("the parser has a language, and nothing cancels it")
}

/// `node` and all that is below it, comments too, in the order of the text, each with its depth.
pub(crate) fn descendants(node: Node<'_>) -> impl Iterator<Item = (Node<'_>, usize)> {
    Descendants { cursor: node.walk(), depth: Some(0) }
}

struct Descendants<'a> {
    cursor: TreeCursor<'a>,
    /// Of the cursor's node. `None` once all were given.
    depth: Option<usize>,
}

impl Descendants<'_> {
    /// Moves on to the next node, and gives its depth.
    fn advance(&mut self, mut depth: usize) -> Option<usize> {
        if self.cursor.goto_first_child() {
            return Some(depth + 1);
        }
        while !self.cursor.goto_next_sibling() {
            depth = depth.checked_sub(1)?;
            self.cursor.goto_parent();
        }
        Some(depth)
    }
}

impl<'a> Iterator for Descendants<'a> {
    type Item = (Node<'a>, usize);

    fn next(&mut self) -> Option<Self::Item> {
        let depth = self.depth?;
        let node = self.cursor.node();
        self.depth = self.advance(depth);
        Some((node, depth))
    }
}

/// A node, and where it stands.
#[derive(Clone, Copy)]
pub(crate) struct Visit<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) kind: &'a str,
    /// The kind of its parent. It is empty for the node that the walk starts from.
    pub(crate) parent: &'a str,
    pub(crate) field: &'a str,
    pub(crate) depth: usize,
}

/// Visits `root` and what is below it, but no comment, and not what is below a node for which
/// `visit` says false.
pub(crate) fn walk<'a>(root: Node<'a>, mut visit: impl FnMut(Visit<'a>) -> bool) {
    let mut cursor = root.walk();
    let mut parents = Vec::new();
    loop {
        let node = cursor.node();
        let place = Visit {
            node,
            kind: node.kind(),
            parent: parents.last().copied().unwrap_or(""),
            field: cursor.field_name().unwrap_or(""),
            depth: parents.len(),
        };
        if !node.is_extra() && visit(place) && cursor.goto_first_child() {
            parents.push(place.kind);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if parents.pop().is_none() {
                return;
            }
            cursor.goto_parent();
        }
    }
}

pub(crate) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

/// The named children of `node`, without comments.
pub(crate) fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|part| !part.is_extra()).collect()
}

/// The lines that `node` spans, counted from 1.
pub(crate) fn lines(node: Node<'_>) -> RangeInclusive<u32> {
    line_of(node.start_position().row)..=line_of(node.end_position().row)
}

fn line_of(row: usize) -> u32 {
    u32::try_from(row + 1).unwrap_or(u32::MAX)
}

pub(crate) fn is_name(node: Node<'_>) -> bool {
    node.kind().ends_with("identifier") && node.child_count() == 0
}
