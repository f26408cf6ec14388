use std::fmt::Write;
use std::sync::Mutex;

use prio_core::{Evidence, History, Order, Outcome, Run, TestResult};
use prio_study::replay::{Options, replay};
use prio_techniques::{Contender, MissingEvidence, Technique, technique};
use prio_tests::Sandbox;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{prio, screen};

/// `pay` takes a tenth of the time, and newly fails in every third run.
fn with_history(runs: usize) -> Sandbox {
    let mut csv = String::from("build,test,duration,outcome\n");
    for build in 1..=runs {
        let outcome = if build % 3 == 0 { "fail" } else { "pass" };
        writeln!(csv, "{build},tour,60,pass\n{build},search,30,pass\n{build},pay,9.5,{outcome}")
            .unwrap();
    }
    let sandbox = Sandbox::new();
    sandbox.write("history.csv", csv);
    sandbox
}

#[test]
fn replay_ends_in_verdicts_or_says_that_it_cannot_tell() {
    let screens = [(60, " --price 0.001"), (6, " --technique fastest-first --budget 1m"), (2, "")];
    insta::assert_snapshot!(
        screens
            .map(|(runs, flags)| screen(&with_history(runs), &format!("replay history.csv{flags}")))
            .join("\n")
    );
}

#[test]
fn green_runs_count_in_both_verdicts() {
    let found = prio(
        &with_history(6),
        "replay history.csv --technique risk --budget 10% --fixed-analysis-cost 2 --json",
    )
    .json();
    let score = &found["scores"][0];
    // Five runs follow the first. In the two red ones, a random order waits for half of 90.002 s.
    approx::assert_abs_diff_eq!(
        score["ordering"]["savings"].as_f64().unwrap(),
        2.0 * 45.001 - 5.0 * 2.0,
        epsilon = 1e-9
    );
    approx::assert_abs_diff_eq!(
        score["budgets"][0]["assessment"]["savings"].as_f64().unwrap(),
        5.0 * (90.002 - 2.0),
        epsilon = 1e-9
    );
}

#[test]
fn the_store_replays_as_its_csv_does() {
    let sandbox = with_history(9);
    prio(&sandbox, "record history.csv").ok();
    assert_eq!(
        prio(&sandbox, "replay --json").json(),
        prio(&sandbox, "replay history.csv --json").json()
    );
}

#[test]
fn catch_keeps_every_test_until_it_rests_on_enough_runs() {
    let [too_few, enough] = [59, 60].map(|runs| {
        let sandbox = with_history(runs);
        prio(&sandbox, "record history.csv").ok();
        prio(&sandbox, "order --catch 95%")
    });
    assert!(
        too_few.stderr.contains("it takes 20 past runs") && too_few.stderr.contains("has 19"),
        "{too_few:?}"
    );
    assert_eq!(too_few.ok().lines().count(), 3);
    assert!(
        enough
            .stderr
            .contains("a budget of 13% should catch 95% of the runs with a new failure, by the 20"),
        "{enough:?}"
    );
    assert_eq!(enough.ok(), "pay\n");
}

/// Notes each order that it passes on.
struct Spy(&'static dyn Technique, Mutex<Vec<Order>>);

impl Technique for Spy {
    fn name(&self) -> &str {
        "spy"
    }

    fn order(&self, evidence: &Evidence, seed: u64) -> Result<Order, MissingEvidence> {
        self.0.order(evidence, seed).inspect(|order| self.1.lock().unwrap().push(order.clone()))
    }
}

fn orders(name: &str, runs: &[Run]) -> Vec<Order> {
    let spy = Spy(technique(name).unwrap(), Mutex::default());
    let history = History::new((0..8).map(|test| test.to_string()).collect(), runs.to_vec());
    replay(&history, &[Contender::Technique(&spy)], &Options::default()).unwrap();
    spy.1.into_inner().unwrap()
}

fn random_run(random: &mut ChaCha8Rng) -> Run {
    let mut results = Vec::new();
    for test in 0..8 {
        let outcome = if random.random_bool(0.3) { Outcome::Failed } else { Outcome::Passed };
        let mut result = TestResult::new(test, random.random_range(0.0..9.0), outcome);
        result.flaky = random.random_bool(0.05);
        results.push(result);
    }
    Run::new("", results)
}

#[test]
fn a_runs_outcomes_and_durations_change_neither_its_own_order_nor_any_earlier_one() {
    let random = &mut ChaCha8Rng::seed_from_u64(4);
    let runs: Vec<Run> = (0..12).map(|_| random_run(random)).collect();
    for name in ["risk", "recently-failed", "fastest-first"] {
        let before = orders(name, &runs);
        for changed in 1..runs.len() - 1 {
            let mut other = runs.clone();
            other[changed] = random_run(random);
            // The first run is not ordered, so run `changed` has the order at `changed - 1`.
            let after = orders(name, &other);
            assert_eq!(after[..changed], before[..changed]);
            assert_ne!(after[changed..], before[changed..], "later runs learn from it");
        }
    }
}

#[test]
fn a_failure_on_a_side_branch_reorders_only_that_branch() {
    let mut runs = Vec::new();
    for (branch, outcome) in [
        ("main", Outcome::Passed),
        ("fix", Outcome::Failed),
        ("main", Outcome::Passed),
        ("fix", Outcome::Passed),
        ("main", Outcome::Passed),
    ] {
        let steady = TestResult::new(0, 1.0, Outcome::Passed);
        let mut run = Run::new("", vec![steady, TestResult::new(1, 1.0, outcome)]);
        run.branch = Some(branch.into());
        runs.push(run);
    }
    assert_eq!(
        Vec::from_iter(orders("recently-failed", &runs).iter().map(|order| order[0])),
        [0, 0, 1, 0]
    );
}
