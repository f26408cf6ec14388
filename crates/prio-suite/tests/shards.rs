//! Shards partition any suite, or their fingerprints differ and the join refuses.

use std::cell::RefCell;

use prio_core::{Memory, Order, Outcome, Run, Subset, TestResult};
use prio_suite::{
    Agreement, Granularity, GroupedListing, Homes, Listing, Pair, PairReason, Placement,
    RankedTest, Ranking, SetupCosts, Test, TestId,
};
use prio_techniques::{Limits, RISK};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// How a test's id differs from process to process.
#[derive(Clone, Copy, PartialEq)]
enum Id {
    Steady,
    Digits,
    Words,
}

/// A simulated suite. A test's number is what it really is, whatever a process calls it.
struct Simulated {
    tests: Vec<(Test, Id)>,
    memory: Memory,
    setups: SetupCosts,
    pairs: Vec<Pair>,
    smallest: Granularity,
    selected: Vec<bool>,
}

fn simulate(random: &mut ChaCha8Rng, kinds: &[Id]) -> Simulated {
    let mut tests = Vec::new();
    let mut results = Vec::new();
    let mut setups = SetupCosts::new();
    for number in 0..random.random_range(1..60) {
        let file = format!("f{}", random.random_range(0..6));
        let kind = kinds[random.random_range(0..kinds.len())];
        let name = if kind == Id::Steady { number } else { number % 3 };
        let mut test = Test::from(TestId::new(format!("{file}::t{name}")));
        test.tie = random.random_bool(0.2).then(|| random.random_range(0..3).to_string());
        if random.random_bool(0.5) {
            test.setups.push(file.clone());
        }
        setups.insert(file.clone(), random.random_range(0.0..3.0));
        test.id.file = Some(file);
        if kind == Id::Steady && random.random_bool(0.8) {
            // Few distinct times, so that many tests rank alike.
            results.push(TestResult::new(
                number,
                random.random_range(0..4).into(),
                Outcome::Passed,
            ));
        }
        tests.push((test, kind));
    }
    let mut memory = Memory::new();
    memory.learn(&Run::new("", results));
    let mut pairs = Vec::new();
    for reason in [PairReason::SecondNeedsFirst, PairReason::SecondBreaksFirst] {
        pairs.push(Pair { first: any_id(random, &tests), second: any_id(random, &tests), reason });
    }
    let smallest = if random.random_bool(0.3) { Granularity::File } else { Granularity::Test };
    let selected = tests.iter().map(|_| random.random_bool(0.9)).collect();
    Simulated { tests, memory, setups, pairs, smallest, selected }
}

fn any_id(random: &mut ChaCha8Rng, tests: &[(Test, Id)]) -> String {
    let (test, _) = &tests[random.random_range(0..tests.len())];
    test.id.text.clone()
}

/// What one process does.
struct Process {
    fingerprint: String,
    runs: Vec<usize>,
    /// The tests that it runs or leaves out.
    owns: Vec<usize>,
}

impl Simulated {
    fn process(
        &self,
        random: &mut ChaCha8Rng,
        mut limits: Limits,
        agreement: Option<&dyn Agreement>,
    ) -> Process {
        let mut numbers = Vec::from_iter(0..self.tests.len());
        numbers.shuffle(random);
        let listed = numbers.iter().map(|&number| {
            let (mut test, kind) = self.tests[number].clone();
            let letters = (0..9).map(|_| random.random_range('g'..='z')).collect::<String>();
            match kind {
                Id::Steady => {}
                Id::Digits => test.id.text += &format!("[{:016x}]", random.random::<u64>()),
                Id::Words => test.id.text += &format!("[{letters}]"),
            }
            test
        });
        let listing = Listing { tests: listed.collect(), workers: 2, ..Listing::default() };
        let evidence = self.memory.evidence(numbers.iter().copied().map(Some));
        let order: Order = RISK.order(&evidence, 0).unwrap();
        limits.selection = Some(Subset::from_fn(numbers.len(), |at| self.selected[numbers[at]]));

        let suite = GroupedListing::new(&listing, &self.setups, &self.pairs, self.smallest);
        let skipped_last = &vec![false; numbers.len()];
        let division = suite.divide(
            Ranking { order: &order, evidence: &evidence, skipped_last },
            &limits,
            agreement,
        );
        let mut ranked = Vec::new();
        let mut owns = Vec::new();
        for Placement { test, omission, is_elsewhere } in division.placements {
            if omission.is_none() {
                ranked.push(RankedTest { test, cost: 1.0, urgent: false, is_reached: false });
            }
            if !is_elsewhere {
                owns.push(numbers[test]);
            }
        }
        Process {
            runs: suite.arrange(&ranked).order().map(|at| numbers[at]).collect(),
            owns,
            fingerprint: division.fingerprint,
        }
    }
}

