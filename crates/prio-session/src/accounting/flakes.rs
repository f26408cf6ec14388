//! What the tests cost that failed and then passed.

use prio_accounts::{Account, TimedTest};

use crate::confirm::Confirmed;

/// The tests that confirming has cleared share its time. One that the runner itself tried again
/// costs its own.
pub(super) fn add(account: &mut Account, confirmed: &Confirmed) {
    let flaky = confirmed.flaky();
    let order_dependent = confirmed.order_dependent();
    let share = account.times.confirming / (flaky.len() + order_dependent.len()).max(1) as f64;
    for case in confirmed.attempt.suites.iter().flat_map(|suite| &suite.run.cases) {
        if case.flaky && !flaky.contains(&case.id) {
            account.flaky.push(TimedTest { test: case.id.clone(), seconds: case.seconds });
        }
    }
    add_each(&mut account.flaky, flaky, share);
    add_each(&mut account.order_dependent, order_dependent, share);
}

fn add_each(list: &mut Vec<TimedTest>, tests: Vec<String>, seconds: f64) {
    list.extend(tests.into_iter().map(|test| TimedTest { test, seconds }));
    list.sort_by(|one, other| other.seconds.total_cmp(&one.seconds));
    list.truncate(Account::TESTS_NAMED);
}
