//! Walks over syntax trees. None recurses, so that deeply nested code cannot exhaust the stack.

use std::collections::BTreeSet;
use std::iter;
use std::ops::RangeInclusive;

use tree_sitter::Node;

use prio_suite::digest;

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

pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

/// The lines that `node` spans, counted from 1.
pub(super) fn lines(node: Node<'_>) -> RangeInclusive<u32> {
    let line = |row: usize| u32::try_from(row + 1).unwrap_or(u32::MAX);
    line(node.start_position().row)..=line(node.end_position().row)
}

pub(super) fn is_name(node: Node<'_>) -> bool {
    node.kind().ends_with("identifier") && node.child_count() == 0
}

/// Where `word` stands in `text`, and not as a part of a longer name.
pub(crate) fn words_at<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    let places = text.match_indices(word).map(|(at, _)| at);
    places.filter(move |&at| {
        !text[..at].ends_with(in_name) && !text[at + word.len()..].starts_with(in_name)
    })
}

/// What a stretch of code says, apart from its layout and comments.
#[derive(Default)]
pub(super) struct Tokens<'a> {
    bytes: Vec<u8>,
    pub(super) names: BTreeSet<&'a str>,
}

impl<'a> Tokens<'a> {
    pub(super) fn of(nodes: impl IntoIterator<Item = Node<'a>>, text: &'a str) -> Self {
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

    pub(super) fn add_text(&mut self, text: &str) {
        self.bytes.extend(text.as_bytes());
        self.bytes.push(0xff);
    }

    pub(super) fn digest(&self) -> u64 {
        digest([&self.bytes])
    }
}
