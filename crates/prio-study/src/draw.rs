//! Suites and versions for a subject that has none of its own.

use prio_core::{Ids, Matrix, Subject, Suite, Version};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rayon::prelude::*;

use crate::seed::Stream;

const VERSIONS: usize = 10;
const MOST_FAULTS: usize = 8;

/// `count` suites that each cover all that the subject's tests cover, at the finest level of every
/// release. There are none for a subject whose tests cover nothing.
///
/// A suite goes through the tests in a random order, and takes each that adds coverage.
pub fn draw_suites(subject: &Subject, count: usize, seed: u64) -> Vec<Suite> {
    let pool = Pool::of(subject);
    let suites = (0..count)
        .into_par_iter()
        .map(|number| Suite::new((number + 1).to_string(), pool.draw(seed, number)));
    suites.filter(|suite| !suite.tests.is_empty()).collect()
}

/// The tests of all releases that have coverage.
pub(crate) struct Pool<'a> {
    ids: Ids,
    /// Each release's finest coverage, with each pooled test's row in it.
    coverages: Vec<(&'a Matrix, Vec<Option<usize>>)>,
}

impl<'a> Pool<'a> {
    pub(crate) fn of(subject: &'a Subject) -> Self {
        let ids: Ids = subject.releases().iter().flat_map(|it| it.tests().iter()).collect();
        let mut coverages = Vec::new();
        for release in subject.releases() {
            let evidence = release.evidence();
            if let Some(coverage) =
                evidence.finest_level().and_then(|level| evidence.coverage(level))
            {
                let rows = ids.iter().map(|id| release.tests().position(id)).collect();
                coverages.push((coverage.matrix(), rows));
            }
        }
        Self { ids, coverages }
    }

    pub(crate) fn draw(&self, seed: u64, number: usize) -> Ids {
        let mut tests: Vec<usize> = (0..self.ids.len()).collect();
        tests.shuffle(&mut Stream::Suite.at(seed, [number, 0]));
        let mut adds = vec![false; self.ids.len()];
        for (matrix, rows) in &self.coverages {
            let mut covered = vec![0; matrix.columns().div_ceil(64)];
            for &test in &tests {
                for (word, bits) in rows[test].into_iter().flat_map(|row| matrix.words(row)) {
                    adds[test] |= bits & !covered[word] != 0;
                    covered[word] |= bits;
                }
            }
        }
        tests.into_iter().filter(|&test| adds[test]).map(|test| &self.ids[test]).collect()
    }
}

/// Ten versions of one to eight faults each, from the detected faults of the newest release that
/// has any.
pub(crate) fn draw_versions(subject: &Subject, seed: u64) -> Vec<Version> {
    let Some((release, faults)) = newest_detected_faults(subject) else { return Vec::new() };
    let mut random = Stream::Versions.at(seed, [0, 0]);
    let mut versions = Vec::with_capacity(VERSIONS);
    for number in 1..=VERSIONS {
        let count = random.random_range(1..=MOST_FAULTS.min(faults.len()));
        let drawn = faults.sample(&mut random, count).copied().collect();
        versions.push(Version::new(number.to_string(), release, drawn));
    }
    versions
}

/// The number of the newest release in which a test detects a fault, and its detected faults.
fn newest_detected_faults(subject: &Subject) -> Option<(usize, Vec<usize>)> {
    for (number, release) in subject.releases().iter().enumerate().rev() {
        let Some(faults) = release.faults() else { continue };
        let detectors = faults.detections().column_counts();
        let detected: Vec<usize> =
            (0..detectors.len()).filter(|&fault| detectors[fault] > 0).collect();
        if !detected.is_empty() {
            return Some((number, detected));
        }
    }
    None
}
