//! The order in which CTest starts tests when it is left to itself.

use std::collections::{HashMap, HashSet};

use super::test_entry::TestEntry;

/// Where CTest keeps each test's mean time, and then the names of those that failed last.
pub(super) const COST_DATA: &str = "Testing/Temporary/CTestCostData.txt";

/// A step of the walk through `DEPENDS`, which has its own stack since a chain may be long.
enum Step {
    /// Add what the test depends on.
    Visit(usize),
    /// All that has its place, so the test takes its own.
    Place(usize),
}

/// One at a time: by falling `COST`, and each after those that it depends on.
pub(super) fn serial(tests: &[TestEntry]) -> Vec<&TestEntry> {
    let positions: HashMap<&str, usize> =
        tests.iter().map(|test| test.name.as_str()).zip(0..).collect();
    let costs = Vec::from_iter(tests.iter().map(TestEntry::cost));
    let mut pending = Vec::from_iter(highest_first(&costs).into_iter().rev().map(Step::Visit));
    let mut is_visited = vec![false; tests.len()];
    let mut order = Vec::new();
    while let Some(step) = pending.pop() {
        match step {
            Step::Place(test) => order.push(&tests[test]),
            Step::Visit(test) if is_visited[test] => {}
            Step::Visit(test) => {
                is_visited[test] = true;
                pending.push(Step::Place(test));
                let names = tests[test].depends_on();
                let mut needed =
                    Vec::from_iter(names.iter().filter_map(|name| positions.get(name)));
                needed.sort();
                pending.extend(needed.into_iter().rev().map(|&other| Step::Visit(other)));
            }
        }
    }
    order
}

/// Several at a time, as positions in `tests`: those that failed last, and then the slowest.
pub(super) fn parallel(tests: &[&TestEntry], cost_data: &str) -> Vec<usize> {
    let mut lines = cost_data.lines();
    let mut mean_seconds = HashMap::new();
    for line in lines.by_ref().take_while(|line| *line != "---") {
        if let [mean, _runs, name] = Vec::from_iter(line.rsplitn(3, ' '))[..] {
            mean_seconds.insert(name, mean.parse().unwrap_or(0.0));
        }
    }
    let failed: HashSet<&str> = lines.collect();

    let mut costs = Vec::new();
    for test in tests {
        let name = test.name.as_str();
        if failed.contains(name) {
            costs.push(f64::INFINITY);
        } else if test.cost() != 0.0 {
            costs.push(test.cost());
        } else {
            costs.push(mean_seconds.get(name).copied().unwrap_or(0.0));
        }
    }
    highest_first(&costs)
}

fn highest_first(costs: &[f64]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..costs.len());
    order.sort_by(|&a, &b| costs[b].total_cmp(&costs[a]));
    order
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn in_parallel_the_last_failures_go_first_and_a_set_cost_beats_a_measured_one() {
        let tests: Vec<TestEntry> = serde_json::from_value(json!([
            {"name": "new"},
            {"name": "set", "properties": [{"name": "COST", "value": 1}]},
            {"name": "slow one"},
            {"name": "failed"},
        ]))
        .unwrap();
        let cost_data = "set 4 9\nslow one 4 2.5\nfailed 4 0.1\n---\nfailed\n";
        assert_eq!(parallel(&Vec::from_iter(&tests), cost_data), [3, 2, 1, 0]);
    }
}
