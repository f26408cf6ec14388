//! History CSV. What is accepted must come back the same after it is written.

#![no_main]

use prio_core::History;
use prio_formats::{parse_history, write_history};

fn written(history: &History) -> Vec<u8> {
    let mut csv = Vec::new();
    write_history(history, &mut csv).unwrap();
    csv
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(history) = prio_fuzz::accepted(parse_history("history.csv", bytes)) {
        let csv = written(&history);
        assert_eq!(written(&parse_history("history.csv", &csv[..]).unwrap().value), csv);
    }
});
