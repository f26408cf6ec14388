use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Granularity, Listing, Pair, PairReason, RankedTest, Schedule, Test, TestId};

/// A suite in which every other module has a fixture, and costs that span three decades.
struct Simulated {
    listing: Listing,
    setups: BTreeMap<String, f64>,
    own_costs: Vec<f64>,
    /// Cheapest first, the order that is worst for the end of a parallel run.
    ranked: Vec<RankedTest>,
}

fn suite(seed: u64, workers: usize) -> Simulated {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut suite = Simulated {
        listing: Listing { workers, shares_processes: true, ..Listing::default() },
        setups: BTreeMap::new(),
        own_costs: Vec::new(),
        ranked: Vec::new(),
    };
    for module in 0..random.random_range(2..30) {
        let name = format!("m{module}");
        let size = random.random_range(1..40);
        let mut setups = Vec::new();
        let mut setup_seconds = 0.0;
        if module % 2 == 0 {
            setup_seconds = 10f64.powf(random.random_range(-2.0..0.7));
            suite.setups.insert(name.clone(), setup_seconds);
            setups.push(name.clone());
        }
        for _ in 0..size {
            let test = suite.own_costs.len();
            let own_cost = 10f64.powf(3.5 * random.random::<f64>().powi(3) - 2.5);
            suite.listing.tests.push(Test {
                id: TestId { file: Some(name.clone()), ..TestId::new(test.to_string()) },
                setups: setups.clone(),
                ..Test::default()
            });
            suite.own_costs.push(own_cost);
            let cost = own_cost + setup_seconds / f64::from(size);
            suite.ranked.push(RankedTest { test, cost, urgent: false, is_reached: false });
        }
    }
    suite.ranked.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    suite
}

fn pair(first: &str, second: &str, reason: PairReason) -> Pair {
    Pair { first: first.into(), second: second.into(), reason }
}

impl Simulated {
    fn schedule(&self) -> Schedule {
        self.schedule_with(&[])
    }

    fn schedule_with(&self, pairs: &[Pair]) -> Schedule {
        crate::GroupedListing::new(&self.listing, &self.setups, pairs, Granularity::Test)
            .arrange(&self.ranked)
    }

    /// When the last worker ends, if each batch goes to the first that is free.
    fn duration(&self, batches: &[Vec<usize>]) -> f64 {
        let mut workers = vec![(0.0_f64, None); self.listing.workers];
        for batch in batches {
            let (clock, module) = workers.iter_mut().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            for &test in batch {
                let listed = &self.listing.tests[test];
                if module.replace(&listed.id.file) != Some(&listed.id.file) {
                    *clock += listed.setups.iter().map(|setup| self.setups[setup]).sum::<f64>();
                }
                *clock += self.own_costs[test];
            }
        }
        workers.iter().map(|worker| worker.0).fold(0.0, f64::max)
    }

    /// The same in the listed order, with batches that shrink as xdist's do.
    fn plain_duration(&self) -> f64 {
        let mut left: Vec<usize> = (0..self.ranked.len()).collect();
        let mut batches = Vec::new();
        while !left.is_empty() {
            let size = (left.len() / self.listing.workers / 4).max(2).min(left.len());
            batches.push(left.drain(..size).collect());
        }
        self.duration(&batches)
    }
}

#[test]
fn every_test_runs_once() {
    for seed in 0..200 {
        let mut suite = suite(seed, 1 + seed as usize % 4);
        suite.ranked.iter_mut().take(seed as usize % 7).for_each(|test| test.urgent = true);
        let mut order: Vec<usize> = suite.schedule().order().collect();
        order.sort_unstable();
        assert!(order.into_iter().eq(0..suite.ranked.len()), "seed {seed}");
    }
}

#[test]
fn the_best_test_goes_first_and_set_ups_add_at_most_two_percent() {
    for seed in 0..200 {
        let suite = suite(seed, 1);
        let schedule = suite.schedule();
        assert_eq!(schedule.order().next(), Some(suite.ranked[0].test));
        assert!(suite.duration(&schedule.batches) <= 1.02 * suite.plain_duration(), "seed {seed}");
    }
}

#[test]
fn with_no_slow_set_up_no_test_runs_later_than_twice_its_rank() {
    for seed in 0..200 {
        let mut suite = suite(seed, 1);
        suite.setups.values_mut().for_each(|seconds| *seconds = 0.0);
        for (place, test) in suite.schedule().order().enumerate() {
            let rank = suite.ranked.iter().position(|ranked| ranked.test == test).unwrap();
            assert!(if rank < 64 { place == rank } else { place < 2 * rank }, "seed {seed}");
        }
    }
}

#[test]
fn a_parallel_run_is_at_most_a_little_longer_than_in_the_listed_order() {
    let mut mean = 0.0;
    let mut worst = 0.0_f64;
    for seed in 0..300 {
        let suite = suite(seed, 2 << (seed % 3));
        let ratio = suite.duration(&suite.schedule().batches) / suite.plain_duration();
        mean += ratio / 300.0;
        worst = worst.max(ratio);
    }
    assert!(mean < 1.0 && worst < 1.1, "mean {mean}, worst {worst}");
}

#[test]
fn pairs_keep_their_order_and_a_needed_test_shares_a_worker() {
    for seed in 0..200 {
        let mut suite = suite(seed, 1 + seed as usize % 3);
        suite.ranked.iter_mut().take(seed as usize % 7).for_each(|test| test.urgent = true);
        // A chain from the worst ranked tests to the best, and a need across it.
        let ids = Vec::from_iter(suite.ranked.iter().rev().map(|ranked| ranked.test.to_string()));
        let chain = Vec::from_iter(ids.iter().step_by(ids.len().div_ceil(4)).chain(ids.last()));
        let mut breaks = Vec::new();
        for link in chain.windows(2) {
            breaks.push(pair(link[0], link[1], PairReason::SecondBreaksFirst));
        }
        let need = [pair(&ids[0], &ids[ids.len() - 1], PairReason::SecondNeedsFirst)];
        for pairs in [&breaks[..], &need] {
            let order = suite.schedule_with(pairs).ids(&suite.listing);
            assert_eq!(order.len(), ids.len());
            let places: BTreeMap<&str, usize> = order.into_iter().zip(0..).collect();
            for Pair { first, second, .. } in pairs {
                assert!(places[first.as_str()] <= places[second.as_str()], "seed {seed}");
            }
        }
        let needed = suite.ranked[ids.len() - 1].test;
        let batches = suite.schedule_with(&need).batches;
        let batch = batches.iter().find(|batch| batch.contains(&needed)).unwrap();
        assert!(batch.contains(&suite.ranked[0].test), "seed {seed}");
    }
}
