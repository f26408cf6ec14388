//! JUnit reports.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let report = prio_fuzz::accepted(prio_formats::parse_junit("report.xml", bytes));
    for case in report.unwrap_or_default().cases {
        assert!(!case.id.is_empty());
        prio_core::check_amount(case.seconds).unwrap();
    }
});
