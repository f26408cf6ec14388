//! Large simulated subjects, whose coverage clusters as a call tree would make it.

use std::ops::Range;

use anyhow::Result;
use prio_core::{
    Change, Costs, Coverage, Evidence, Faults, Ids, Level, Matrix, MatrixBuilder, Release, Subject,
    Version,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const STATEMENTS_PER_FUNCTION: usize = 20;
const STATEMENTS_PER_TEST: f64 = 850.0;
const FAULTS: usize = 8;

#[derive(Clone, Copy)]
pub struct Shape {
    pub tests: usize,
    pub statements: usize,
    /// How many of the tests cover nearly everything.
    pub wide_tests: usize,
}

pub const LARGE: Shape = Shape { tests: 20_000, statements: 200_000, wide_tests: 0 };
pub const TENTH: Shape = Shape { tests: 2_000, statements: 20_000, wide_tests: 0 };
pub const MANY_ROUNDS: Shape = Shape { wide_tests: 500, ..LARGE };

struct Function {
    caller: Option<usize>,
    blocks: Vec<Block>,
}

struct Block {
    statements: Range<usize>,
    /// That a call executes it.
    chance: f64,
}

fn program(functions: usize, random: &mut ChaCha8Rng) -> Vec<Function> {
    // Numbered depth first, as source files keep callers and callees together.
    let mut stack: Vec<usize> = Vec::new();
    let mut program = Vec::new();
    for index in 0..functions {
        while stack.len() > 1 && random.random_bool((stack.len() as f64 / 14.0).min(1.0)) {
            stack.pop();
        }
        let caller = stack.last().copied();
        stack.push(index);
        let mut start = index * STATEMENTS_PER_FUNCTION;
        let end = start + STATEMENTS_PER_FUNCTION;
        let mut blocks = Vec::new();
        while start < end {
            let next = end.min(start + random.random_range(1..=8));
            let chance = if blocks.is_empty() { 1.0 } else { random.random_range(0.05..1.0) };
            blocks.push(Block { statements: start..next, chance });
            start = next;
        }
        program.push(Function { caller, blocks });
    }
    program
}

/// A test calls into its own part of the program, and into helpers that all tests share.
fn ordinary_test(program: &[Function], random: &mut ChaCha8Rng) -> Vec<Range<usize>> {
    let count = program.len();
    let size = STATEMENTS_PER_TEST * random.random_range(0.2..1.8);
    let home = random.random_range(0..count);
    let mut called = Vec::new();
    let mut blocks = Vec::new();
    let mut covered = 0.0;
    while covered < size {
        let is_helper = random.random_bool(0.3);
        let callee = if is_helper {
            (count as f64).powf(random.random()) as usize
        } else {
            home + random.random_range(0..150)
        };
        let mut next = Some(callee % count);
        while let Some(function) = next
            && !called.contains(&function)
            && covered < size
        {
            called.push(function);
            for block in &program[function].blocks {
                if random.random_bool(block.chance) {
                    covered += block.statements.len() as f64;
                    blocks.push(block.statements.clone());
                }
            }
            next = program[function].caller;
        }
    }
    blocks
}

fn wide_test(program: &[Function], random: &mut ChaCha8Rng) -> Vec<Range<usize>> {
    let blocks = program.iter().flat_map(|function| &function.blocks);
    let runs = blocks.filter(|block| block.chance > 0.1 || random.random_bool(0.99));
    runs.map(|block| block.statements.clone()).collect()
}

/// A test that enters a faulty function detects its fault three times in ten.
fn faults(functions: &Matrix, faulty: &[usize], random: &mut ChaCha8Rng) -> Result<Faults> {
    let mut detections = MatrixBuilder::new();
    for test in 0..functions.rows() {
        for (fault, &function) in faulty.iter().enumerate() {
            if functions.contains(test, function) && random.random_bool(0.3) {
                detections.insert(test, fault);
            }
        }
    }
    Ok(Faults::equally_severe(detections.finish(functions.rows(), faulty.len())?))
}

fn ids(prefix: &str, count: usize) -> Ids {
    (0..count).map(|number| format!("{prefix}{number}")).collect()
}

/// A subject with statement and function coverage, unequal costs, and one version.
pub fn subject(shape: Shape) -> Result<Subject> {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let program = program(shape.statements / STATEMENTS_PER_FUNCTION, random);
    let mut statements = MatrixBuilder::new();
    let mut functions = MatrixBuilder::new();
    let mut costs = Vec::new();
    for test in 0..shape.tests {
        let is_wide = test < shape.wide_tests;
        let blocks =
            if is_wide { wide_test(&program, random) } else { ordinary_test(&program, random) };
        for block in blocks {
            functions.insert(test, block.start / STATEMENTS_PER_FUNCTION);
            statements.insert_range(test, block);
        }
        // Whole numbers, which the peer's 32-bit costs hold exactly.
        let cost = 100_f64.powf(random.random()).round();
        costs.push(if is_wide { cost + 100.0 } else { cost });
    }
    let statements = statements.finish(shape.tests, shape.statements)?;
    let functions = functions.finish(shape.tests, program.len())?;

    let faulty: Vec<usize> = (0..FAULTS).map(|_| random.random_range(0..program.len())).collect();
    let faults = faults(&functions, &faulty, random)?;

    let homes = (0..shape.statements).map(|statement| Some(statement / STATEMENTS_PER_FUNCTION));
    let evidence = Evidence::new(Costs::new(costs)?)
        .with_coverage(
            Level::Statement,
            Coverage::new(statements).with_functions(homes.collect())?,
        )?
        .with_coverage(Level::Function, Coverage::new(functions))?;
    let release = Release::new("generated", ids("t", shape.tests), evidence)?
        .with_functions(ids("", program.len()))
        .with_faults(ids("f", FAULTS), faults, faulty.iter().copied().map(Some).collect())?;
    let mut version = Version::new("v1", 0, (0..FAULTS).collect());
    version.change = Some(Change::new(faulty));
    let mut subject = Subject::new("generated", release).simulated();
    subject.push_version(version)?;
    Ok(subject)
}
