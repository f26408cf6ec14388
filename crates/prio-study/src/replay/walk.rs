//! Goes through a history oldest first, and keeps what a run shows apart from what was known before.

use std::collections::BTreeMap;
use std::sync::Arc;

use prio_core::{Change, Costs, Evidence, History, MAX_AMOUNT, Memory, Names, Run, TestResult};

use super::flakes::Flakes;

/// One judged run. Tests are numbered in the run's own order.
pub(super) struct Trial {
    /// The run's place in the history.
    pub(super) position: usize,
    /// What earlier runs and the run's own hints tell.
    pub(super) evidence: Evidence,
    pub(super) results: Vec<TestResult>,
    pub(super) costs: Costs,
    pub(super) failures: Vec<usize>,
    pub(super) first_failures: Vec<usize>,
    pub(super) new_failures: Vec<usize>,
}

impl Trial {
    pub(super) fn is_new_failure(&self, test: usize) -> bool {
        self.new_failures.binary_search(&test).is_ok()
    }
}

/// What is worked out once for all runs.
struct Background {
    flakes: Flakes,
    names: Vec<Arc<str>>,
    has_changes: bool,
}

/// The judged runs that `wanted` accepts. The others are only learnt from.
pub(super) fn trials<'a>(
    history: &'a History,
    warm_up: usize,
    wanted: impl Fn(&Run) -> bool + 'a,
) -> impl Iterator<Item = Trial> + 'a {
    let background = Background {
        flakes: Flakes::of(history),
        names: history.tests.iter().map(Arc::from).collect(),
        has_changes: history.has_changes(),
    };
    let mut views = Views::new(history);
    history.runs.iter().enumerate().filter_map(move |(position, run)| {
        let results =
            if position >= warm_up.max(1) && wanted(run) { run.executed() } else { Vec::new() };
        let trial = (results.len() >= 2)
            .then(|| trial(position, run, &results, views.of(run), &background));
        views.learn(position, run);
        trial
    })
}

fn trial(
    position: usize,
    run: &Run,
    results: &[TestResult],
    memory: &Memory,
    background: &Background,
) -> Trial {
    let failures: Vec<usize> = (0..results.len()).filter(|&test| results[test].failed()).collect();
    let mut first_failures = Vec::new();
    let mut new_failures = Vec::new();
    for &test in &failures {
        let id = results[test].test;
        let past = memory.track_record(id);
        if past.failures() == 0 {
            first_failures.push(test);
        }
        if !past.failed_last() && !background.flakes.surround(id, position) {
            new_failures.push(test);
        }
    }
    let costs = results.iter().map(|result| result.cost().clamp(0.0, MAX_AMOUNT));
    Trial {
        position,
        evidence: evidence(run, results, memory, background),
        results: results.into(),
        costs: Costs::new(costs).expect("a duration is a number"),
        first_failures,
        new_failures,
        failures,
    }
}

fn evidence(
    run: &Run,
    results: &[TestResult],
    memory: &Memory,
    background: &Background,
) -> Evidence {
    let names = Names::of_tests(
        results.iter().map(|it| background.names.get(it.test).cloned().unwrap_or_default()),
    );
    let mut evidence = memory.evidence(results.iter().map(|result| Some(result.test)));
    if !run.hints.is_empty() {
        let hints = results.iter().map(|it| run.hints.get(&it.test).copied().unwrap_or_default());
        evidence = evidence.with_hints(hints.collect()).expect("hints hold valid amounts");
    }
    if background.has_changes {
        let mut change = Change::default();
        change.names.clone_from(&run.changed);
        evidence = evidence.with_change(change);
    }
    evidence.with_names(names).expect("each result has a name")
}

/// The memory as the default branch sees it, and as each other branch that has runs to come does.
struct Views<'a> {
    /// Where each branch but the default one has its last run.
    last_runs: BTreeMap<&'a str, usize>,
    default: Memory,
    branches: BTreeMap<&'a str, Memory>,
}

impl<'a> Views<'a> {
    fn new(history: &'a History) -> Self {
        let mut last_runs = BTreeMap::new();
        let mut counts = BTreeMap::<&str, usize>::new();
        for (position, run) in history.runs.iter().enumerate() {
            if let Some(branch) = run.branch.as_deref() {
                last_runs.insert(branch, position);
                *counts.entry(branch).or_default() += 1;
            }
        }
        let busiest = counts.into_iter().max_by_key(|&(_, count)| count).map(|(branch, _)| branch);
        if let Some(default) = history.default_branch.as_deref().or(busiest) {
            last_runs.remove(default);
        }
        Self { last_runs, default: Memory::new(), branches: BTreeMap::new() }
    }

    fn of(&self, run: &Run) -> &Memory {
        run.branch.as_deref().and_then(|branch| self.branches.get(branch)).unwrap_or(&self.default)
    }

    fn learn(&mut self, position: usize, run: &'a Run) {
        let side = run.branch.as_deref().filter(|branch| self.last_runs.contains_key(branch));
        if let Some(side) = side {
            if self.last_runs[side] == position {
                self.branches.remove(side);
            } else {
                self.branches.entry(side).or_insert_with(|| self.default.clone());
            }
        }
        let branches = self.branches.iter_mut().map(|(&branch, memory)| (Some(branch), memory));
        for (branch, memory) in branches.chain([(None, &mut self.default)]) {
            if side.is_none() || side == branch {
                memory.learn(run)
            } else {
                memory.learn_costs(run)
            }
        }
    }
}
