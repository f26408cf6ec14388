use prio_core::{Evidence, Level, Matrix};

use crate::greedy::Greedy;
use crate::whole::whole_numbers;
use crate::words::counted;
use crate::{MissingEvidence, fault_index, missing};

/// What a coverage technique counts.
#[derive(Clone, Copy)]
pub(crate) enum Criterion {
    /// Each element at this level, weighted by its function's criticality.
    Elements(Level),
    /// Each function, weighted by its criticality times its fault index.
    FaultIndex,
}

impl Criterion {
    fn level(self) -> Level {
        match self {
            Self::Elements(level) => level,
            Self::FaultIndex => Level::Function,
        }
    }

    /// The coverage, and the weight of each of its elements.
    pub(crate) fn weigh(self, evidence: &Evidence) -> Result<(&Matrix, Vec<u64>), MissingEvidence> {
        let coverage = missing::coverage(evidence, self.level())?;
        let functions =
            (0..coverage.matrix().columns()).map(|element| coverage.function_of(element));
        let mut weights: Vec<f64> = functions
            .map(|function| function.map_or(1.0, |function| evidence.criticality(function)))
            .collect();
        if let Self::FaultIndex = self {
            let index = fault_index(evidence)?;
            for (function, weight) in weights.iter_mut().enumerate() {
                *weight *= index.get(function).unwrap_or(&0.0);
            }
        }
        Ok((coverage.matrix(), whole_numbers(&weights)))
    }

    /// The greedy choice by those weights. Where all are 1, it spares itself the list of them.
    pub(crate) fn greedy(self, evidence: &Evidence) -> Result<Greedy<'_>, MissingEvidence> {
        if let Self::Elements(level) = self
            && !evidence.has_criticality()
        {
            let matrix = missing::coverage(evidence, level)?.matrix();
            return Ok(Greedy::unweighted(matrix, evidence.costs()));
        }
        let (matrix, weights) = self.weigh(evidence)?;
        Ok(Greedy::new(matrix, &weights, evidence.costs()))
    }

    /// How much each test covers, in words.
    pub(crate) fn reasons(self, evidence: &Evidence) -> Vec<String> {
        let level = self.level();
        let coverage = evidence.coverage(level);
        let mut reasons = Vec::new();
        for test in 0..evidence.test_count() {
            let count = coverage.map_or(0, |coverage| coverage.matrix().row_count(test));
            reasons.push(format!("covers {}", counted(count, level.name())));
        }
        reasons
    }
}
