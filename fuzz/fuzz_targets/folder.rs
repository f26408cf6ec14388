//! A subject folder, as its tables with a form feed between them. What is accepted must come back
//! the same after it is written.

#![no_main]

use std::fs;

use prio_formats::{read_subject, write_subject};

const TABLES: [&str; 12] = [
    "tests",
    "detections",
    "coverage/function",
    "coverage/statement",
    "coverage/branch",
    "functions",
    "faults",
    "suites",
    "versions",
    "fault-index",
    "metrics",
    "provenance",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let root = tempfile::TempDir::new().unwrap();
    let [given, written] = ["given/subject", "written/subject"].map(|it| root.path().join(it));
    fs::create_dir_all(given.join("coverage")).unwrap();
    for (name, table) in TABLES.iter().zip(bytes.split(|&byte| byte == b'\x0c')) {
        if !table.is_empty() {
            fs::write(given.join(name).with_extension("tsv"), table).unwrap();
        }
    }
    let Some(subject) = prio_fuzz::accepted(read_subject(given)) else { return };
    prio_fuzz::walk(&subject);
    write_subject(&subject, &written).unwrap();
    let again = read_subject(written).unwrap().value;
    let (before, after) = (subject.latest_release(), again.latest_release());
    assert_eq!((before.tests(), before.functions()), (after.tests(), after.functions()));
    assert_eq!((before.fault_ids(), before.faults()), (after.fault_ids(), after.faults()));
    assert_eq!(before.evidence().costs(), after.evidence().costs());
    assert_eq!(subject.provenance(), again.provenance());
    assert_eq!((subject.suites(), subject.versions()), (again.suites(), again.versions()));
});
