use prio_core::{Costs, Evidence, Memory, Order, Outcome, Run, TestResult};
use prio_techniques::{Budget, BudgetWarning, Limits, Omission, Plan, RISK, Shard};
use proptest::prelude::*;

use crate::suites::{seeded, suites};

fn limits(budget: &str) -> Limits {
    let mut limits = Limits::default();
    limits.budget = Some(budget.parse().unwrap());
    limits
}

fn plan(costs: &[f64], limits: &Limits) -> Plan {
    Plan::new(
        &Order::original(costs.len()),
        &Evidence::new(Costs::new(costs.to_vec()).unwrap()),
        limits,
    )
}

/// What the budget `text` allows of a suite that costs 50.
fn amount(text: &str) -> Option<f64> {
    Some(text.parse::<Budget>().ok()?.amount(&Costs::unit(50)))
}

#[test]
fn a_budget_is_a_time_a_share_or_a_cost() {
    let good = ["90s", "10m", "10M", "1h 30m", "1.5s", "250ms", "20%", "20 %", "7.5"];
    assert_eq!(
        good.map(amount),
        [90.0, 600.0, 600.0, 5400.0, 1.5, 0.25, 10.0, 10.0, 7.5].map(Some)
    );
    assert_eq!(["", "-1", "101%", "-5%", "nan", "inf", "soon", "1,5"].map(amount), [None; 8]);
}

#[test]
fn a_shard_is_counted_from_one() {
    assert!(
        ["0/2", "3/2", "1/0", "1", "a/b", "-1/2"].iter().all(|text| text.parse::<Shard>().is_err())
    );
    assert_eq!("2/4".parse(), Shard::new(2, 4));
}

#[test]
fn a_budget_passes_over_what_does_not_fit_and_names_what_never_can() {
    let plan = plan(&[0.1, 0.25, 0.9, 0.2], &limits("0.3"));
    assert_eq!(*plan.order, [0, 3]);
    assert_eq!(plan.left_out, [(1, Omission::OverBudget), (2, Omission::OverBudget)]);
    assert_eq!(plan.warnings, [BudgetWarning::TooDear(vec![2])]);
}

fn always_last(budget: &str) -> Plan {
    let mut limits = limits(budget);
    limits.always = vec![2];
    plan(&[1.0, 1.0, 3.0], &limits)
}

#[test]
fn tests_that_always_run_are_charged_first_and_kept_past_the_budget() {
    assert_eq!((always_last("4").order.to_vec(), always_last("4").warnings), (vec![0, 2], vec![]));
    assert_eq!(
        (always_last("2").order.to_vec(), always_last("2").warnings),
        (vec![2], vec![BudgetWarning::Exceeded])
    );
}

fn green_run(seconds: &[f64], tests: &[usize]) -> Run {
    let results = tests.iter().map(|&test| TestResult::new(test, seconds[test], Outcome::Passed));
    Run::new("", results.collect())
}

#[test]
fn under_a_budget_every_test_that_fits_gets_its_turn() {
    let seconds = [1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 2.0, 4.5, 9.0];
    let mut memory = Memory::new();
    memory.learn(&green_run(&seconds, &Order::original(9)));
    for _ in 0..200 {
        let evidence = memory.evidence((0..9).map(Some));
        let plan = Plan::new(&RISK.order(&evidence, 0).unwrap(), &evidence, &limits("5s"));
        assert!(evidence.costs().total_of(&plan.order) <= 5.0);
        memory.learn(&green_run(&seconds, &plan.order));
    }
    assert!((0..8).all(|test| memory.track_record(test).runs() > 10));
    assert_eq!(memory.track_record(8).runs(), 1);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn shards_partition_what_the_budget_keeps_evenly_and_in_order(suite in suites(), count in 1..20_usize, percent in 0..=100) {
        let costs = suite.costs();
        let mut limits = limits(&format!("{percent}%"));
        let whole = plan(&costs, &limits).order;
        prop_assert!(costs.total_of(&whole) <= costs.total() * f64::from(percent) / 100.0 + 1e-6);
        prop_assert!(percent < 100 || whole.len() == costs.len());
        let mut union = Vec::new();
        let mut loads = Vec::new();
        for index in 1..=count {
            limits.shard = Shard::new(index, count).ok();
            let plan = plan(&costs, &limits);
            prop_assert!(plan.order.is_sorted() && plan.unsharded == whole);
            prop_assert_eq!(plan.order.len() + plan.left_out.len(), costs.len());
            loads.push(plan.order.iter().map(|&test| suite.costs[test]).sum::<u64>());
            union.extend_from_slice(&plan.order);
        }
        union.sort_unstable();
        prop_assert_eq!(&union, &*whole);
        let slowest = suite.costs.iter().max().unwrap_or(&0);
        prop_assert!(loads.iter().max().unwrap() - loads.iter().min().unwrap() <= *slowest);
    }
}
