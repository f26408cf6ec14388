use std::collections::BTreeMap;

use prio_core::{Costs, Faults, Order};

use crate::greedy::Greedy;
use crate::groups::column_groups;
use crate::whole::whole_numbers;

/// Up to this many faults [`optimal`] is exact. Faults that the same tests detect count as one.
pub const EXACT_FAULTS: usize = 20;

/// What [`optimal`] aims for. The two can differ, because APFDc credits a fault halfway through the
/// test that finds it, and delay at its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// The highest APFDc.
    Apfdc,
    /// The lowest delay.
    Delay,
}

/// The best order that was found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Optimal {
    /// The whole suite. Tests that find nothing new come last, as given.
    pub order: Order,
    /// Whether no order is better. If not, it was chosen greedily.
    pub exact: bool,
}

/// The best order in hindsight. It sees the faults, so it is a yardstick and no
/// [`Technique`](crate::Technique).
///
/// # Panics
///
/// If `costs` and `faults` describe suites of different sizes.
pub fn optimal(costs: &Costs, faults: &Faults, goal: Goal) -> Optimal {
    let detections = faults.detections();
    assert_eq!(detections.rows(), costs.len(), "the faults are of another suite");
    let groups = column_groups(detections, faults.severities().iter().copied());
    // When no test finds two groups, severity per cost is the best order (Smith's rule).
    let mut groups_found = vec![0; costs.len()];
    groups.keys().flatten().for_each(|&test| groups_found[test] += 1);
    let independent = groups_found.iter().all(|&count| count <= 1);
    let searched = !independent && groups.len() <= EXACT_FAULTS;
    let mut tests = if searched {
        search(costs, &groups, goal)
    } else {
        Greedy::new(detections, &whole_numbers(faults.severities()), costs).round()
    };
    let rest = Order::new(tests.clone(), costs.len()).expect("no test is taken twice").subset();
    tests.extend(rest.left_out());
    let order = Order::new(tests, costs.len()).expect("the rest is not among them");
    Optimal { order, exact: searched || independent }
}

/// How a set of faults comes to be found.
#[derive(Clone, Copy)]
struct Way {
    wait: f64,
    /// The set that was found before `test` ran.
    before: usize,
    test: usize,
}

/// Dynamic programming over the sets of faults found so far.
fn search(costs: &Costs, groups: &BTreeMap<Vec<usize>, f64>, goal: Goal) -> Vec<usize> {
    let mut finds = vec![0_usize; costs.len()];
    for (group, tests) in groups.keys().enumerate() {
        tests.iter().for_each(|&test| finds[test] |= 1 << group);
    }
    let candidates = undominated(&finds, costs);
    let severities: Vec<f64> = groups.values().copied().collect();
    let all = (1_usize << groups.len()) - 1;
    let mut severity = vec![0.0; all + 1];
    for set in 1..=all {
        severity[set] = severity[set & (set - 1)] + severities[set.trailing_zeros() as usize];
    }
    let credited_early = if goal == Goal::Apfdc { 0.5 } else { 0.0 };

    // The way with the least wait that leads to each set.
    let mut best: Vec<Option<Way>> = vec![None; all + 1];
    best[0] = Some(Way { wait: 0.0, before: 0, test: 0 });
    for found in 0..all {
        let Some(so_far) = best[found] else { continue };
        for &test in candidates.iter().filter(|&&test| finds[test] & !found != 0) {
            let waiting = severity[all & !found] - credited_early * severity[finds[test] & !found];
            let next = found | finds[test];
            let wait = so_far.wait + costs[test] * waiting;
            if best[next].is_none_or(|least| wait < least.wait) {
                best[next] = Some(Way { wait, before: found, test });
            }
        }
    }
    let mut tests = Vec::new();
    let mut found = all;
    while found != 0
        && let Some(Way { before, test, .. }) = best[found]
    {
        tests.push(test);
        found = before;
    }
    tests.reverse();
    tests
}

/// The tests that find something, less those that another matches at no more cost.
fn undominated(finds: &[usize], costs: &Costs) -> Vec<usize> {
    let mut tests: Vec<usize> = (0..finds.len()).filter(|&test| finds[test] != 0).collect();
    tests.sort_by(|&a, &b| {
        costs[a].total_cmp(&costs[b]).then(finds[b].count_ones().cmp(&finds[a].count_ones()))
    });
    let mut kept: Vec<usize> = Vec::new();
    for test in tests {
        if kept.iter().all(|&other| finds[test] & !finds[other] != 0) {
            kept.push(test);
        }
    }
    kept.sort_unstable();
    kept
}
