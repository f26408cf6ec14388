//! Makes a job's account: what it ran, left out and would have missed, and where its time went.

mod first_try;
mod flakes;
mod trials;

use std::time::Duration;

use prio_accounts::Account;
use prio_core::Outcome;
use prio_repo::Job;
use prio_suite::hex_digest;

pub(crate) use self::first_try::job_of;
use crate::confirm::Confirmed;
use crate::context::RunContext;
use crate::known::interpreter_of;

/// Adds to the `job` of the first try what only the verdict tells. `confirming` is how long that took.
pub(crate) fn add_verdict(
    job: &mut Job,
    context: &RunContext,
    confirmed: &Confirmed,
    confirming: Duration,
    was_dirty: bool,
) {
    let attempt = &confirmed.attempt;
    let account = &mut job.account;
    account.times.confirming = confirming.as_secs_f64();
    account.is_red = attempt.code != 0;
    for suite in &attempt.suites {
        let failed = suite.run.cases.iter().filter(|case| case.outcome == Outcome::Failed);
        account.failed.extend(failed.map(|case| case.id.clone()));
    }
    account.failed.truncate(Account::TESTS_NAMED);
    if account.failed.is_empty() {
        account.first_failure = None;
    }
    flakes::add(account, confirmed);
    account.trials = trials::of(&context.options.plan, attempt, account.left_out);
    if !was_dirty && account.commit.is_some() {
        account.setting = Some(setting(context, confirmed, account));
    }
}

fn setting(context: &RunContext, confirmed: &Confirmed, account: &Account) -> String {
    let options = context.options;
    let mut parts = vec![
        format!("{:?} {:?} {:?}", account.commit, account.scopes, options.command),
        format!("{:?} {}", options.plan.shard, trials::flags(&options.plan)),
    ];
    for suite in confirmed.attempt.planned_suites() {
        parts.extend(interpreter_of(Some(suite.listing)).map(String::from));
    }
    parts.sort_unstable();
    hex_digest(parts)
}
