//! prio's own technique: the expected severity that a test finds, over its cost.
//!
//! A test may fail for reasons of its own, which its track record and its name tell, or because it
//! reaches faulty code. The second chance shrinks as other tests pass through the same code.

mod suspicion;

use std::collections::HashSet;

use prio_core::{Evidence, Level, Order};

use self::suspicion::Suspicion;
use crate::greedy::LazyQueue;
use crate::reasons::past;
use crate::words::counted;
use crate::{MissingEvidence, Technique};

/// The chance that a test fails where there is no history to ask. It orders the tests that coverage
/// has nothing more to say about.
const UNEXPLAINED_CHANCE: f64 = 1e-5;
/// What a flaky test's failures count for.
const FLAKY_WEIGHT: f64 = 0.25;
/// The chance that a test fails when its name is that of a changed file.
const NAMESAKE_CHANCE: f64 = 0.1;

pub(super) struct Risk;

impl Technique for Risk {
    fn name(&self) -> &str {
        "risk"
    }

    fn order(&self, evidence: &Evidence, _: u64) -> Result<Order, MissingEvidence> {
        let count = evidence.test_count();
        let own: Vec<f64> = (0..count).map(|test| own_chance(evidence, test)).collect();
        let mut suspicion = Suspicion::new(evidence);
        let claim = |test: usize, suspicion: &Suspicion<'_>| {
            let hints = evidence.hints(test);
            let expected = hints.severity * (own[test] + suspicion.reached_by(test));
            let rate = if expected > 0.0 { expected / evidence.costs()[test] } else { 0.0 };
            // The sign bit is free, and puts an edited test above any rate.
            rate.to_bits() | u64::from(hints.edited) << 63
        };
        let claims: Vec<u64> = (0..count).map(|test| claim(test, &suspicion)).collect();
        let mut queue = LazyQueue::default();
        queue.fill(claims.iter().copied().enumerate());
        let mut tests = Vec::with_capacity(count);
        while let Some(test) = queue.pop(|test| Some(claim(test, &suspicion))) {
            suspicion.pass(test);
            tests.push(test);
        }
        Ok(Order::new(tests, count).expect("each test is placed once"))
    }

    fn reasons(&self, evidence: &Evidence) -> Vec<String> {
        let changed = changed_functions_reached(evidence);
        let reason = |test: usize| {
            let (hints, record) =
                (evidence.hints(test), evidence.track_records().map(|all| all[test]));
            let level = evidence.finest_level().filter(|_| record.is_none());
            let covered = level.zip(level.and_then(|level| evidence.coverage(level)));
            let facts = [
                hints.edited.then(|| "is new or edited".into()),
                (changed[test] > 0)
                    .then(|| format!("reaches {}", counted(changed[test], "changed function"))),
                (hints.name_affinity > 0.0).then(|| "is named like a changed file".into()),
                covered.map(|(level, it)| {
                    format!("covers {}", counted(it.matrix().row_count(test), level.name()))
                }),
                record.as_ref().map(past),
                record.filter(|record| record.is_flaky()).map(|_| "is flaky".into()),
                (hints.severity != 1.0).then(|| format!("has severity {}", hints.severity)),
            ];
            let facts: Vec<String> = facts.into_iter().flatten().collect();
            if facts.is_empty() { "nothing else is known".into() } else { facts.join("; ") }
        };
        (0..evidence.test_count()).map(reason).collect()
    }
}

/// The chance that `test` fails, leaving aside what it covers.
fn own_chance(evidence: &Evidence, test: usize) -> f64 {
    let from_past = evidence.track_records().map_or(UNEXPLAINED_CHANCE, |records| {
        let record = &records[test];
        record.surprise_rate()
            + record.failure_rate() * if record.is_flaky() { FLAKY_WEIGHT } else { 1.0 }
    });
    from_past + NAMESAKE_CHANCE * evidence.hints(test).name_affinity
}

fn changed_functions_reached(evidence: &Evidence) -> Vec<usize> {
    let changed: HashSet<&usize> = evidence.change().iter().flat_map(|it| &it.functions).collect();
    let coverage = evidence.coverage(Level::Function).filter(|_| !changed.is_empty());
    let reached = |test| {
        coverage.map_or(0, |it| it.matrix().row(test).filter(|it| changed.contains(it)).count())
    };
    (0..evidence.test_count()).map(reached).collect()
}
