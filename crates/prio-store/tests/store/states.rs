//! The passing states of a scope.

use std::cell::RefCell;

use prio_store::{Choice, PassingState, Store};

use crate::new_store;

fn add(store: &Store, interpreter: &str, place: u8, outline: u8) {
    let place = place.to_string();
    let state =
        PassingState { place, outline: vec![outline], traces: vec![outline], ..Default::default() };
    store.update_traces("", interpreter, Choice::NEWEST, |_| state).unwrap();
}

/// It takes the oldest.
fn outlines(store: &Store, interpreter: &str) -> Vec<u8> {
    let offered = RefCell::new(Vec::new());
    let choose = |outlines: &[Vec<u8>]| {
        offered.replace(outlines.concat());
        outlines.len() - 1
    };
    let traces = store
        .traces("", Some(interpreter), Choice { branch: None, choose: &choose })
        .unwrap()
        .unwrap();
    assert_eq!(traces.last(), offered.borrow().last());
    offered.into_inner()
}

#[test]
fn a_state_replaces_that_of_its_place_and_each_interpreter_keeps_eight() {
    let (_folder, store) = new_store();
    add(&store, "old", 0, 100);
    add(&store, "old", 1, 101);
    for place in 0..10 {
        add(&store, "new", place, place);
    }
    add(&store, "new", 5, 50);
    assert_eq!(outlines(&store, "new"), [50, 9, 8, 7, 6, 4, 3, 2]);
    assert_eq!(outlines(&store, "old"), [101, 100]);
}

#[test]
fn tracing_has_a_cost_once_as_many_tests_were_timed_with_and_without_it() {
    let (_folder, store) = new_store();
    store.save_timing("", true, 100, 15.0).unwrap();
    store.save_timing("", false, 50, 5.0).unwrap();
    assert_eq!(store.cost_of_tracing("").unwrap(), None);
    store.save_timing("", false, 101, 10.0).unwrap();
    assert_eq!(store.cost_of_tracing("").unwrap(), Some(0.5));
}
