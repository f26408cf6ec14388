//! Which tests count as the suite today.

use prio_store::{Batch, Branches, Store, UNSCOPED};

use crate::{batch, new_store, record};

const DAY: i64 = 24 * 60 * 60 * 1000;

fn current(store: &Store, branch: &str) -> String {
    let branches = Branches { default: Some("main".into()), current: Some(branch.into()) };
    let summary = store.summary(UNSCOPED, &branches, None).unwrap();
    summary.current.iter().map(|&test| &summary.tests[test]).collect()
}

fn record_on_days(store: &Store, days: std::ops::Range<i64>, tests: &[&str], partial: bool) {
    for day in days {
        let mut batch = Batch { partial, ..batch(&day.to_string(), tests) };
        batch.history.runs[0].time = Some(day * DAY);
        record(store, UNSCOPED, &batch);
    }
}

#[test]
fn filtered_runs_do_not_shrink_the_suite() {
    let (_folder, store) = new_store();
    record_on_days(&store, 0..1, &["a", "b", "c", "d"], false);
    record_on_days(&store, 1..30, &["c"], false);
    record_on_days(&store, 30..60, &["a", "b", "c"], true);
    assert_eq!(current(&store, "main"), "abcd");
}

#[test]
fn a_test_leaves_after_twenty_whole_runs_without_it() {
    let (_folder, store) = new_store();
    record_on_days(&store, 0..1, &["a", "b", "c"], false);
    record_on_days(&store, 1..20, &["c", "a"], false);
    assert_eq!(current(&store, "main"), "abc");
    record_on_days(&store, 20..21, &["c", "a"], false);
    assert_eq!(current(&store, "main"), "ac");
}

#[test]
fn a_suite_that_lost_most_of_its_tests_shrinks_in_the_end() {
    let (_folder, store) = new_store();
    record_on_days(&store, 0..1, &["a", "b", "c", "d"], false);
    record_on_days(&store, 1..51, &["c"], false);
    assert_eq!(current(&store, "main"), "c");
}

#[test]
fn another_branchs_new_test_is_not_in_this_suite() {
    let (_folder, store) = new_store();
    let mut feature = batch("feature", &["a", "b"]);
    feature.history.runs[0].branch = Some("feature".into());
    record(&store, UNSCOPED, &feature);
    assert_eq!(current(&store, "main"), "ab");
    record(&store, UNSCOPED, &batch("plain", &["a"]));
    assert_eq!([current(&store, "main"), current(&store, "feature")], ["a", "ab"]);
}
