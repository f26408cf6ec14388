use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Granularity, Listing, Pair, PairReason, RankedTest, Schedule, Test, TestId};

/// A suite in which every other module has a fixture, and costs that span three decades.
struct Suite {
    listing: Listing,
    setups: BTreeMap<String, f64>,
    own_costs: Vec<f64>,
    /// Cheapest first, the order that is worst for the end of a parallel run.
    ranked: Vec<RankedTest>,
}

fn suite(seed: u64, workers: usize) -> Suite {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut listing = Listing { workers, shares_processes: true, ..Listing::default() };
    let (mut setups, mut own_costs, mut ranked) = (BTreeMap::new(), Vec::new(), Vec::new());
    for module in 0..random.random_range(2..30) {
        let (name, size) = (format!("m{module}"), random.random_range(1..40));
        let setup = (module % 2 == 0).then(|| 10f64.powf(random.random_range(-2.0..0.7)));
        setups.extend(setup.map(|seconds| (name.clone(), seconds)));
        for _ in 0..size {
            let (test, own) =
                (own_costs.len(), 10f64.powf(3.5 * random.random::<f64>().powi(3) - 2.5));
            listing.tests.push(Test {
                id: TestId { file: Some(name.clone()), ..TestId::new(test.to_string()) },
                setups: setup.map(|_| name.clone()).into_iter().collect(),
                ..Test::default()
            });
            own_costs.push(own);
            ranked.push(RankedTest {
                test,
                cost: own + setup.unwrap_or(0.0) / f64::from(size),
                urgent: false,
                is_reached: false,
            });
        }
    }
    ranked.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    Suite { listing, setups, own_costs, ranked }
}

impl Suite {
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
        let (mut left, mut batches): (Vec<usize>, _) = ((0..self.ranked.len()).collect(), vec![]);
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
    let ratios = (0..300).map(|seed| {
        let suite = suite(seed, 2 << (seed % 3));
        suite.duration(&suite.schedule().batches) / suite.plain_duration()
    });
    let ratios: Vec<f64> = ratios.collect();
    let (mean, worst) =
        (ratios.iter().sum::<f64>() / 300.0, ratios.into_iter().fold(0.0, f64::max));
    assert!(mean < 1.0 && worst < 1.1, "mean {mean}, worst {worst}");
}

#[test]
fn pairs_keep_their_order_and_a_needed_test_shares_a_worker() {
    for seed in 0..200 {
        let mut suite = suite(seed, 1 + seed as usize % 3);
        suite.ranked.iter_mut().take(seed as usize % 7).for_each(|test| test.urgent = true);
        // A chain from the worst ranked tests to the best, and a need across it.
        let ids = Vec::from_iter(suite.ranked.iter().rev().map(|it| it.test.to_string()));
        let chain = Vec::from_iter(ids.iter().step_by(ids.len().div_ceil(4)).chain(ids.last()));
        let pair = |first: &String, second: &String, reason| Pair {
            first: first.clone(),
            second: second.clone(),
            reason,
        };
        let breaks = chain.windows(2).map(|it| pair(it[0], it[1], PairReason::SecondBreaksFirst));
        let need = [pair(&ids[0], &ids[ids.len() - 1], PairReason::SecondNeedsFirst)];
        for pairs in [&Vec::from_iter(breaks)[..], &need] {
            let schedule = suite.schedule_with(pairs);
            let order = schedule.ids(&suite.listing);
            let at = |id: &str| order.iter().position(|it| *it == id).unwrap();
            assert_eq!(order.len(), ids.len());
            assert!(pairs.iter().all(|it| at(&it.first) <= at(&it.second)), "seed {seed}");
        }
        let batches = suite.schedule_with(&need).batches;
        let batch = |id: &str| batches.iter().position(|it| it.contains(&id.parse().unwrap()));
        assert_eq!(batch(&need[0].first), batch(&need[0].second), "seed {seed}");
    }
}
