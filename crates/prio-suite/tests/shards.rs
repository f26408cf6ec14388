//! Shards partition any suite, or their fingerprints differ and the join refuses.

use prio_core::{Memory, Order, Outcome, Run, Subset, TestResult};
use prio_suite::{
    Granularity, GroupedListing, Listing, Pair, PairReason, Placement, RankedTest, Ranking,
    SetupCosts, Test, TestId,
};
use prio_techniques::{Limits, Omission, RISK};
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
    /// The tests that it takes some shard to run.
    expects: Vec<usize>,
}

impl Simulated {
    fn sorted_names(&self, tests: &[usize]) -> Vec<&String> {
        let mut names = Vec::from_iter(tests.iter().map(|&test| &self.tests[test].0.id.text));
        names.sort_unstable();
        names
    }

    fn process(&self, random: &mut ChaCha8Rng, mut limits: Limits) -> Process {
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
        let division =
            suite.divide(Ranking { order: &order, evidence: &evidence, skipped_last }, &limits);
        let mut ranked = Vec::new();
        let mut expects = Vec::new();
        for Placement { test, omission, .. } in division.placements {
            if omission.is_none() {
                ranked.push(RankedTest { test, cost: 1.0, urgent: false, is_reached: false });
            }
            if matches!(omission, None | Some(Omission::OtherShard(_))) {
                expects.push(numbers[test]);
            }
        }
        Process {
            runs: suite.arrange(&ranked).order().map(|at| numbers[at]).collect(),
            expects,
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
        suite.process(random, limits)
    }));
    if shards.iter().any(|shard| shard.fingerprint != shards[0].fingerprint) {
        return false;
    }
    let mut ran = Vec::from_iter(shards.iter().flat_map(|shard| shard.runs.iter().copied()));
    ran.sort_unstable();
    assert!(ran.windows(2).all(|pair| pair[0] != pair[1]), "seed {seed}");
    // Of the tests that only their changing digits tell apart, a budget may keep any.
    for shard in &shards {
        assert_eq!(suite.sorted_names(&shard.expects), suite.sorted_names(&ran), "seed {seed}");
    }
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
fn a_budget_on_shuffled_listings_gives_a_partition_or_is_refused() {
    let joined = (0..500).filter(|&seed| shards_join(seed, &[Id::Steady, Id::Digits], Some("60%")));
    assert!(joined.count() > 50);
}
