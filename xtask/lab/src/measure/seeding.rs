//! Seeds faults in a release's changed functions, one at a time, and runs every test against each.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use prio_core::Outcome;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::args::Args;
use super::baseline::Baseline;
use super::mutants::{Mutant, mutants};
use super::program::function_id;
use super::progress::Progress;
use crate::remembered::remembered;

pub struct Fault {
    pub path: String,
    pub mutant: Mutant,
    /// The tests that fail with it.
    pub failing: BTreeSet<String>,
}

/// The faults of one release.
#[derive(Default)]
pub struct Seeded {
    pub faults: Vec<Fault>,
    /// How many others were tried, and hung or kept some tests from running at all.
    pub discarded: usize,
}

pub fn seed(old: &Baseline, new: &Baseline, args: &Args, progress: &Progress) -> Result<Seeded> {
    let mut seeded = Seeded::default();
    for (path, mutant) in candidates(old, new, args.seed) {
        if seeded.faults.len() == args.faults {
            break;
        }
        let name = format!("{path}-{:?}-{:?}.json", mutant.bytes, mutant.kind).replace('/', "-");
        let failing = remembered(&new.checkout.results.join(name), || {
            let number = seeded.faults.len() + 1;
            progress
                .show(&new.checkout.version, format_args!("fault {number} in {}", mutant.function));
            failing_tests(new, path, &mutant)
        })?;
        match failing {
            Some(failing) => seeded.faults.push(Fault { path: path.into(), mutant, failing }),
            None => seeded.discarded += 1,
        }
    }
    Ok(seeded)
}

/// The mutants of the changed functions in a random order, one from each function before a second
/// from any, so that a long function does not get all the faults.
fn candidates<'a>(old: &Baseline, new: &'a Baseline, seed: u64) -> Vec<(&'a str, Mutant)> {
    let changed = new.program.changed_since(&old.program);
    let mut by_function: BTreeMap<String, Vec<(&str, Mutant)>> = BTreeMap::new();
    for (path, file) in &new.program.0 {
        for mutant in mutants(&file.text) {
            let function = function_id(path, &mutant.function);
            if changed.contains(&function) {
                by_function.entry(function).or_default().push((path, mutant));
            }
        }
    }
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut in_rounds = Vec::new();
    for mut own in by_function.into_values() {
        own.shuffle(&mut random);
        in_rounds.extend(own.into_iter().enumerate());
    }
    in_rounds.shuffle(&mut random);
    in_rounds.sort_by_key(|(round, _)| *round);
    in_rounds.into_iter().map(|(_, candidate)| candidate).collect()
}

/// `None` if some test gave no verdict, since nobody can say whether that one detects the fault.
fn failing_tests(
    release: &Baseline,
    path: &str,
    mutant: &Mutant,
) -> Result<Option<BTreeSet<String>>> {
    let checkout = &release.checkout;
    let text = mutant.apply(&release.program.0[path].text);
    let ran = checkout.with_fault(path, &text, || checkout.test(false, release.time_limit))?;
    let cases: Vec<_> = ran.cases().filter(|it| release.tests.position(&it.id).is_some()).collect();
    if ran.code > 1 || cases.len() != release.tests.len() {
        return Ok(None);
    }
    let failed = cases.iter().filter(|case| case.outcome == Outcome::Failed);
    Ok(Some(failed.map(|case| case.id.clone()).collect()))
}
