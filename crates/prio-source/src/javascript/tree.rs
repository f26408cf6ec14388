//! oxc's syntax tree as a list, so that it is read with loops.

use std::iter;
use std::ops::{Range, RangeInclusive};

use oxc_ast::AstKind;
use oxc_ast_visit::Visit;
use oxc_parser::{ParserReturn, Token};
use oxc_span::{GetSpan, Span};

/// A file with more nodes within one another is opaque.
const MAX_DEPTH: usize = 2_000;

/// A node's place in the list. Each node comes right before all that lies below it.
pub(super) type NodeId = usize;

/// The node of the whole file.
pub(super) const PROGRAM: NodeId = 0;

pub(super) struct Tree<'a> {
    pub(super) text: &'a str,
    /// Whether the parser had to step over anything.
    pub(super) has_errors: bool,
    nodes: Vec<Node<'a>>,
    tokens: &'a [Token],
    /// For each token, the innermost node that it lies in.
    owners: Vec<NodeId>,
    /// Where each line starts.
    line_starts: Vec<u32>,
}

struct Node<'a> {
    kind: AstKind<'a>,
    parent: NodeId,
    /// The first node that does not lie below it.
    end: NodeId,
    /// With all below it, since a class's decorators may stand before its own span.
    extent: Span,
}

#[derive(Default)]
struct Flattener<'a> {
    nodes: Vec<Node<'a>>,
    open: Vec<NodeId>,
    is_too_deep: bool,
}

impl<'a> Visit<'a> for Flattener<'a> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        let parent = self.open.last().copied().unwrap_or(PROGRAM);
        self.open.push(self.nodes.len());
        self.nodes.push(Node { kind, parent, end: 0, extent: kind.span() });
        self.is_too_deep |= self.open.len() > MAX_DEPTH;
    }

    fn leave_node(&mut self, _kind: AstKind<'a>) {
        let Some(id) = self.open.pop() else { return };
        self.nodes[id].end = self.nodes.len();
        let Node { parent, extent, .. } = self.nodes[id];
        self.nodes[parent].extent = self.nodes[parent].extent.merge(extent);
    }
}

impl<'a> Tree<'a> {
    /// `None` if the parser gave up, or if the text nests too deeply.
    pub(super) fn of(text: &'a str, parsed: &'a ParserReturn<'a>) -> Option<Self> {
        let mut flattener = Flattener::default();
        flattener.visit_program(&parsed.program);
        if parsed.panicked || flattener.is_too_deep {
            return None;
        }
        let after_line_ends = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let mut tree = Self {
            text,
            has_errors: !parsed.diagnostics.is_empty(),
            nodes: flattener.nodes,
            tokens: &parsed.tokens,
            owners: vec![PROGRAM; parsed.tokens.len()],
            line_starts: iter::once(0).chain(after_line_ends).collect(),
        };
        // An inner node comes later, and so has the last word.
        for id in tree.subtree(PROGRAM) {
            let tokens = tree.tokens_in(tree.kind(id).span());
            tree.owners[tokens].fill(id);
        }
        Some(tree)
    }

    pub(super) fn kind(&self, id: NodeId) -> AstKind<'a> {
        self.nodes[id].kind
    }

    pub(super) fn parent(&self, id: NodeId) -> NodeId {
        self.nodes[id].parent
    }

    pub(super) fn parent_kind(&self, id: NodeId) -> AstKind<'a> {
        self.kind(self.parent(id))
    }

    /// `id` and all that lies below it.
    pub(super) fn subtree(&self, id: NodeId) -> Range<NodeId> {
        id..self.nodes[id].end
    }

    pub(super) fn children(&self, id: NodeId) -> Vec<NodeId> {
        let mut children = Vec::new();
        let mut next = id + 1;
        while next < self.nodes[id].end {
            children.push(next);
            next = self.nodes[next].end;
        }
        children
    }

    /// A function's body, a class's members, a variable's value or what an `export` declares.
    pub(super) fn last_child(&self, id: NodeId) -> Option<NodeId> {
        self.children(id).pop()
    }

    pub(super) fn is_last_child(&self, id: NodeId) -> bool {
        self.nodes[id].end == self.nodes[self.parent(id)].end
    }

    /// The tokens of `id` and of all below it, in the order of the text, each with its owner.
    pub(super) fn tokens(&self, id: NodeId) -> impl Iterator<Item = (Token, NodeId)> {
        let subtree = self.subtree(id);
        let places = self.tokens_in(self.nodes[id].extent);
        let owned = places.map(|place| (self.tokens[place], self.owners[place]));
        owned.filter(move |(_, owner)| subtree.contains(owner))
    }

    fn tokens_in(&self, span: Span) -> Range<usize> {
        let first = self.tokens.partition_point(|token| token.start() < span.start);
        first..first + self.tokens[first..].partition_point(|token| token.start() < span.end)
    }

    pub(super) fn text_of(&self, span: Span) -> &'a str {
        span.source_text(self.text)
    }

    /// The lines that `id` spans, counted from 1.
    pub(super) fn lines(&self, id: NodeId) -> RangeInclusive<u32> {
        let extent = self.nodes[id].extent;
        self.line_at(extent.start)..=self.line_at(extent.end)
    }

    pub(super) fn line_at(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }
}
