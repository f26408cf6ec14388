//! Orders, lists of tests and plain text.

#![no_main]

use prio_formats::{read_order, read_test_list, read_text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    prio_fuzz::with_file("tests.txt", bytes, |path| {
        _ = read_text(path);
        if let Ok(tests) = read_test_list(path) {
            let tests: Vec<&str> = tests.iter().collect();
            if let Ok(order) = read_order(path, &tests) {
                assert!(order.iter().copied().eq(0..tests.len()));
            }
        }
    });
});
