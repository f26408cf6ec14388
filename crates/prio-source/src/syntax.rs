//! Walks over syntax trees. None recurses, so that deeply nested code cannot exhaust the stack.

use std::collections::BTreeSet;
use std::iter;
use std::ops::RangeInclusive;

pub use tree_sitter::Node;
use twox_hash::XxHash64;

/// `node` and all that is below it, in the order of the text, each with its depth.
pub fn descendants(node: Node<'_>) -> impl Iterator<Item = (Node<'_>, usize)> {
    let mut cursor = node.walk();
    let mut next_depth = Some(0);
    iter::from_fn(move || {
        let (node, depth) = (cursor.node(), next_depth?);
        next_depth = Some(depth + 1);
        if !cursor.goto_first_child() {
            next_depth = Some(depth);
            while next_depth.is_some() && !cursor.goto_next_sibling() {
                next_depth = next_depth.filter(|_| cursor.goto_parent()).map(|depth| depth - 1);
            }
        }
        Some((node, depth))
    })
}

pub(crate) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

/// The lines that `node` spans, counted from 1.
pub(crate) fn lines(node: Node<'_>) -> RangeInclusive<u32> {
    let line = |row: usize| u32::try_from(row + 1).unwrap_or(u32::MAX);
    line(node.start_position().row)..=line(node.end_position().row)
}

pub(crate) fn is_name(node: Node<'_>) -> bool {
    node.kind().ends_with("identifier") && node.child_count() == 0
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

/// Visits `root` and what is below it, but not what is below a node for which `visit` says false.
pub(crate) fn walk<'a>(root: Node<'a>, mut visit: impl FnMut(Visit<'a>) -> bool) {
    let (mut cursor, mut parents) = (root.walk(), Vec::new());
    loop {
        let (node, field) = (cursor.node(), cursor.field_name().unwrap_or(""));
        let (kind, parent) = (node.kind(), parents.last().copied().unwrap_or(""));
        let descends =
            !node.is_extra() && visit(Visit { node, kind, parent, field, depth: parents.len() });
        if descends && cursor.goto_first_child() {
            parents.push(kind);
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

/// The named children of `node`, without comments.
pub(crate) fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|part| !part.is_extra()).collect()
}

/// What a stretch of code says, apart from its layout and comments.
#[derive(Default)]
pub(crate) struct Tokens<'a> {
    bytes: Vec<u8>,
    pub(crate) names: BTreeSet<&'a str>,
}

impl<'a> Tokens<'a> {
    pub(crate) fn of(nodes: impl IntoIterator<Item = Node<'a>>, text: &'a str) -> Self {
        let mut tokens = Self::default();
        nodes.into_iter().for_each(|node| tokens.add(node, text));
        tokens
    }

    fn add(&mut self, root: Node<'a>, text: &'a str) {
        let mut skipped_until = 0;
        for (node, depth) in descendants(root) {
            if node.start_byte() < skipped_until {
                continue;
            }
            if node.is_extra() && !node.is_error() {
                skipped_until = node.end_byte();
                continue;
            }
            // Depths tell blocks apart where only indentation does.
            self.bytes.extend((depth as u32).to_le_bytes());
            // Not all of a string's text lies in the nodes below it.
            if node.child_count() == 0 || node.kind().contains("string") {
                self.add_text(&text[node.byte_range()]);
            }
            if is_name(node) {
                self.names.insert(&text[node.byte_range()]);
            }
        }
    }

    pub(crate) fn add_text(&mut self, text: &str) {
        self.bytes.extend(text.as_bytes());
        self.bytes.push(0xff);
    }

    pub(crate) fn digest(&self) -> u64 {
        XxHash64::oneshot(0, &self.bytes)
    }
}
