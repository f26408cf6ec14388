//! The simulated `space`. Its rates follow the real one: its faults on all 13,585 tests, and its
//! coverage on 40 of them, which are not a fair sample. Its fault indexes follow the Siemens programs'.
//!
//! | | Real | Simulated |
//! |---|---|---|
//! | Statements | 3,702 | 3,658 |
//! | Functions, statements and branches that the average test covers | 38, 782, 145 | 36, 758, 120 |
//! | Quartiles of the share of tests that detect a fault | 0.7%, 4.8%, 12% | 0.7%, 3.6%, 16% |

use std::ops::{Range, RangeInclusive};

use prio_core::{
    Change, Costs, Coverage, Error, Evidence, Ids, Level, MatrixBuilder, Release, Subject, Suite,
    Version, Weights,
};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use super::ids::numbered;
use super::tree::{Entry, Tree, log_uniform, seed_faults};
use crate::draw::Pool;
use crate::seed::{Random, Stream};

const FUNCTIONS: usize = 136;
const SUITES: usize = 50;
const SUITE_SIZES: RangeInclusive<usize> = 148..=166;
const FAULTS_BY_VERSION: [usize; 10] = [3, 1, 4, 2, 8, 2, 1, 6, 2, 4];

/// Chosen with the rates, for a program whose sizes are close to the real one's.
const PROGRAM_SEED: u64 = 32;
const SEED: u64 = 2001;
const TESTS: usize = 2000;
/// The mean and deviation of the logarithm of a function's statements.
const LOG_STATEMENTS: (f64, f64) = (2.9, 0.95);
const STATEMENTS_PER_DECISION: f64 = 6.3;
const UNCONDITIONAL_STATEMENTS: f64 = 0.6;
const ALWAYS_CALLED: usize = 5;
const CALLS_ON_USUAL_PATH: f64 = 0.9;
const CALL_CHANCE: Range<f64> = 0.1..1.0;
const RARE_BRANCH_CHANCE: Range<f64> = 0.01..0.1;
const PASSES: Range<f64> = 1.0..10.0;
const LEAST_DETECTION_CHANCE: f64 = 0.2;
/// The share of functions with no index, and the mean and deviation of the others' logarithms.
const INDEX_IF_FAULTY: (f64, (f64, f64)) = (0.16, (0.94, 1.07));
const INDEX_IF_SOUND: (f64, (f64, f64)) = (0.28, (-0.35, 0.63));

/// Blocks of code, each with its function, and how many functions and statements start in it. A
/// block that starts no function is a branch.
struct Program {
    tree: Tree,
    function_of: Vec<usize>,
    functions: Vec<usize>,
    statements: Vec<usize>,
}

pub(super) fn subject() -> Result<Subject, Error> {
    let mut random = Stream::Program.at(PROGRAM_SEED, [0, 0]);
    let program = Program::draw(&mut random);
    let reached = program.tree.execute(TESTS, PASSES, SEED);

    let branches: Vec<usize> = program.functions.iter().map(|is_entry| 1 - is_entry).collect();
    let levels = [
        (Level::Function, &program.functions),
        (Level::Statement, &program.statements),
        (Level::Branch, &branches),
    ];
    let coverages = levels.par_iter().map(|(_, counts)| program.coverage(counts, &reached));
    let mut evidence = Evidence::new(Costs::unit(TESTS));
    for ((level, _), coverage) in levels.iter().zip(coverages.collect::<Vec<_>>()) {
        evidence = evidence.with_coverage(*level, coverage?)?;
    }

    // A fault is as likely in one executed statement as in another.
    let executed = (0..program.tree.len()).filter(|&block| reached.iter().any(|test| test[block]));
    let places: Vec<usize> = executed.flat_map(|it| vec![it; program.statements[it]]).collect();
    let count = FAULTS_BY_VERSION.iter().sum();
    let blocks: Vec<usize> = places.sample(&mut random, count).copied().collect();
    let faults = seed_faults(&reached, &blocks, LEAST_DETECTION_CHANCE, &mut random)?;
    let functions = blocks.iter().map(|&block| Some(program.function_of[block])).collect();
    let release = Release::new("space", numbered("t", TESTS), evidence)?
        .with_functions(numbered("f", FUNCTIONS))
        .with_faults(numbered("fault", count), faults, functions)?;

    let mut subject = Subject::new("space", release);
    let mut unused = 0..count;
    for (number, size) in FAULTS_BY_VERSION.into_iter().enumerate() {
        let faults = unused.by_ref().take(size).collect();
        let mut version = Version::new((number + 1).to_string(), 0, faults);
        let mut faulty: Vec<usize> =
            version.faults.iter().map(|&fault| program.function_of[blocks[fault]]).collect();
        faulty.sort_unstable();
        faulty.dedup();
        version.fault_index = Some(fault_index(&faulty, &mut random)?);
        version.change = Some(Change::new(faulty));
        subject.push_version(version)?;
    }
    for (number, tests) in suites(&subject).into_iter().enumerate() {
        subject.push_suite(Suite::new((number + 1).to_string(), tests));
    }
    Ok(subject)
}

