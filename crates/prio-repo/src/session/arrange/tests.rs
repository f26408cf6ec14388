use std::collections::BTreeMap;

use prio_runners::{ListedTest, Listing, Schedule};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Ranked, arrange};

/// A suite in which every other module has a fixture, and costs that span three decades.
struct Suite {
    listing: Listing,
    setups: BTreeMap<String, f64>,
    own_costs: Vec<f64>,
    /// Cheapest first, the order that is worst for the end of a parallel run.
    ranked: Vec<Ranked>,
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
            listing.tests.push(ListedTest {
                file: Some(name.clone().into()),
                setups: setup.map(|_| name.clone()).into_iter().collect(),
                ..ListedTest::new(test.to_string())
            });
            own_costs.push(own);
            ranked.push(Ranked {
                test,
                cost: own + setup.unwrap_or(0.0) / f64::from(size),
                urgent: false,
            });
        }
    }
    ranked.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    Suite { listing, setups, own_costs, ranked }
}

impl Suite {
    fn schedule(&self) -> Schedule {
        arrange(&self.ranked, &self.listing, &self.setups)
    }

    /// When the last worker ends, if each batch goes to the first that is free.
    fn duration(&self, batches: &[Vec<usize>]) -> f64 {
        let mut workers = vec![(0.0_f64, None); self.listing.workers];
        for batch in batches {
            let (clock, module) = workers.iter_mut().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            for &test in batch {
                let listed = &self.listing.tests[test];
                if module.replace(&listed.file) != Some(&listed.file) {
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
fn with_no_dear_set_up_no_test_runs_later_than_twice_its_rank() {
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
