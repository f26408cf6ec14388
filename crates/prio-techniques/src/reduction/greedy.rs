use bitvec::bitvec;
use prio_core::{Evidence, Level, Subset};

use super::reducer::with_unknown_tests;
use crate::criterion::Criterion;
use crate::greedy::Greedy;
use crate::{MissingEvidence, Reducer};

/// The first round of `*-addtl`, less each test that the others make redundant, slowest first.
pub(super) struct GreedyCover;

impl Reducer for GreedyCover {
    fn name(&self) -> &str {
        "greedy"
    }

    fn reduce(&self, evidence: &Evidence, level: Level) -> Result<Subset, MissingEvidence> {
        let (matrix, mut weights) = Criterion::Elements(level).weigh(evidence)?;
        // Code of criticality 0 must stay covered too.
        weights.iter_mut().for_each(|weight| *weight = (*weight).max(1));
        let costs = evidence.costs();
        let mut cover = Greedy::new(matrix, &weights, costs).round();
        let mut covering = matrix.select_rows(&cover).column_counts();
        // Among equally slow tests the later one goes, as ties favour the earlier.
        cover.sort_by(|&a, &b| costs[b].total_cmp(&costs[a]).then(b.cmp(&a)));
        let mut kept = bitvec![0; costs.len()];
        for test in cover {
            kept.set(test, matrix.row(test).any(|element| covering[element] == 1));
            if !kept[test] {
                matrix.row(test).for_each(|element| covering[element] -= 1);
            }
        }
        Ok(with_unknown_tests(evidence, &kept))
    }
}