/// Branch-adequate suites, each drawn again until it is of the published size.
fn suites(subject: &Subject) -> Vec<Ids> {
    let pool = Pool::of(subject);
    (0..SUITES).into_par_iter().map(|number| suite(&pool, number)).collect()
}

fn suite(pool: &Pool, number: usize) -> Ids {
    let mut draws = (SEED..).map(|seed| pool.draw(seed, number));
    draws.find(|suite| SUITE_SIZES.contains(&suite.len())).expect("the draws have no end")
}

fn fault_index(faulty: &[usize], random: &mut Random) -> Result<Weights, Error> {
    Weights::new((0..FUNCTIONS).map(|function| {
        let (none, log) = if faulty.contains(&function) { INDEX_IF_FAULTY } else { INDEX_IF_SOUND };
        if random.random_bool(none) { 0.0 } else { log_normal(log, random) }
    }))
}

fn log_normal((mean, deviation): (f64, f64), random: &mut Random) -> f64 {
    (mean + deviation * random.sample::<f64, _>(StandardNormal)).exp()
}

impl Program {
    /// Each function is called from a block of an earlier one, and holds nested two-way decisions.
    fn draw(random: &mut Random) -> Self {
        let mut program =
            Self { tree: Tree::new(), function_of: vec![], functions: vec![], statements: vec![] };
        let mut usual_path = Vec::new();
        for function in 0..FUNCTIONS {
            let entry = match function {
                0 => 0,
                1..ALWAYS_CALLED => program.tree.add(0, Entry::Chance(1.0)),
                _ => {
                    let caller = if random.random_bool(CALLS_ON_USUAL_PATH) {
                        usual_path[random.random_range(0..usual_path.len())]
                    } else {
                        random.random_range(0..program.tree.len())
                    };
                    program.tree.add(caller, Entry::Chance(log_uniform(CALL_CHANCE, random)))
                }
            };
            usual_path.push(entry);
            let statements = log_normal(LOG_STATEMENTS, random).ceil();
            for _ in 0..(statements / STATEMENTS_PER_DECISION).round() as usize {
                let parent = random.random_range(entry..program.tree.len());
                program.tree.add(parent, Entry::Chance(log_uniform(RARE_BRANCH_CHANCE, random)));
                usual_path.push(program.tree.add(parent, Entry::Otherwise));
            }
            let end = program.tree.len();
            program.function_of.resize(end, function);
            program.functions.resize(end, 0);
            program.statements.resize(end, 0);
            program.functions[entry] = 1;
            program.statements[entry] = 1;
            for _ in 1..statements as usize {
                let block = if random.random_bool(UNCONDITIONAL_STATEMENTS) {
                    entry
                } else {
                    random.random_range(entry..end)
                };
                program.statements[block] += 1;
            }
        }
        program
    }

    /// The coverage of elements of which each block holds `counts`.
    fn coverage(&self, counts: &[usize], reached: &[Vec<bool>]) -> Result<Coverage, Error> {
        let mut functions = Vec::new();
        let mut elements: Vec<Range<usize>> = Vec::with_capacity(counts.len());
        for (&count, &function) in counts.iter().zip(&self.function_of) {
            let start = functions.len();
            functions.resize(start + count, Some(function));
            elements.push(start..start + count);
        }
        let mut matrix = MatrixBuilder::new();
        for (test, blocks) in reached.iter().enumerate() {
            for (elements, _) in elements.iter().zip(blocks).filter(|(_, reached)| **reached) {
                matrix.insert_range(test, elements.clone());
            }
        }
        Coverage::new(matrix.finish(reached.len(), functions.len())?).with_functions(functions)
    }
}