/// Whether the shards of this seed's suite may be joined. If so, they must be a partition.
fn shards_join(seed: u64, kinds: &[Id], budget: Option<&str>) -> bool {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let suite = simulate(random, kinds);
    let count = random.random_range(2..6);
    let shards = Vec::from_iter((1..=count).map(|index| {
        let mut limits = Limits::default();
        limits.shard = Some(format!("{index}/{count}").parse().unwrap());
        limits.budget = budget.map(|budget| budget.parse().unwrap());
        suite.process(random, limits, None)
    }));
    if shards.iter().any(|shard| shard.fingerprint != shards[0].fingerprint) {
        return false;
    }
    let mut owned = Vec::from_iter(shards.iter().flat_map(|shard| shard.owns.iter().copied()));
    owned.sort_unstable();
    assert_eq!(owned, Vec::from_iter(0..suite.tests.len()), "seed {seed}");
    let mut homes = vec![None; suite.tests.len()];
    for (number, shard) in shards.iter().enumerate() {
        for &test in &shard.runs {
            homes[test] = Some(number);
        }
    }
    for (one, (test, _)) in suite.tests.iter().enumerate() {
        assert!(budget.is_some() || !suite.selected[one] || homes[one].is_some(), "seed {seed}");
        for (other, (partner, _)) in suite.tests.iter().enumerate() {
            let is_tied = (test.tie.is_some() && test.tie == partner.tie)
                || (suite.smallest == Granularity::File && test.id.file == partner.id.file);
            assert!(!is_tied || homes[one] == homes[other], "seed {seed}");
        }
    }
    true
}

#[test]
fn shuffled_listings_changing_digits_units_and_ties_always_give_a_partition() {
    for seed in 0..500 {
        assert!(shards_join(seed, &[Id::Steady, Id::Steady, Id::Digits], None), "seed {seed}");
    }
}

#[test]
fn ids_of_random_words_give_a_partition_or_are_refused() {
    let joined = (0..300).filter(|&seed| shards_join(seed, &[Id::Steady, Id::Words], None)).count();
    assert!((1..300).contains(&joined), "{joined}");
}

#[test]
fn a_budget_on_shuffled_listings_gives_each_test_to_one_shard() {
    for seed in 0..500 {
        assert!(shards_join(seed, &[Id::Steady, Id::Digits], Some("60%")), "seed {seed}");
    }
}

fn limits_of(index: usize, count: usize) -> Limits {
    let mut limits = Limits::default();
    limits.shard = Some(format!("{index}/{count}").parse().unwrap());
    limits
}

#[test]
fn shards_that_select_differently_still_agree_on_who_has_what() {
    for seed in 0..200 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut suite = simulate(random, &[Id::Steady]);
        let one = suite.process(random, limits_of(1, 2), None);
        suite.selected.fill(true);
        let other = suite.process(random, limits_of(2, 2), None);
        assert_eq!(one.fingerprint, other.fingerprint, "seed {seed}");
        assert_eq!(one.owns.len() + other.runs.len(), suite.tests.len(), "seed {seed}");
        assert!(other.runs.iter().all(|test| !one.owns.contains(test)), "seed {seed}");
    }
}

/// The first proposal of each round stands.
#[derive(Default)]
struct FirstWins(RefCell<Vec<Homes>>);

impl Agreement for FirstWins {
    fn agree(&self, round: usize, proposal: &Homes) -> Option<Homes> {
        let mut rounds = self.0.borrow_mut();
        if rounds.len() == round {
            rounds.push(proposal.clone());
        }
        Some(rounds[round].clone())
    }
}

struct Unreachable;

impl Agreement for Unreachable {
    fn agree(&self, _: usize, _: &Homes) -> Option<Homes> {
        None
    }
}

#[test]
fn shards_with_an_agreement_own_every_test_whatever_their_ids_stores_and_selections() {
    for seed in 0..500 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut suite = simulate(random, &[Id::Steady, Id::Steady, Id::Digits, Id::Words]);
        let agreement = FirstWins::default();
        let mut owners = vec![0; suite.tests.len()];
        for index in 1..=3 {
            let reached: &dyn Agreement =
                if random.random_bool(0.1) { &Unreachable } else { &agreement };
            for test in suite.process(random, limits_of(index, 3), Some(reached)).owns {
                owners[test] += 1;
            }
            suite.selected.shuffle(random);
            if random.random_bool(0.3) {
                suite.memory = Memory::new();
                suite.pairs.clear();
                suite.smallest = Granularity::Test;
            }
        }
        assert!(!owners.contains(&0), "seed {seed}");
    }
}

#[test]
fn an_agreement_on_steady_ids_runs_nothing_twice_and_a_second_suite_gets_its_own_round() {
    for seed in 0..200 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut suite = simulate(random, &[Id::Steady]);
        let all = (0..suite.tests.len()).map(|test| TestResult::new(test, 1.0, Outcome::Passed));
        suite.memory.learn(&Run::new("", all.collect()));
        let agreement = FirstWins::default();
        if seed % 2 == 0 {
            agreement.agree(0, &Homes::from([("another suite's test".into(), 1)]));
        }
        let mut owned = Vec::new();
        for index in 1..=3 {
            owned.extend(suite.process(random, limits_of(index, 3), Some(&agreement)).owns);
            suite.selected.shuffle(random);
        }
        owned.sort_unstable();
        assert_eq!(owned, Vec::from_iter(0..suite.tests.len()), "seed {seed}");
    }
}
