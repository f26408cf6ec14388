//! The figures of the command's first try, which is the one that stands in for the plain command.

use std::collections::{HashMap, HashSet};

use prio_accounts::{Account, FirstFailure, KeptAll, LeftOut, TimedTest, Why};
use prio_plan::Options;
use prio_repo::Job;
use prio_techniques::Omission;

use crate::attempt::{Attempt, PlannedSuite};
use crate::context::RunContext;

/// The job as far as its `first` try tells.
pub(crate) fn job_of(context: &RunContext, first: &Attempt) -> Job {
    let options = context.options;
    let checkout = context.repo.checkout();
    let sharded_run = context.sharing.as_ref().and_then(|sharing| sharing.sharded_run.as_ref());
    let mut account = Account {
        id: context.id(),
        run: sharded_run.map_or_else(|| context.id(), |run| run.key.clone()),
        time: context.timestamp().as_millisecond(),
        commit: checkout.commit.clone(),
        branch: checkout.branch.clone(),
        shards: options.plan.shard.map_or(1, |shard| shard.count()),
        workers: 1,
        stopped_early: first.interrupted,
        ..Account::default()
    };
    let mut planning = 0.0;
    for suite in &first.suites {
        planning += suite.outcome.as_ref().map_or(0.0, |outcome| outcome.seconds);
        account.scopes.push(context.scope_of(suite.run.listed.as_ref().map(|listed| &listed.0)));
        account.is_traced |= suite.run.traced.is_some();
        for case in &suite.run.cases {
            account.ran.add_one(case.seconds);
            add_if_slow(&mut account.slowest, &case.id, case.seconds);
        }
    }
    account.times.runner = (first.seconds - planning).max(0.0);
    account.scopes.sort_unstable();
    account.scopes.dedup();

    let mut job = Job { account, left_out: Vec::new() };
    for suite in first.planned_suites() {
        add_plan(&mut job, &options.plan, suite);
    }
    if first.has_failed_tests() {
        job.account.first_failure = first_failure(first);
    }
    // A selection that runs no test has no traces to hand in, and was traced all the same.
    job.account.is_traced |=
        job.account.ran.count == 0 && options.plan.select && !options.without_traces;
    job
}

fn add_if_slow(slowest: &mut Vec<TimedTest>, test: &str, seconds: f64) {
    let place = slowest.partition_point(|slower| slower.seconds >= seconds);
    if place < Account::TESTS_NAMED {
        slowest.insert(place, TimedTest { test: test.into(), seconds });
        slowest.truncate(Account::TESTS_NAMED);
    }
}

fn add_plan(job: &mut Job, options: &Options, suite: PlannedSuite) {
    let account = &mut job.account;
    let plan = suite.plan();
    account.workers = account.workers.max(suite.listing.workers);
    account.stopped_early |= suite.run.cases.len() < plan.schedule.order().count();
    add_causes(account, suite);
    if options.shadow {
        return;
    }
    for test in &plan.left_out {
        account.left_out.add_one(test.cost);
        let why = match test.omission {
            Some(Omission::OverBudget) => Why::OverBudget,
            Some(_) if options.direct => Why::NotReached,
            Some(_) => Why::NotAffected,
            None => Why::NotInLastRun,
        };
        job.left_out.push(LeftOut { scope: suite.key.scope.clone(), test: test.id.clone(), why });
    }
}

/// The causes of keeping every test share the time of the tests that nothing else kept.
fn add_causes(account: &mut Account, suite: PlannedSuite) {
    let kept_all = &suite.planned.kept_all;
    if kept_all.causes.is_empty() {
        return;
    }
    let measured = suite.seconds();
    let mut seconds = 0.0;
    for &test in &kept_all.tests {
        seconds += measured.get(suite.listing.tests[test].id.text.as_str()).unwrap_or(&0.0);
    }
    let seconds = seconds / kept_all.causes.len() as f64;
    for cause in kept_all.causes.iter().take(Account::TESTS_NAMED) {
        account.kept_all.push(KeptAll {
            cause: cause.to_string(),
            remedy: cause.remedy(),
            seconds,
        });
    }
    account.kept_all.truncate(Account::TESTS_NAMED);
}

fn first_failure(attempt: &Attempt) -> Option<FirstFailure> {
    let mut waited = FirstFailure::default();
    for suite in attempt.planned_suites() {
        add_wait(&mut waited, suite);
        if suite.run.has_failed_test() {
            return Some(waited);
        }
    }
    None
}

fn add_wait(waited: &mut FirstFailure, suite: PlannedSuite) {
    let plan = suite.plan();
    let mut seconds = suite.seconds();
    for test in plan.tests.iter().chain(&plan.left_out) {
        seconds.entry(&test.id).or_insert(test.cost);
    }
    let failed = suite.failed();
    let workers = suite.listing.workers.max(1) as f64;
    let own_order = suite.listing.own_order();
    let own_order = own_order.iter().map(|&test| suite.listing.tests[test].id.text.as_str());
    waited.seconds += wait(suite.scheduled(), &seconds, &failed) / workers;
    waited.in_own_order += wait(own_order, &seconds, &failed) / workers;
}

/// The time of the tests up to and with the first that failed. Other shards' have none.
fn wait<'a>(
    order: impl IntoIterator<Item = &'a str>,
    seconds: &HashMap<&str, f64>,
    failed: &HashSet<&str>,
) -> f64 {
    let mut waited = 0.0;
    for test in order {
        waited += seconds.get(test).unwrap_or(&0.0);
        if failed.contains(test) {
            break;
        }
    }
    waited
}
