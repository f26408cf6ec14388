//! Whom a changed docstring, annotation or signature concerns: those who can get at what it describes,
//! and for whom some description was read.

use crate::node::Node;
use crate::spread::Spread;
use crate::uses::TraceLevel;

pub(crate) struct Descriptions<'g, 'a> {
    /// What they would reach if they were code.
    pub(crate) described: Spread<'g, 'a>,
    /// How many of those nodes are reached without going through what tests share.
    near: usize,
    /// What rests on the reading of any description. `None` if that is not known, or not needed.
    readers: Option<Spread<'g, 'a>>,
}

impl<'g, 'a> Descriptions<'g, 'a> {
    pub(crate) fn of(reached: &Spread<'g, 'a>) -> Self {
        let graph = reached.graph;
        let mut described = reached.of_descriptions();
        let near = described.reached.len();
        described.widen();
        described.finish();
        let is_needed = described.reached.len() > 0;
        let mut readers = None;
        if is_needed && graph.traces.state.level == TraceLevel::Traced {
            readers = Some(Spread::of_readers(graph));
        }
        Self { described, near, readers }
    }

    /// Where they reach `context`, if that is through its own uses.
    pub(crate) fn near_way_to(&self, context: u32) -> Option<usize> {
        self.described.reached.position(Node::Context(context)).filter(|&at| at < self.near)
    }

    /// Whether `node` may rest on the reading of a description.
    pub(crate) fn is_read_for(&self, node: Node<'a>) -> bool {
        self.readers.as_ref().is_none_or(|readers| readers.reached.contains(node))
    }

    /// Where they reach the test with these `contexts`, if they concern it.
    pub(crate) fn way_to(&self, contexts: &[u32]) -> Option<usize> {
        let mut nodes = contexts.iter().map(|&context| Node::Context(context));
        let at = nodes.clone().find_map(|node| self.described.reached.position(node))?;
        if nodes.any(|node| self.is_read_for(node)) { Some(at) } else { None }
    }
}
