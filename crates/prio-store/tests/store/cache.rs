use prio_core::{History, Memory, Outcome, Run, TestResult};
use prio_store::{Batch, Branches, Store, UNSCOPED};
use prio_suite::Granularity;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{batch, counts, listing, new_store, record, summary};

const TESTS: [&str; 4] = ["a", "b", "c", "d"];
const BRANCHES: [Option<&str>; 4] = [None, Some("main"), Some("x"), Some("y")];

#[derive(Debug, Clone)]
enum Event {
    Run { scoped: bool, time: i64, branch: usize, results: Vec<TestResult> },
    List(usize),
    Prune(usize),
}

fn result() -> impl Strategy<Value = TestResult> {
    (0..TESTS.len(), any::<u8>(), any::<bool>()).prop_map(|(test, millis, failed)| {
        let outcome = if failed { Outcome::Failed } else { Outcome::Passed };
        TestResult::new(test, f64::from(millis) / 1e3, outcome)
    })
}

fn event() -> impl Strategy<Value = Event> {
    let results = vec(result(), 0..5);
    let run = (any::<bool>(), 0..8_i64, 0..BRANCHES.len(), results);
    prop_oneof![
        8 => run.prop_map(|(scoped, time, branch, results)| Event::Run { scoped, time, branch, results }),
        2 => (0..TESTS.len()).prop_map(Event::List),
        1 => (1..6_usize).prop_map(Event::Prune),
    ]
}

fn apply(store: &Store, step: usize, event: Event, branches: &Branches) {
    match event {
        Event::Run { scoped, time, branch, results } => {
            let mut run = Run::new(step.to_string(), results);
            run.time = Some(step as i64 + time);
            run.branch = BRANCHES[branch].map(String::from);
            let ids = if scoped { TESTS.map(String::from) } else { TESTS.map(str::to_uppercase) };
            let history = History::new(ids.into_iter().collect(), vec![run]);
            let scope = if scoped { "runner" } else { UNSCOPED };
            store.record(scope, &Batch { history, ..Batch::default() }, branches).unwrap();
        }
        Event::List(test) => {
            let tests = [(TESTS[test], Some(&*TESTS[test].to_uppercase()))];
            let listing = Some(listing(Granularity::Test, &tests));
            store.record("runner", &Batch { listing, ..Batch::default() }, branches).unwrap();
        }
        Event::Prune(keep) => drop(store.prune(None, keep).unwrap()),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_summary_is_what_the_whole_history_teaches(events in vec((event(), 0..BRANCHES.len()), 1..25)) {
        let (_folder, store) = new_store();
        for (step, (event, current)) in events.into_iter().enumerate() {
            let current = BRANCHES[current];
            let branches = Branches { default: Some("main".into()), current: current.map(String::from) };
            apply(&store, step, event, &branches);

            let history = store.history("runner").unwrap();
            let mut memory = Memory::new();
            for run in &history.runs {
                if [None, Some("main"), current].contains(&run.branch.as_deref()) {
                    memory.learn(run);
                } else {
                    memory.learn_costs(run);
                }
            }
            let summary = store.summary("runner", &branches, None).unwrap();
            prop_assert_eq!(summary.runs, history.runs.len());
            for (test, id) in history.tests.iter().enumerate() {
                let cached = summary.memory.track_record(summary.find(id).unwrap());
                prop_assert_eq!(cached, memory.track_record(test));
            }
        }
    }
}

fn store_with_unreadable_results() -> (tempfile::TempDir, Store, rusqlite::Connection) {
    let (folder, store) = new_store();
    record(&store, UNSCOPED, &batch("1", &["!a"]));
    let db = rusqlite::Connection::open(store.path()).unwrap();
    db.execute("UPDATE results SET packed = x'00'", []).unwrap();
    (folder, store, db)
}

#[test]
fn a_summary_reads_no_run_twice_even_on_a_new_branch() {
    let (_folder, store, _) = store_with_unreadable_results();
    let branches = Branches { default: Some("main".into()), current: Some("new".into()) };
    let mut second = batch("2", &["a"]);
    second.history.runs[0].branch = Some("new".into());
    store.record(UNSCOPED, &second, &branches).unwrap();
    assert_eq!(counts(&store.summary(UNSCOPED, &branches, None).unwrap(), "a"), (2, 1));
}

#[test]
fn another_versions_cache_is_not_used() {
    let (_folder, store, db) = store_with_unreadable_results();
    db.execute("UPDATE cache SET version = '0.0'", []).unwrap();
    let error = store.summary(UNSCOPED, &Branches::default(), None).unwrap_err();
    assert!(error.to_string().contains("damaged"), "{error}");
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let (_folder, store) = new_store();
    record(&store, UNSCOPED, &batch("1", &["!a"]));
    let db = rusqlite::Connection::open(store.path()).unwrap();
    db.execute("UPDATE cache SET summary = substr(summary, 2)", []).unwrap();
    assert_eq!(counts(&summary(&store, UNSCOPED), "a"), (1, 1));
}
