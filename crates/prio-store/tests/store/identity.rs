use prio_store::{Batch, Branches, UNSCOPED};
use prio_suite::{Granularity, Listing};

use crate::{batch, counts, listing, new_store, record, summary};

const NODE: &str = "t.py::A::test";
const JUNIT: &str = "t.A::test";

fn pytest() -> Listing {
    listing(Granularity::Test, &[(NODE, Some(JUNIT))])
}

#[test]
fn a_test_has_one_id_whichever_way_it_was_or_will_be_recorded() {
    let (_folder, store) = new_store();
    record(&store, UNSCOPED, &batch("before", &["!t.A::test", "other::suite"]));
    record(&store, "pytest", &Batch { listing: Some(pytest()), ..batch("run", &[NODE]) });
    record(&store, UNSCOPED, &batch("after", &["!t.A::test"]));
    record(&store, "pytest", &batch("scoped", &[JUNIT]));
    record(&store, UNSCOPED, &batch("not ours", &["other::suite"]));

    let history = store.history("pytest").unwrap();
    assert_eq!(history.tests.iter().collect::<Vec<_>>(), [NODE]);
    let runs: Vec<_> = history.runs.iter().map(|run| &run.id).collect();
    assert_eq!(runs, ["before", "run", "after", "scoped"]);
    let summary = summary(&store, "pytest");
    assert_eq!((counts(&summary, NODE), counts(&summary, JUNIT)), ((4, 2), (4, 2)));
    assert_eq!(summary.unmatched, ["other::suite"]);
    assert_eq!(store.history(UNSCOPED).unwrap().runs.len(), 3);
}

#[test]
fn a_listing_finds_old_reports_before_it_is_recorded() {
    let (_folder, store) = new_store();
    record(&store, UNSCOPED, &batch("1", &["!t.A::test"]));
    let summary = store.summary("pytest", &Branches::default(), Some(&pytest())).unwrap();
    assert_eq!(counts(&summary, NODE), (1, 1));
    assert_eq!(store.scopes().unwrap(), [UNSCOPED]);
}

#[test]
fn cases_roll_up_to_the_listed_file() {
    let (_folder, store) = new_store();
    let mut cases = batch("1", &["a.test.ts::one", "!a.test.ts::two", "Sum::three", "X::four"]);
    cases.files = vec![None, None, Some(r"C:\ci\b.test.ts".into()), Some("lib/b.test.ts".into())];
    record(&store, UNSCOPED, &cases);
    let files = [("a.test.ts", None), ("b.test.ts", None), ("lib/b.test.ts", None)];
    let files = listing(Granularity::File, &files);

    let summary = store.summary("jest", &Branches::default(), Some(&files)).unwrap();
    assert_eq!(counts(&summary, "a.test.ts"), (1, 1));
    for (file, cost) in [("a.test.ts", 2.001), ("b.test.ts", 1.001), ("lib/b.test.ts", 1.001)] {
        let record = summary.memory.track_record(summary.find(file).unwrap());
        assert_eq!(record.usual_cost(), Some(cost), "{file}");
    }
    assert!(!summary.lacks_files());
}

#[test]
fn reports_that_name_no_file_are_noticed() {
    let (_folder, store) = new_store();
    record(&store, UNSCOPED, &batch("1", &["Sum::adds"]));
    let files = listing(Granularity::File, &[("sum.test.js", None)]);
    assert!(store.summary("jest", &Branches::default(), Some(&files)).unwrap().lacks_files());
}

#[test]
fn a_scope_is_asked_for_only_when_there_are_several() {
    let (_folder, store) = new_store();
    record(&store, UNSCOPED, &batch("1", &[JUNIT]));
    assert_eq!(store.choose_scope(None).unwrap(), UNSCOPED);
    record(&store, "pytest", &Batch { listing: Some(pytest()), ..batch("2", &[NODE]) });
    assert_eq!(store.choose_scope(None).unwrap(), "pytest");
    record(&store, "mac", &batch("3", &[JUNIT]));
    assert!(store.choose_scope(None).unwrap_err().to_string().contains("'', 'mac', 'pytest'"));
    assert!(store.choose_scope(Some("max")).unwrap_err().is_bad_input());
    assert_eq!(store.history("mac").unwrap().runs.len(), 1);
}

#[test]
fn pruning_forgets_unused_ids_but_keeps_the_way_to_old_reports() {
    let (_folder, store) = new_store();
    let both = listing(Granularity::Test, &[(NODE, Some(JUNIT)), ("gone", None)]);
    record(&store, "pytest", &Batch { listing: Some(both), ..batch("1", &[NODE, "gone"]) });
    record(&store, "pytest", &batch("2", &["new"]));
    record(&store, UNSCOPED, &batch("3", &["!t.A::test"]));
    store.prune(None, 1).unwrap();
    let summary = summary(&store, "pytest");
    assert_eq!((counts(&summary, NODE), summary.find("gone")), ((1, 1), None));
}
