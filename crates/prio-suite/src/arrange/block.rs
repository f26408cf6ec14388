//! What arranging moves about.

/// Tests that run in a row on one worker.
#[derive(Debug, Default)]
pub(super) struct Block {
    pub(super) tests: Vec<usize>,
    pub(super) cost: f64,
    pub(super) urgent: bool,
    pub(super) is_reached: bool,
    pub(super) is_fragile: bool,
    /// The set-ups of its first test that are slow, or not yet timed. Widest first.
    pub(super) setups: Vec<String>,
}

impl Block {
    pub(super) fn append(&mut self, other: Block) {
        self.tests.extend(other.tests);
        self.cost += other.cost;
        self.urgent |= other.urgent;
        self.is_reached |= other.is_reached;
        self.is_fragile |= other.is_fragile;
    }
}

pub(super) fn total_cost(blocks: &[Block]) -> f64 {
    blocks.iter().map(|block| block.cost).sum()
}

/// How many blocks at the start are urgent.
pub(super) fn urgent_count(blocks: &[Block]) -> usize {
    blocks.iter().take_while(|block| block.urgent).count()
}
