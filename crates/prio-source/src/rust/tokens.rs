//! What a stretch of code says, apart from its layout and comments.

use std::collections::BTreeSet;
use std::hash::Hasher;

use tree_sitter::Node;
use twox_hash::XxHash64;

use crate::tree::{descendants, is_name};

#[derive(Default)]
pub(super) struct Tokens<'a> {
    hasher: XxHash64,
    pub(super) names: BTreeSet<&'a str>,
}

impl<'a> Tokens<'a> {
    pub(super) fn of(nodes: impl IntoIterator<Item = Node<'a>>, text: &'a str) -> Self {
        let mut tokens = Self::default();
        for node in nodes {
            tokens.add(node, text);
        }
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
            self.hasher.write(&(depth as u32).to_le_bytes());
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
        self.hasher.write(text.as_bytes());
        // No text has this byte, so it tells where one ends.
        self.hasher.write(&[0xff]);
    }

    pub(super) fn fingerprint(&self) -> u64 {
        self.hasher.finish()
    }
}
