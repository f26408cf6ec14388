//! Whatever `prio record` takes, into a new store: above all the reports of `prio run`, and
//! coverage.py's data file.

#![no_main]

use prio_repo::{RecordOptions, Repository};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    prio_fuzz::with_file("report", bytes, |path| {
        let repository = Repository::discover(path.parent().unwrap());
        let store = path.with_file_name("history.db");
        _ = prio_repo::record(&repository, &store, &[path.into()], &RecordOptions::default());
    });
});
