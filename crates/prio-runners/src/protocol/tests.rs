use std::fs;
use std::path::Path;

use prio_core::Outcome::{self, Failed, Passed, Skipped};
use prio_impact::{Input, Skippable, Use};
use prio_suite::{Listing, Schedule};
use serde_json::{Value, json};

use super::events::Event;
use super::questions::Answerer;
use super::samples::{NoParticulars, ROOT, read_folder, read_sample};
use super::settings::Settings;
use super::suite::{LISTING, SuiteFolder};
use super::trace_part::TracePart;
use crate::scratch::Scratch;
use crate::{Planner, Request, SuiteRun, UnownedFailure};

const TWO_TESTS: &str = r#"{"protocol":1,"runner":"demo","project":"/project","workers":1,
    "environment":{"interpreter":"demo 1","settings":{}},
    "files":[{"path":"/project/t.py","tests":["a","b"]}]}"#;
const STARTED: &str = r#"{"started":"a"}"#;
const PASSED: &str = r#"{"finished":["a","passed",1]}"#;
const OF_ALL: &str = r#"{"contexts":[{"owner":"everyone","uses":[]}]}"#;
const OF_A: &str = r#"{"contexts":[{"owner":"tests","uses":[]}],"tests":{"a":[0]}}"#;

/// The blocks of `README.md` that are marked as `file`, joined.
fn example(file: &str) -> String {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/protocol/README.md");
    let page = fs::read_to_string(page).unwrap().replace('\r', "");
    let mut text = String::new();
    for rest in page.split(&format!("```json {file}\n")).skip(1) {
        text += rest.split("```").next().unwrap();
    }
    assert!(!text.is_empty(), "the page has no {file}");
    text
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn folder_with(logs: &[&[&str]], traces: &[&str]) -> Scratch {
    let folder = Scratch::new().unwrap();
    folder.write(LISTING, TWO_TESTS).unwrap();
    for (number, log) in logs.iter().enumerate() {
        folder.write(&format!("{number}.jsonl"), log.join("\n")).unwrap();
    }
    folder.write("0.trace", traces.join("\n")).unwrap();
    folder
}

fn read(logs: &[&[&str]], traces: &[&str]) -> SuiteRun {
    read_folder(folder_with(logs, traces).folder()).unwrap()
}

fn outcomes(run: &SuiteRun) -> Vec<Outcome> {
    run.cases.iter().map(|case| case.outcome).collect()
}

#[test]
fn every_line_of_the_pages_examples_is_understood() {
    for line in example("1.jsonl").lines().chain(example("other.jsonl").lines()) {
        assert!(serde_json::from_str::<Event>(line).is_ok(), "{line}");
    }
    for line in example("1.trace").lines() {
        assert!(serde_json::from_str::<TracePart>(line).unwrap().is_whole(), "{line}");
    }
}

#[test]
fn the_pages_example_is_a_run_with_results_and_traces() {
    let [listing, log, traces] = ["listing.json", "1.jsonl", "1.trace"].map(example);
    let run = read_sample([listing.as_bytes(), log.as_bytes(), traces.as_bytes()]).unwrap();
    assert_eq!(outcomes(&run), [Failed, Passed]);
    assert_eq!((run.cases[1].id.as_str(), run.cases[1].seconds), ("cart adds", 0.5));
    assert_eq!(run.unowned_failure, None);

    let observed = run.traced.unwrap().observed;
    let own = &observed.contexts[observed.tests["cart adds"][0] as usize];
    let uses = Vec::from_iter(own.uses.iter().map(|&used| &observed.uses[used as usize]));
    assert!(uses.contains(&&Use::Reads(Input::File("data/prices.csv".into()))));
    assert!(observed.links["test/user.js"].contains("src/user.js"));
}

/// Runs the last test and then the first, and need not load one file.
struct PagesPlanner;

impl Planner for PagesPlanner {
    fn plan(&mut self, _: &mut Listing) -> Option<Schedule> {
        Some(Schedule { batches: vec![vec![2], vec![0]] })
    }

    fn skippable(&mut self, _: &Listing) -> Skippable {
        let files = [("test/user.js".into(), vec!["user logs in".into()])].into();
        Skippable { files, edited: vec!["src/cart.js".into()] }
    }
}

#[test]
fn prio_writes_what_the_page_shows() {
    let folder = Scratch::new().unwrap();
    for question in ["before-collection.json", "listing.json"] {
        folder.write(question, example(question)).unwrap();
    }
    let mut suite = SuiteFolder { path: folder.folder().into(), listed: None };
    let mut planner = PagesPlanner;
    let mut answerer = Answerer::new(Path::new(ROOT), &mut planner, &NoParticulars);
    answerer.say_what_to_skip(&suite);
    answerer.give_plan(&mut suite).unwrap();
    for answer in ["skippable.json", "plan.json"] {
        let written = fs::read_to_string(folder.file(answer)).unwrap();
        assert_eq!(parsed(&written), parsed(&example(answer)));
    }

    let mut settings = json!(Settings::new(&Request::default(), Value::Null));
    settings["pid"] = json!(4711);
    settings["root"] = json!(ROOT);
    assert_eq!(settings, parsed(&example("settings.json")));
}

#[test]
fn a_listing_of_another_version_is_taken_away_with_a_warning() {
    let folder = Scratch::new().unwrap();
    folder.write(LISTING, TWO_TESTS.replace(r#""protocol":1"#, r#""protocol":2"#)).unwrap();
    let mut suite = SuiteFolder { path: folder.folder().into(), listed: None };
    let mut planner = PagesPlanner;
    let mut answerer = Answerer::new(Path::new(ROOT), &mut planner, &NoParticulars);
    let warning = answerer.give_plan(&mut suite).unwrap_err();
    assert!(warning.to_string().contains("version 2"));
    assert!(!suite.asks_for_a_plan() && suite.listed.is_none());
}

#[test]
fn a_test_whose_process_dies_in_the_middle_of_a_line_has_failed() {
    assert_eq!(outcomes(&read(&[&[STARTED, r#"{"finished":["a","pas"#]], &[])), [Failed]);
}

#[test]
fn a_test_that_was_stopped_on_purpose_has_no_result() {
    for event in [r#"{"abandoned":"a"}"#, r#"{"ended":null}"#, r#"{"exited":0}"#] {
        assert_eq!(outcomes(&read(&[&[STARTED, event]], &[])), [], "{event}");
    }
}

#[test]
fn a_worker_that_is_killed_after_a_failure_adds_no_other() {
    let worker = [r#"{"finished":["b","failed",1]}"#, STARTED];
    assert_eq!(outcomes(&read(&[&worker, &[r#"{"stopped":null}"#]], &[])), [Failed]);
    // With no failure to stop for, it has died by itself.
    assert_eq!(outcomes(&read(&[&[STARTED], &[r#"{"stopped":null}"#]], &[])), [Failed]);
}

#[test]
fn a_runner_that_has_recovered_takes_back_a_failure_and_no_crash() {
    let worker = [r#"{"finished":["b","failed",1]}"#, STARTED];
    let run = read(&[&worker, &[r#"{"recovered":null}"#]], &[]);
    assert!(outcomes(&run) == [Passed, Failed] && run.cases[0].flaky);
}

#[test]
fn only_another_process_can_make_up_for_a_crash() {
    assert_eq!(outcomes(&read(&[&[STARTED], &[STARTED, PASSED]], &[])), [Passed]);
    assert_eq!(outcomes(&read(&[&[STARTED, STARTED, PASSED]], &[])), [Failed]);
}

#[test]
fn a_pass_of_a_part_is_a_skip() {
    for event in [r#"{"cut":"a"}"#, r#"{"repeated":{"a":2}}"#] {
        let run = read(&[&[event, PASSED]], &[]);
        assert!(outcomes(&run) == [Skipped] && run.ran_in_part.contains("a"), "{event}");
    }
}

#[test]
fn a_red_exit_with_no_failed_test_has_no_owner() {
    let run = read(&[&[PASSED, r#"{"exited":1}"#]], &[]);
    assert_eq!(run.unowned_failure, Some(UnownedFailure::Running));
}

#[test]
fn a_read_only_log_fails_no_test_and_leaves_no_traces() {
    let folder = folder_with(&[&[STARTED]], &[OF_A, OF_ALL]);
    let mut permissions = fs::metadata(folder.file("0.jsonl")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.file("0.jsonl"), permissions).unwrap();
    let run = read_folder(folder.folder()).unwrap();
    assert!(run.has_lost_results && run.cases.is_empty() && run.traced.is_none());
}

#[test]
fn traces_count_only_with_what_ran_outside_all_tests() {
    assert!(read(&[&[PASSED]], &[OF_A]).traced.is_none());
    assert!(read(&[&[PASSED]], &[OF_A, OF_ALL]).traced.unwrap().observed.tests.contains_key("a"));
}

#[test]
fn a_repeated_test_needs_a_trace_of_each_run() {
    let log = [r#"{"repeated":{"a":2}}"#, PASSED, PASSED];
    assert!(read(&[&log], &[OF_A, OF_ALL]).traced.unwrap().observed.tests.is_empty());
    assert_eq!(read(&[&log], &[OF_A, OF_A, OF_ALL]).traced.unwrap().observed.tests.len(), 1);
}
