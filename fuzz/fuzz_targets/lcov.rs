//! LCOV tracefiles.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let report = prio_fuzz::accepted(prio_formats::parse_lcov("lcov.info", bytes));
    for hits in report.iter().flat_map(|it| it.tests.values()).flat_map(|files| files.values()) {
        assert!(!hits.lines.contains(&0));
    }
});
