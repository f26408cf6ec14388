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
    /// Runs of statements, each with the chance that a call executes it.
    blocks: Vec<(Range<usize>, f64)>,
}

fn program(functions: usize, random: &mut ChaCha8Rng) -> Vec<Function> {
    // Numbered depth first, as source files keep callers and callees together.
    let mut stack: Vec<usize> = Vec::new();
    let function = |index: usize| {
        while stack.len() > 1 && random.random_bool((stack.len() as f64 / 14.0).min(1.0)) {
            stack.pop();
        }
        let caller = stack.last().copied();
        stack.push(index);
        let (mut start, end) =
            (index * STATEMENTS_PER_FUNCTION, (index + 1) * STATEMENTS_PER_FUNCTION);
        let mut blocks = Vec::new();
        while start < end {
            let next = end.min(start + random.random_range(1..=8));
            blocks.push((
                start..next,
                if blocks.is_empty() { 1.0 } else { random.random_range(0.05..1.0) },
            ));
            start = next;
        }
        Function { caller, blocks }
    };
    (0..functions).map(function).collect()
}

/// A test calls into its own part of the program, and into helpers that all tests share.
fn ordinary_test(program: &[Function], random: &mut ChaCha8Rng) -> Vec<Range<usize>> {
    let count = program.len();
    let size = STATEMENTS_PER_TEST * random.random_range(0.2..1.8);
    let home = random.random_range(0..count);
    let (mut called, mut blocks, mut covered) = (Vec::new(), Vec::new(), 0);
    while (covered as f64) < size {
        let mut next = Some(match random.random_bool(0.3) {
            true => (count as f64).powf(random.random()) as usize % count,
            false => (home + random.random_range(0..150)) % count,
        });
        while let Some(function) = next.filter(|it| !called.contains(it) && (covered as f64) < size)
        {
            called.push(function);
            for (block, _) in
                program[function].blocks.iter().filter(|(_, chance)| random.random_bool(*chance))
            {
                covered += block.len();
                blocks.push(block.clone());
            }
            next = program[function].caller;
        }
    }
    blocks
}

fn wide_test(program: &[Function], random: &mut ChaCha8Rng) -> Vec<Range<usize>> {
    let blocks = program.iter().flat_map(|function| &function.blocks);
    let runs = blocks.filter(|(_, chance)| *chance > 0.1 || random.random_bool(0.99));
    runs.map(|(block, _)| block.clone()).collect()
}

/// A subject with statement and function coverage, unequal costs, and one version.
pub fn subject(shape: Shape) -> Result<Subject> {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let program = program(shape.statements / STATEMENTS_PER_FUNCTION, random);
    let (mut statements, mut functions, mut costs) =
        (MatrixBuilder::new(), MatrixBuilder::new(), Vec::new());
    for test in 0..shape.tests {
        let is_wide = test < shape.wide_tests;
        for block in
            if is_wide { wide_test(&program, random) } else { ordinary_test(&program, random) }
        {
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
    let detected = |test| {
        Vec::from_iter(
            (0..FAULTS)
                .filter(|&it| functions.contains(test, faulty[it]) && random.random_bool(0.3)),
        )
    };
    let faults = Faults::equally_severe(Matrix::from_rows(FAULTS, (0..shape.tests).map(detected))?);

    let homes = (0..shape.statements).map(|statement| Some(statement / STATEMENTS_PER_FUNCTION));
    let evidence = Evidence::new(Costs::new(costs)?)
        .with_coverage(
            Level::Statement,
            Coverage::new(statements).with_functions(homes.collect())?,
        )?
        .with_coverage(Level::Function, Coverage::new(functions))?;
    let ids =
        |prefix: &str, count: usize| (0..count).map(|it| format!("{prefix}{it}")).collect::<Ids>();
    let release = Release::new("generated", ids("t", shape.tests), evidence)?
        .with_functions(ids("", program.len()))
        .with_faults(ids("f", FAULTS), faults, faulty.iter().copied().map(Some).collect())?;
    let mut version = Version::new("v1", 0, (0..FAULTS).collect());
    version.change = Some(Change::new(faulty));
    let mut subject = Subject::new("generated", release).simulated();
    subject.push_version(version)?;
    Ok(subject)
}
