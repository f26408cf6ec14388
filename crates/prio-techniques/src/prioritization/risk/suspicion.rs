//! Where in the code a fault may be, and how much of that each test would find.

use prio_core::{Coverage, Evidence, Level, Matrix};

use super::tuning::Tuning;
use crate::blocks::Blocks;
use crate::column_set::ColumnSet;
use crate::fault_index;

/// The chance of a fault in a changed function, of one where the fault index points, and of one
/// anywhere if the change is not known. Evidence that is absent takes its chance with it.
const IN_THE_CHANGE: f64 = 0.9;
const BY_FAULT_INDEX: f64 = 0.05;
const ANYWHERE: f64 = 0.05;
/// After *k* tests have passed through an element, it keeps `DOUBT / (DOUBT + k)` of its suspicion.
/// That falls fast at first and then slowly, as the faults that are left are the hard ones.
const DOUBT: f64 = 0.25;
/// So many passes clear an element that did not change, which bounds the work. A changed one is
/// never cleared: its fault may show in one test of the hundreds that reach it.
const CLEARING_PASSES: u32 = 64;

/// The expected severity in each element, at each level of coverage that there is.
pub(super) struct Suspicion<'a> {
    layers: Vec<Layer<'a>>,
    /// What each test that covers anything may find beside that. It never falls.
    unseen: f64,
}

struct Layer<'a> {
    matrix: &'a Matrix,
    /// The first element of each block carries the weight of all its elements.
    weights: Vec<f64>,
    passes: Vec<u32>,
    is_changed: Vec<bool>,
    uncleared: ColumnSet,
}

impl<'a> Suspicion<'a> {
    pub(super) fn new(evidence: &'a Evidence, tuning: &Tuning) -> Self {
        let mut changed = Vec::new();
        for &function in evidence.change().iter().flat_map(|change| &change.functions) {
            changed.resize(changed.len().max(function + 1), 0.0);
            changed[function] = 1.0;
        }
        let index = fault_index(evidence).map(|index| index.to_vec()).unwrap_or_default();
        let levels: Vec<&Coverage> =
            Level::ALL.iter().filter_map(|&it| evidence.coverage(it)).collect();
        let mut anywhere = ANYWHERE;
        let mut unseen = 0.0;
        if evidence.change().is_some() {
            anywhere = tuning.elsewhere;
            unseen = tuning.unseen / evidence.test_count() as f64;
        }
        let layers = levels.iter().map(|coverage| {
            Layer::new(evidence, coverage, levels.len(), anywhere, &index, &changed)
        });
        Self { layers: layers.collect(), unseen }
    }

    /// The severity that `test` is expected to find in the code that it covers.
    pub(super) fn reached_by(&self, test: usize) -> f64 {
        if self.layers.iter().all(|layer| layer.matrix.words(test).len() == 0) {
            return 0.0;
        }
        self.layers.iter().fold(self.unseen, |sum, layer| sum + layer.reached_by(test))
    }

    pub(super) fn prefetch(&self, coming: &[usize]) {
        self.layers.iter().for_each(|layer| layer.matrix.prefetch(coming));
    }

    /// Takes it that `test` has run and passed.
    pub(super) fn pass(&mut self, test: usize) {
        self.layers.iter_mut().for_each(|layer| layer.pass(test));
    }
}

impl<'a> Layer<'a> {
    /// One of so many `layers`, which share the suspicion evenly. `index` and `changed` go by
    /// function, and `changed` is 1 for a changed one.
    fn new(
        evidence: &Evidence,
        coverage: &'a Coverage,
        layers: usize,
        anywhere: f64,
        index: &[f64],
        changed: &[f64],
    ) -> Self {
        let mut blocks = Blocks::of(coverage.matrix());
        let elements = Elements::new(coverage, &blocks);
        let mut weights = vec![0.0; coverage.matrix().columns()];
        elements.spread(&mut weights, anywhere, |_| 1.0);
        elements.spread_by_function(&mut weights, BY_FAULT_INDEX, index);
        elements.spread_by_function(&mut weights, IN_THE_CHANGE, changed);
        let mut is_changed = vec![false; weights.len()];
        for (element, weight) in weights.iter_mut().enumerate() {
            let function = coverage.function_of(element);
            let criticality = function.map_or(1.0, |function| evidence.criticality(function));
            *weight *= criticality / layers as f64;
            is_changed[element] =
                function.is_some_and(|function| changed.get(function) == Some(&1.0));
        }
        // A block is cleared as a whole, so it must not hold both changed and unchanged elements.
        for element in 1..weights.len() {
            if is_changed[element] != is_changed[element - 1] {
                blocks.split_at(element);
            }
        }
        blocks.gather(&mut weights);
        Self {
            matrix: coverage.matrix(),
            passes: vec![0; weights.len()],
            uncleared: ColumnSet::from_fn(weights.len(), |element| weights[element] > 0.0),
            is_changed,
            weights,
        }
    }

    fn reached_by(&self, test: usize) -> f64 {
        self.uncleared.sum_in_row(self.matrix, test, &self.weights)
    }

    /// A weight falls only when its passes have doubled, as each fall makes other tests' sums stale.
    fn pass(&mut self, test: usize) {
        let mut cleared = Vec::new();
        self.uncleared.in_row(self.matrix, test).for_each(|element| {
            self.passes[element] += 1;
            let passes = self.passes[element];
            if passes == CLEARING_PASSES && !self.is_changed[element] {
                cleared.push(element);
            } else if passes.is_power_of_two() {
                let before = f64::from(passes / 2);
                let now = f64::from(passes);
                self.weights[element] *= (DOUBT + before) / (DOUBT + now);
            }
        });
        cleared.into_iter().for_each(|element| self.uncleared.remove(element));
    }
}

/// The elements that some test covers. No order can find a fault in the others.
struct Elements<'a> {
    coverage: &'a Coverage,
    /// Each with its rarity. Code that few tests run has had less chance to show its faults.
    covered: Vec<(usize, f64)>,
}

impl<'a> Elements<'a> {
    fn new(coverage: &'a Coverage, blocks: &Blocks) -> Self {
        let counts = blocks.column_counts(coverage.matrix()).into_iter().enumerate();
        let covered = counts.filter(|&(_, tests)| tests > 0);
        let rarities = covered.map(|(element, tests)| (element, 1.0 / (tests as f64).sqrt()));
        Self { coverage, covered: rarities.collect() }
    }

    /// Adds `chance` to `weights`, divided in proportion to each element's `share` times its rarity.
    fn spread(&self, weights: &mut [f64], chance: f64, share: impl Fn(usize) -> f64) {
        let total: f64 =
            self.covered.iter().map(|&(element, rarity)| share(element) * rarity).sum();
        if total > 0.0 {
            for &(element, rarity) in &self.covered {
                weights[element] += chance * (share(element) * rarity / total);
            }
        }
    }

    /// The same with a share for each function, which its elements divide evenly.
    fn spread_by_function(&self, weights: &mut [f64], chance: f64, shares: &[f64]) {
        let mut sizes = vec![0.0; shares.len()];
        for &(element, _) in &self.covered {
            if let Some(function) = self.coverage.function_of(element)
                && function < shares.len()
            {
                sizes[function] += 1.0;
            }
        }
        self.spread(weights, chance, |element| match self.coverage.function_of(element) {
            Some(function) if function < shares.len() => shares[function] / sizes[function],
            _ => 0.0,
        });
    }
}
