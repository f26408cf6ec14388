//! The contract in `CONTRIBUTING.md`, and all else that holds whichever runner it is.

pub(crate) mod basics;
pub(crate) mod failing_steps;
mod junit;
pub(crate) mod rules;
mod runner;

use crate::suites::{self, Suite};

pub(crate) const TWO: Suite = &[("a", 0), ("b", 0)];
pub(crate) const SLOW_FIRST: Suite = &[("a", 400), ("z", 0)];

/// Makes a module with the whole contract for one runner, here or in that runner's own file.
///
/// The module has the runner's name. `$project` writes a [`Suite`] for the runner, and `$report` is
/// like the functions in [`junit`].
macro_rules! for_runner {
    ($runner:ident, $needs:literal, $project:expr, $report:expr) => {
        mod $runner {
            use super::*;
            use crate::contract::basics::ODD;
            use crate::contract::{SLOW_FIRST, TWO};

            for_runner!(@ $needs, $project, basics::the_same_tests_run_with_the_same_exit_code_and_then_the_failure_first, ODD);
            for_runner!(@ $needs, $project, basics::shards_partition_odd_names_and_an_empty_one_passes, ODD);
            for_runner!(@ $needs, $project, basics::a_budget_holds, &[("slow", 3000), ("quick", 0)]);
            for_runner!(@ $needs, $project, basics::a_plain_junit_report_orders_the_first_run, &ODD[..3], $report);
            for_runner!(@ $needs, $project, failing_steps::whichever_step_of_prios_fails_the_plain_run_results, TWO, stringify!($runner));
            for_runner!(@ $needs, $project, rules::a_test_that_kills_its_process_has_failed, TWO);
            for_runner!(@ $needs, $project, rules::each_process_of_a_script_has_a_plan_or_the_script_runs_unchanged, TWO, stringify!($runner));
            for_runner!(@ $needs, $project, rules::an_order_that_fails_is_green_and_the_next_run_needs_no_second_try, SLOW_FIRST);
            for_runner!(@ $needs, $project, rules::a_failure_that_only_the_runners_own_order_shows_stays_red, SLOW_FIRST);
            for_runner!(@ $needs, $project, rules::a_real_failure_is_confirmed_by_one_more_start, SLOW_FIRST);
            for_runner!(@ $needs, $project, rules::a_polluter_is_named_and_the_next_run_is_green, SLOW_FIRST);
            for_runner!(@ $needs, $project, rules::history_follows_a_moved_file, TWO);
            for_runner!(@ $needs, $project, basics::ctrl_c_records_the_tests_that_finished, &[("finishes first", 0), ("z", 100_000)]);
        }
    };
    (@ $needs:literal, $project:expr, $file:ident::$rule:ident, $suite:expr $(, $more:expr)?) => {
        #[test]
        #[ignore = $needs]
        fn $rule() {
            crate::contract::$file::$rule($project($suite) $(, $more)?);
        }
    };
}

for_runner!(pytest, "needs pytest", suites::pytest, junit::pytest);
for_runner!(nextest, "needs nextest", suites::nextest, junit::nextest);
for_runner!(vitest, "needs Vitest", suites::vitest, junit::vitest);
for_runner!(jest, "needs Jest", suites::jest, junit::jest);
for_runner!(playwright, "needs Playwright", suites::playwright, junit::playwright);
for_runner!(mocha, "needs Mocha", suites::mocha, junit::mocha);
for_runner!(ctest, "needs CTest", suites::ctest, junit::ctest);
for_runner!(go_test, "needs Go", suites::go_test, junit::go_test);
for_runner!(maven, "needs Maven", suites::maven, junit::maven);
for_runner!(gradle, "needs Gradle", suites::gradle, junit::gradle);
