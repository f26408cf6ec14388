//! What the tests cost that failed and then passed.

use prio_accounts::{Account, TimedTest};
use prio_suite::Finding;

use crate::confirm::Confirmed;

/// The tests that confirming has cleared share its time. One that the runner itself tried again
/// costs its own.
pub(super) fn add(account: &mut Account, confirmed: &Confirmed) {
    let mut flaky = Vec::new();
    let mut order_dependent = Vec::new();
    for (test, finding) in confirmed.lessons.values().flat_map(|lessons| &lessons.findings) {
        if finding.blames_the_order() {
            order_dependent.push(test);
        } else if *finding == Finding::Flaky {
            flaky.push(test);
        }
    }
    let share = account.times.confirming / (flaky.len() + order_dependent.len()).max(1) as f64;
    for case in confirmed.attempt.suites.iter().flat_map(|suite| &suite.run.cases) {
        if case.flaky && !flaky.contains(&&case.id) {
            account.flaky.push(TimedTest { test: case.id.clone(), seconds: case.seconds });
        }
    }
    add_each(&mut account.flaky, flaky, share);
    add_each(&mut account.order_dependent, order_dependent, share);
}

fn add_each(list: &mut Vec<TimedTest>, mut tests: Vec<&String>, seconds: f64) {
    tests.sort_unstable();
    list.extend(tests.into_iter().map(|test| TimedTest { test: test.clone(), seconds }));
    list.sort_by(|one, other| other.seconds.total_cmp(&one.seconds));
    list.truncate(Account::TESTS_NAMED);
}
