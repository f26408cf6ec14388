//! A hash of what code says. What a formatter may change is left out: comments, line breaks, the
//! kind of quotes, parentheses that do nothing, and a comma at the end of a list.

use std::hash::Hasher;

use tree_sitter::Node;
use twox_hash::XxHash64;

use super::source::Source;
use crate::tree::{Visit, walk};

const LISTS: [&str; 7] =
    ["argument_list", "parameters", "list", "dictionary", "set", "tuple", "type_parameter"];

#[derive(Clone)]
pub(super) struct Fingerprint<'a> {
    source: Source<'a>,
    hasher: XxHash64,
}

impl<'a> Fingerprint<'a> {
    pub(super) fn new(source: Source<'a>) -> Self {
        Self { source, hasher: XxHash64::with_seed(0) }
    }

    pub(super) fn add_text(&mut self, text: &str) {
        self.hasher.write(text.as_bytes());
        // No text has this byte, so it tells where one ends.
        self.hasher.write(&[0xff]);
    }

    pub(super) fn add(&mut self, root: Node<'_>) {
        // The depths of the parentheses around the current node.
        let mut parentheses: Vec<usize> = Vec::new();
        walk(root, |Visit { node, kind, parent, depth, .. }| {
            parentheses.truncate(parentheses.partition_point(|&outer| outer < depth));
            match kind {
                "parenthesized_expression" => parentheses.push(depth),
                "(" | ")" | "string_end" => {}
                "," if LISTS.contains(&parent) => {}
                // A prefix such as `f` or `b` counts.
                "string_start" => self.add_text(self.source.of(node).trim_end_matches(['"', '\''])),
                _ => {
                    // Depths tell blocks apart where only indentation does.
                    self.hasher.write(&((depth - parentheses.len()) as u32).to_le_bytes());
                    self.add_text(kind);
                    // Not all of a string's text lies in the nodes below it.
                    let is_text = matches!(kind, "string_content" | "interpolation");
                    if is_text || node.child_count() == 0 {
                        self.add_text(self.source.of(node));
                        return false;
                    }
                }
            }
            true
        });
    }

    pub(super) fn with(mut self, nodes: &[Node<'_>]) -> Self {
        for &node in nodes {
            self.add(node);
        }
        self
    }

    pub(super) fn finish(&self) -> u64 {
        self.hasher.finish()
    }
}
