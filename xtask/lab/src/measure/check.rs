//! Holds the written series against pytest itself, with none of prio's code in the run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use prio_core::Release;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::baseline::Baseline;
use super::seeding::Fault;
use super::series::Step;

const CHECKED_FAULTS: usize = 5;

struct Detected<'a> {
    release: &'a Release,
    baseline: &'a Baseline,
    number: usize,
    fault: &'a Fault,
    /// The tests that detect it, by the written series.
    listed: BTreeSet<&'a str>,
}

/// Seeds a few of the detected faults again. Of a release's tests, exactly the listed ones must fail.
pub fn against_plain_pytest(series: &Path, steps: &[Step], seed: u64) -> Result<()> {
    let subject = prio_formats::read_subject(series)?.value;
    let mut names =
        csv::ReaderBuilder::new().delimiter(b'\t').from_path(series.join("test-names.tsv"))?;
    let names: BTreeMap<String, String> = names.deserialize().collect::<Result<_, _>>()?;
    let mut detected = Vec::new();
    for (release, step) in subject.releases().iter().zip(steps) {
        let Some(faults) = release.faults() else { continue };
        for (number, fault) in (1..).zip(&step.seeded.faults) {
            let column =
                release.fault_ids().position(&number.to_string()).context("a fault is lost")?;
            let mut listed = BTreeSet::new();
            for (row, test) in release.tests().iter().enumerate() {
                if faults.detections().contains(row, column) {
                    listed.insert(test);
                }
            }
            if !listed.is_empty() {
                detected.push(Detected { release, baseline: step.new, number, fault, listed });
            }
        }
    }
    detected.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    detected.truncate(CHECKED_FAULTS);

    for Detected { release, baseline, number, fault, listed } in detected {
        let failed = failed_in_plain_pytest(baseline, fault)?;
        let failed = release.tests().iter().filter(|&test| failed.contains(&names[test])).collect();
        let differing: Vec<_> =
            listed.symmetric_difference(&failed).map(|&test| &names[test]).collect();
        let name = format!("fault {number} of {}", baseline.checkout.version);
        ensure!(differing.is_empty(), "on {name}, pytest and the series differ in {differing:?}");
        eprintln!("{name}: plain pytest fails the same {} tests", listed.len());
    }
    Ok(())
}

/// As pytest's own cache names them.
fn failed_in_plain_pytest(release: &Baseline, fault: &Fault) -> Result<BTreeSet<String>> {
    let checkout = &release.checkout;
    let cache = tempfile::tempdir()?;
    let option = format!("cache_dir={}", cache.path().display());
    let words = checkout.pytest(release.time_limit, &["-o", &option]);
    let text = fault.mutant.apply(&release.program.0[&fault.path].text);
    checkout.with_fault(&fault.path, &text, || {
        Ok(Command::new(&words[0]).args(&words[1..]).status()?)
    })?;
    let failed = fs::read(cache.path().join("v/cache/lastfailed")).context("no test failed")?;
    Ok(serde_json::from_slice::<BTreeMap<String, bool>>(&failed)?.into_keys().collect())
}
