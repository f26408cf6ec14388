//! The same tests run as without prio, and order, shards and budgets hold.

use crate::project::{Project, sorted};
use crate::suites::Suite;

/// Names that a shell, a regular expression, a filter or a spreadsheet would misread.
pub(crate) const ODD: Suite =
    &[("a b [1]", 0), ("it's \"é\"", 0), ("$(touch x); .*|all()", 0), ("<script>=1+1", 0)];

fn names(suite: Suite) -> Vec<String> {
    sorted(suite.iter().map(|(name, _)| name.to_string()).collect())
}

pub(crate) fn the_same_tests_run_with_the_same_exit_code_and_then_the_failure_first(
    project: Project,
) {
    let last = project.plain(&[]).exits(0).ran.pop().unwrap();
    project.break_tests(&[&last]);
    let plain = project.plain(&[]);
    assert_ne!(plain.code, Some(0));

    let first = project.run(&["--no-confirm"]).exits(plain.code.unwrap());
    assert_eq!((first.sorted(), plain.sorted()), (names(ODD), names(ODD)));

    project.break_tests(&[]);
    let second = project.run(&["--no-confirm"]).exits(0);
    assert_eq!((&second.ran[0], second.sorted()), (&last, names(ODD)));
    assert_eq!(project.recorded().iter().filter(|test| test["runs"] == 2).count(), ODD.len());
    assert!(!project.path().join("x").exists());
    assert_eq!(project.finish(project.command("git").args(["status", "--short"])).stdout, "");
}

pub(crate) fn shards_partition_odd_names_and_an_empty_one_passes(project: Project) {
    let mut ran = Vec::new();
    for shard in ["2/2", "1/2"] {
        let run = project.run(&["--shard", shard]).exits(0).says("other shards have 2");
        ran.extend(run.ran);
    }
    assert_eq!(sorted(ran), names(ODD));
    assert_eq!(project.prio(&["record", ".prio/reports", "--json"]).json()["passed"], ODD.len());
    assert_eq!(project.run(&["--shard", "5/5"]).exits(0).ran, [""; 0]);
}

pub(crate) fn a_budget_holds(project: Project) {
    project.run(&[]).exits(0);
    let run = project.run(&["--budget", "2900ms"]).exits(0).says("left out 1 over the budget");
    assert_eq!(run.ran, ["quick"]);
}

pub(crate) fn a_plain_junit_report_orders_the_first_run(
    project: Project,
    report: fn(&Project) -> String,
) {
    let [.., last] = &project.run(&["--report", &project.scratch_file("r")]).ran[..] else {
        panic!()
    };
    project.break_tests(&[last]);
    project.prio(&["record", &report(&project)]).ok();
    project.break_tests(&[]);
    assert_eq!(&project.run(&[]).exits(0).ran[0], last);
    assert!(project.recorded().iter().all(|test| test["runs"] == 2), "{:#?}", project.recorded());
}

pub(crate) fn ctrl_c_records_the_tests_that_finished(project: Project) {
    let mut prio = project.start_until(&[], "z");
    project.signal("INT", -i64::from(prio.id()));
    assert!(!prio.wait().unwrap().success());
    let recorded = project.recorded();
    assert_eq!(recorded.len(), 1, "{recorded:?}");
    assert!(recorded[0]["test"].as_str().unwrap().contains("finishes"));
}
