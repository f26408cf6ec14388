//! prio's own technique: the expected severity that a test finds, over its cost.
//!
//! A test may fail for reasons of its own, which its track record and its name tell, or because it
//! reaches faulty code and notices the fault. The second chance shrinks as other tests pass through
//! the same code.

mod aim;
mod suspicion;
mod tuning;

use std::collections::HashSet;

use prio_core::{Evidence, Level, Order, TrackRecord};

use self::aim::Aim;
use self::suspicion::Suspicion;
pub use self::tuning::Tuning;
use crate::greedy::{Claims, LazyQueue};
use crate::reasons::past;
use crate::words::counted;
use crate::{MissingEvidence, Technique};

/// The chance that a test fails where there is no history to ask. It orders the tests that coverage
/// has nothing more to say about.
const UNEXPLAINED_CHANCE: f64 = 1e-5;
/// What a failure is worth if it is the test's first, and if the test has just flaked. The one is
/// news, and the other may well be noise.
const FIRST_FAILURE_WORTH: f64 = 2.0;
const FLAKY_WORTH: f64 = 0.25;
/// The tests that are named like the change share this much of the suite's chance of a surprise.
const NAMESAKES_SHARE: f64 = 0.5;
/// The affinity of a test that has a changed file's whole name. Less than that earns only a part.
const ONE_NAMESAKE: f64 = 0.5;
/// The last run's failures go first for as long as they take no more than this many seconds.
const NO_WAIT: f64 = 2.0;
/// A test that has passed so often since it failed is as good as any other.
const PASSES_TO_FORGET: usize = 10;

/// `risk` under some constants.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct Risk(pub Tuning);

/// What each test is expected to find, after those that were placed before it.
struct Expectation<'a> {
    evidence: &'a Evidence,
    own: Vec<f64>,
    suspicion: Suspicion<'a>,
    aim: Aim,
}

impl Expectation<'_> {
    /// The claim of `test` while it reaches so much suspicion.
    fn claim_with(&self, test: usize, reached: f64) -> u64 {
        let hints = self.evidence.hints(test);
        let expected = hints.severity * (self.own[test] + self.aim.of(test) * reached);
        let rate = if expected > 0.0 { expected / self.evidence.costs()[test] } else { 0.0 };
        // The sign bit is free, and puts an edited test above any rate.
        rate.to_bits() | u64::from(hints.edited) << 63
    }
}

impl Claims for Expectation<'_> {
    fn claim(&self, test: usize) -> Option<u64> {
        Some(self.claim_with(test, self.suspicion.reached_by(test)))
    }

    fn prefetch(&self, coming: &[usize]) {
        self.suspicion.prefetch(coming);
    }
}

impl Technique for Risk {
    fn name(&self) -> &str {
        "risk"
    }

    fn order(&self, evidence: &Evidence, _: u64) -> Result<Order, MissingEvidence> {
        let count = evidence.test_count();
        let own = own_chances(evidence);
        let suspicion = Suspicion::new(evidence, &self.0);
        let reached: Vec<f64> = (0..count).map(|test| suspicion.reached_by(test)).collect();
        let aim = Aim::new(evidence, &reached, &self.0);
        let mut expectation = Expectation { evidence, own, suspicion, aim };
        let mut queue = LazyQueue::default();
        queue.fill((0..count).map(|test| (test, expectation.claim_with(test, reached[test]))));
        let mut tests = Vec::with_capacity(count);
        while let Some(test) = queue.pop(&expectation) {
            expectation.suspicion.pass(test);
            expectation.aim.pass(test);
            tests.push(test);
        }
        let tests = quick_failures_first(tests, evidence);
        Ok(Order::new(tests, count).expect("each test is placed once"))
    }

    fn reasons(&self, evidence: &Evidence) -> Vec<String> {
        let changed = changed_functions_reached(evidence);
        (0..evidence.test_count()).map(|test| reason(evidence, test, changed[test])).collect()
    }
}

