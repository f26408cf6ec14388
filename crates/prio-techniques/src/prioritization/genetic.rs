use prio_core::{Evidence, Matrix, Order};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::column_set::ColumnSet;
use crate::criterion::Criterion;
use crate::greedy::Greedy;
use crate::groups::column_groups;
use crate::{MissingEvidence, Technique, missing};

const POPULATION: usize = 50;
const MOST_GENERATIONS: usize = 100;
/// The search ends after so many generations without a better order.
const PATIENCE: usize = 20;
const CROSSOVER_CHANCE: f64 = 0.8;
const MUTATION_CHANCE: f64 = 0.5;

/// A genetic search for the order that covers the finest elements soonest: that with the highest
/// APFDc, if each element were a fault as severe as its function is critical.
///
/// The first generation holds `*-addtl`'s order among random ones, and the best order always
/// survives. So on that measure the search never ends below the greedy choice.
pub(super) struct Genetic;

impl Technique for Genetic {
    fn name(&self) -> &str {
        "genetic"
    }

    fn order(&self, evidence: &Evidence, seed: u64) -> Result<Order, MissingEvidence> {
        let (level, _) = missing::finest_coverage(evidence)?;
        let (matrix, weights) = Criterion::Elements(level).weigh(evidence)?;
        let greedy = Greedy::new(matrix, &weights, evidence.costs()).order();
        let fitness = Fitness::new(matrix, &weights, evidence.costs());
        let tests = search(greedy, &fitness, &mut ChaCha8Rng::seed_from_u64(seed));
        Ok(Order::new(tests, evidence.test_count()).expect("each individual is a permutation"))
    }

    fn scales_to_large_suites(&self) -> bool {
        false
    }
}

#[derive(Clone)]
struct Individual {
    tests: Vec<usize>,
    wait: f64,
}

fn search(greedy: Vec<usize>, fitness: &Fitness<'_>, random: &mut ChaCha8Rng) -> Vec<usize> {
    if greedy.len() < 2 {
        return greedy;
    }
    let mut best = fitness.judge(greedy);
    let mut population = vec![best.clone()];
    while population.len() < POPULATION {
        let mut tests = best.tests.clone();
        tests.shuffle(random);
        population.push(fitness.judge(tests));
    }
    let mut last_gain = 0;
    for generation in 1..=MOST_GENERATIONS {
        let mut children = Vec::with_capacity(POPULATION);
        while children.len() + 1 < POPULATION {
            let child = fitness.judge(breed(&population, random));
            // A gain within rounding is none, and must not disturb the greedy order.
            if child.wait < best.wait * (1.0 - 1e-12) {
                best = child.clone();
                last_gain = generation;
            }
            children.push(child);
        }
        children.push(best.clone());
        population = children;
        if generation - last_gain == PATIENCE {
            break;
        }
    }
    best.tests
}

/// The start of one parent, the other tests as a second parent has them, and perhaps one test moved.
fn breed(population: &[Individual], random: &mut ChaCha8Rng) -> Vec<usize> {
    let first = tournament(population, random);
    let second = tournament(population, random);
    let count = first.len();
    let cut = if random.random_bool(CROSSOVER_CHANCE) { random.random_range(0..count) } else { 0 };
    let mut is_taken = vec![false; count];
    let mut child = Vec::with_capacity(count);
    for &test in &first[..cut] {
        is_taken[test] = true;
        child.push(test);
    }
    child.extend(second.iter().filter(|&&test| !is_taken[test]));
    if random.random_bool(MUTATION_CHANCE) {
        let moved = child.remove(random.random_range(0..count));
        child.insert(random.random_range(0..count), moved);
    }
    child
}

fn tournament<'a>(population: &'a [Individual], random: &mut ChaCha8Rng) -> &'a [usize] {
    let one = &population[random.random_range(0..population.len())];
    let other = &population[random.random_range(0..population.len())];
    if other.wait < one.wait { &other.tests } else { &one.tests }
}

/// What is to be covered. Elements that the same tests cover count as one, with their weights' sum.
struct Fitness<'a> {
    matrix: Matrix,
    weights: Vec<f64>,
    costs: &'a [f64],
}

impl<'a> Fitness<'a> {
    fn new(matrix: &Matrix, weights: &[u64], costs: &'a [f64]) -> Self {
        let groups = column_groups(matrix, weights.iter().map(|&weight| weight as f64));
        let mut rows = vec![Vec::new(); costs.len()];
        for (group, tests) in groups.keys().enumerate() {
            tests.iter().for_each(|&test| rows[test].push(group));
        }
        let matrix = Matrix::from_rows(groups.len(), rows).expect("each column is a group");
        Self { matrix, weights: groups.into_values().collect(), costs }
    }

    /// Each weight waits until halfway through the first test that covers it, as in APFDc.
    fn judge(&self, tests: Vec<usize>) -> Individual {
        let mut open = ColumnSet::full(self.weights.len());
        let mut uncovered = self.weights.len();
        let mut spent = 0.0;
        let mut wait = 0.0;
        for &test in &tests {
            let mut gain = 0.0;
            open.in_row(&self.matrix, test).for_each(|group| {
                gain += self.weights[group];
                uncovered -= 1;
            });
            open.remove_all(self.matrix.words(test));
            wait += gain * (spent + self.costs[test] / 2.0);
            spent += self.costs[test];
            if uncovered == 0 {
                break;
            }
        }
        Individual { tests, wait }
    }
}
