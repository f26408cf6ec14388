//! The changed paths of a history with two builds. What is accepted has a list for each.

#![no_main]

use prio_formats::{parse_changes, parse_history};

const HISTORY: &[u8] = b"build,test,duration,outcome\n1,a,1,pass\n2,a,1,fail\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let history = parse_history("history.csv", HISTORY).unwrap().value;
    if let Some(changes) = prio_fuzz::accepted(parse_changes("changes.csv", bytes, &history)) {
        assert_eq!(changes.len(), history.runs.len());
        assert!(changes.iter().flatten().all(|path| !path.is_empty()));
    }
});
