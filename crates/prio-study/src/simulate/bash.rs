//! The simulated `bash`. Its rates follow `flex`, `gzip`, `make` and `sed`.
//!
//! | | Real | Simulated |
//! |---|---|---|
//! | Covered functions that the average test covers | 47% to 64% | 57% |
//! | Covered functions that over 80% of the tests cover | 48% to 59% | 56% |
//! | Covered functions that under 5% of the tests cover | 18% to 35% | 22% |
//! | Quartiles of the share of tests that detect a fault | 0.3%, 0.8%, 14% | 0.3%, 1.2%, 11% |

use std::ops::Range;

use prio_core::{
    Change, Costs, Coverage, Error, Evidence, Level, Matrix, Release, Subject, Version,
};
use rand::RngExt;
use rand::seq::{IndexedRandom, index};
use rayon::prelude::*;

use super::ids::numbered;
use super::tree::{Entry, Tree, log_uniform, seed_faults};
use crate::seed::{Random, Stream};

/// The 2002 paper's Table 1: each version, the functions of the one before it (on which coverage is
/// measured), the functions that it modifies, and its regression faults.
const VERSIONS: [(&str, usize, usize, usize); 9] = [
    ("2.01", 1494, 296, 9),
    ("2.01.1", 1537, 44, 7),
    ("2.02", 1538, 296, 7),
    ("2.02.1", 1678, 12, 3),
    ("2.03", 1678, 188, 9),
    ("2.04", 1703, 339, 5),
    ("2.05-beta1", 1890, 447, 6),
    ("2.05-beta2", 1942, 40, 7),
    ("2.05", 1949, 27, 5),
];
const TESTS: usize = 1168;
const PERCENT_COVERED: usize = 64;

const SEED: u64 = 2002;
/// The share of covered functions that nearly every test runs through.
const CORE_SHARE: f64 = 0.53;
const CORE_CALL_CHANCE: Range<f64> = 0.8..1.0;
const OTHER_CALL_CHANCE: Range<f64> = 0.001..1.0;
const PASSES: Range<f64> = 1.0..30.0;
const LEAST_DETECTION_CHANCE: f64 = 0.003;

/// How many of the first `functions` any test covers. Each of those is a block of the tree.
fn covered(functions: usize) -> usize {
    (functions * PERCENT_COVERED).div_ceil(100)
}

/// The block that is `function`, unless no test covers it.
fn block_of(function: usize) -> Option<usize> {
    (covered(function + 1) > covered(function)).then(|| covered(function))
}

fn with_block(function: usize) -> Option<(usize, usize)> {
    Some((function, block_of(function)?))
}

pub(super) fn subject() -> Result<Subject, Error> {
    let reached = execute(&mut Stream::Program.at(SEED, [0, 0]));
    let steps = (0..VERSIONS.len()).into_par_iter().map(|number| step(number, &reached));
    let (releases, versions): (Vec<_>, Vec<_>) = steps.collect::<Result<_, _>>()?;
    let mut releases = releases.into_iter();
    let mut subject = Subject::new("bash", releases.next().expect("there are nine"));
    for release in releases {
        subject.push_release(release);
    }
    versions.into_iter().try_for_each(|version| subject.push_version(version))?;
    Ok(subject)
}

/// Which tests reach each covered function of the last version. An earlier version has the first of
/// them.
fn execute(random: &mut Random) -> Vec<Vec<bool>> {
    let mut tree = Tree::new();
    let mut core = vec![0];
    for function in 1..covered(VERSIONS[VERSIONS.len() - 1].1) {
        if random.random_bool(CORE_SHARE) {
            let caller = core[random.random_range(0..core.len())];
            core.push(tree.add(caller, Entry::Chance(random.random_range(CORE_CALL_CHANCE))));
        } else {
            let caller = random.random_range(0..function);
            tree.add(caller, Entry::Chance(log_uniform(OTHER_CALL_CHANCE, random)));
        }
    }
    let mut reached = tree.execute(TESTS, PASSES, SEED);
    for function in 1..tree.len() {
        // The published share is of functions that some test covers.
        if !reached.iter().any(|test| test[function]) {
            let callers: Vec<usize> =
                (0..TESTS).filter(|&test| reached[test][tree.parent(function)]).collect();
            reached[callers[random.random_range(0..callers.len())]][function] = true;
        }
    }
    reached
}

fn step(number: usize, reached: &[Vec<bool>]) -> Result<(Release, Version), Error> {
    let (name, functions, modified, count) = VERSIONS[number];
    let mut random = Stream::Program.at(SEED, [number, 1]);
    let live: Vec<(usize, usize)> = (0..functions).filter_map(with_block).collect();
    let rows = reached.iter().map(|test| live.iter().filter(|it| test[it.1]).map(|it| it.0));
    let coverage = Coverage::new(Matrix::from_rows(functions, rows)?);
    let evidence = Evidence::new(Costs::unit(TESTS)).with_coverage(Level::Function, coverage)?;

    let mut changed = index::sample(&mut random, functions, modified).into_vec();
    changed.sort_unstable();
    let places: Vec<(usize, usize)> = changed.iter().copied().filter_map(with_block).collect();
    let (faulty, blocks): (Vec<_>, Vec<_>) =
        places.sample(&mut random, count).map(|&(function, block)| (Some(function), block)).unzip();
    let faults = seed_faults(reached, &blocks, LEAST_DETECTION_CHANCE, &mut random)?;
    let release = Release::new(name, numbered("t", TESTS), evidence)?
        .with_functions(numbered("f", functions))
        .with_faults(numbered("fault", count), faults, faulty)?;
    let mut version = Version::new(name, number, (0..count).collect());
    version.change = Some(Change::new(changed));
    Ok((release, version))
}
