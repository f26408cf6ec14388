//! Which context used which node, both ways round.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::node::Node;
use crate::uses::Context;

/// A large suite has millions of such pairs, so they are kept as numbers in flat lists.
#[derive(Default)]
pub(crate) struct Usage<'a> {
    nodes: IndexSet<Node<'a>, RandomState>,
    /// The number of each use's node. Two uses may have one, as a setting's key and its digest do.
    node_numbers: Vec<Option<u32>>,
    /// The contexts that use the first node, then those of the second, and so on.
    users: Vec<u32>,
    /// Where those of each node start, and lastly where all end.
    starts: Vec<usize>,
}

impl<'a> Usage<'a> {
    /// `used` has the node of each use that `contexts` name.
    pub(crate) fn new(
        used: impl ExactSizeIterator<Item = Option<Node<'a>>>,
        contexts: &[Context<String>],
    ) -> Self {
        let mut usage = Self::default();
        usage.nodes.reserve_exact(used.len());
        for node in used {
            usage.node_numbers.push(node.map(|node| usage.nodes.insert_full(node).0 as u32));
        }

        let mut counts = vec![0; usage.nodes.len()];
        for context in contexts {
            for node in nodes_of(context, &usage.node_numbers) {
                counts[node] += 1;
            }
        }
        let mut total = 0;
        for count in counts {
            usage.starts.push(total);
            total += count;
        }
        usage.starts.push(total);

        usage.users = vec![0; total];
        let mut next_free = usage.starts.clone();
        for (number, context) in (0..).zip(contexts) {
            for node in nodes_of(context, &usage.node_numbers) {
                usage.users[next_free[node]] = number;
                next_free[node] += 1;
            }
        }
        usage
    }

    /// All that any context used.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.nodes.iter().copied()
    }

    /// The node of the use with this number. `None` if its file is not among the sources.
    pub(crate) fn node(&self, used: usize) -> Option<Node<'a>> {
        Some(self.nodes[self.node_numbers[used]? as usize])
    }

    pub(crate) fn users_of(&self, node: Node<'a>) -> &[u32] {
        match self.nodes.get_index_of(&node) {
            Some(number) => &self.users[self.starts[number]..self.starts[number + 1]],
            None => &[],
        }
    }
}

fn nodes_of(context: &Context<String>, numbers: &[Option<u32>]) -> impl Iterator<Item = usize> {
    context.uses.iter().filter_map(|&used| Some(numbers[used as usize]? as usize))
}
