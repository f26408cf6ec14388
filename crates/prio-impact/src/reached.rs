//! What a change reaches. Each node remembers the one that reached it, so the shortest chain of
//! reasons can be read off.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::node::Node;

/// The nodes, nearest first, each with the position of its cause, which is always an earlier one.
#[derive(Clone, Default)]
pub(crate) struct Reached<'a>(IndexMap<Node<'a>, Option<usize>, RandomState>);

impl<'a> Reached<'a> {
    /// Adds a node that differs itself, and gives its position.
    pub(crate) fn add_changed(&mut self, node: Node<'a>) -> usize {
        self.0.insert_full(node, None).0
    }

    /// The same, unless the node is here already for a cause.
    pub(crate) fn add_or_find(&mut self, node: Node<'a>) -> usize {
        self.position(node).unwrap_or_else(|| self.add_changed(node))
    }

    /// Adds a node that the one at `cause` reaches, unless it is here already.
    pub(crate) fn add(&mut self, node: Node<'a>, cause: usize) -> usize {
        let entry = self.0.entry(node);
        let at = entry.index();
        entry.or_insert(Some(cause));
        at
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.0.keys().copied()
    }

    pub(crate) fn position(&self, node: Node<'a>) -> Option<usize> {
        self.0.get_index_of(&node)
    }

    pub(crate) fn contains(&self, node: Node<'a>) -> bool {
        self.0.contains_key(&node)
    }

    pub(crate) fn node(&self, at: usize) -> Node<'a> {
        *self.0.get_index(at).expect("positions come from here").0
    }

    /// `None` if the node at `at` differs itself.
    pub(crate) fn cause(&self, at: usize) -> Option<usize> {
        self.0[at]
    }

    /// For each node, where its chain of causes ends.
    pub(crate) fn roots(&self) -> Vec<Root> {
        let mut roots: Vec<Root> = Vec::with_capacity(self.len());
        for at in 0..self.len() {
            roots.push(match self.cause(at) {
                Some(cause) => Root { at: roots[cause].at, distance: roots[cause].distance + 1 },
                None => Root { at, distance: 0 },
            });
        }
        roots
    }
}

/// The node that differs itself at the end of a chain of causes.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    pub(crate) at: usize,
    /// How many causes away it is.
    pub(crate) distance: usize,
}
