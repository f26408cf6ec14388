//! A subject in one file: a grid, a workbook, or a PIT or Stryker report, as the corpus leads.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(subject) = prio_fuzz::accepted(prio_formats::parse_subject("subject.csv", bytes)) {
        prio_fuzz::walk(&subject);
    }
});