/// A failure ranks behind tests that are much quicker. Whoever has just seen it fail expects it
/// first, and where it is quick itself, that keeps nobody waiting.
fn quick_failures_first(tests: Vec<usize>, evidence: &Evidence) -> Vec<usize> {
    let Some(records) = evidence.track_records() else { return tests };
    let mut first = Vec::new();
    let mut others = Vec::with_capacity(tests.len());
    let mut spent = 0.0;
    for test in tests {
        let cost = evidence.costs()[test];
        if evidence.hints(test).edited {
            first.push(test);
        } else if records[test].failed_last() && spent + cost <= NO_WAIT {
            first.push(test);
            spent += cost;
        } else {
            others.push(test);
        }
    }
    first.append(&mut others);
    first
}

/// Whether the change cannot reach `test`, and nothing else speaks for it. Such tests tie, so they
/// go last and keep the suite's own order, which disturbs less.
fn is_settled(evidence: &Evidence, test: usize) -> bool {
    let hints = evidence.hints(test);
    if !hints.out_of_reach || hints.edited || hints.severity != 1.0 {
        return false;
    }
    let Some(records) = evidence.track_records() else { return true };
    records[test].failures() == 0 || records[test].passes_in_a_row() >= PASSES_TO_FORGET
}

/// What is known of `test`, which reaches so many `changed_functions`, in words.
fn reason(evidence: &Evidence, test: usize, changed_functions: usize) -> String {
    let hints = evidence.hints(test);
    let mut facts: Vec<String> = Vec::new();
    if hints.edited {
        facts.push("is new or edited".into());
    }
    if changed_functions > 0 {
        facts.push(format!("reaches {}", counted(changed_functions, "changed function")));
    }
    if hints.name_affinity > 0.0 {
        facts.push("is named like a changed file".into());
    }
    if let Some(records) = evidence.track_records() {
        facts.push(past(&records[test]));
        if records[test].is_flaky() {
            facts.push("is flaky".into());
        }
    } else if let Some(level) = evidence.finest_level()
        && let Some(coverage) = evidence.coverage(level)
    {
        let count = coverage.matrix().row_count(test);
        facts.push(format!("covers {}", counted(count, level.name())));
    }
    if hints.severity != 1.0 {
        facts.push(format!("has severity {}", hints.severity));
    }
    if facts.is_empty() { "nothing else is known".into() } else { facts.join("; ") }
}

/// The chance that each test fails, leaving aside what it covers, times what that failure is worth.
fn own_chances(evidence: &Evidence) -> Vec<f64> {
    let tests = 0..evidence.test_count();
    let all_surprises: f64 = tests.clone().map(|test| surprise(evidence, test)).sum();
    let all_affinity: f64 = tests.clone().map(|test| evidence.hints(test).name_affinity).sum();
    let per_affinity = NAMESAKES_SHARE * all_surprises / all_affinity.max(ONE_NAMESAKE);

    let mut chances = Vec::with_capacity(tests.len());
    for test in tests {
        if is_settled(evidence, test) {
            chances.push(0.0);
            continue;
        }
        let unforeseen =
            surprise(evidence, test) + per_affinity * evidence.hints(test).name_affinity;
        chances.push(match evidence.track_records() {
            Some(records) => chance_with_past(unforeseen, &records[test]),
            None => unforeseen,
        });
    }
    chances
}

/// The chance that `test` fails though nothing in its past foretells it.
fn surprise(evidence: &Evidence, test: usize) -> f64 {
    evidence.track_records().map_or(UNEXPLAINED_CHANCE, |records| records[test].surprise_rate())
}

fn chance_with_past(unforeseen: f64, past: &TrackRecord) -> f64 {
    if past.failures() == 0 && !past.is_flaky() {
        return FIRST_FAILURE_WORTH * unforeseen;
    }
    let worth = 1.0 - (1.0 - FLAKY_WORTH) * past.flakiness();
    unforeseen + worth * past.relapse_rate()
}

fn changed_functions_reached(evidence: &Evidence) -> Vec<usize> {
    let changed: HashSet<&usize> = evidence.change().iter().flat_map(|it| &it.functions).collect();
    let mut reached = vec![0; evidence.test_count()];
    if let Some(coverage) = evidence.coverage(Level::Function)
        && !changed.is_empty()
    {
        for (test, count) in reached.iter_mut().enumerate() {
            *count =
                coverage.matrix().row(test).filter(|function| changed.contains(function)).count();
        }
    }
    reached
}
