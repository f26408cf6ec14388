//! The faults that were reported in a subject's program.

use prio_core::FaultReport;
use prio_formats::{read_subject, write_subject};

use crate::{clean, files, folder, warned};

#[test]
fn the_rows_of_a_fault_form_one_report_and_are_written_back() {
    let table = "Our tracker\r\nFile;Fault ID;Severity;Fixed\r\n\
                 A.java;X-1;2,5;1970-01-01T01:00:02+01:00\r\n\
                 ;X-2;4;02.01.1970\r\n\
                 B.java;X-1;2,5;1970-01-01 00:00:02\r\n\
                 B.java;X-1;2,5;1970-01-01 00:00:02\r\n";
    let subject = clean(folder(&[("Reports.csv", table)]));
    let expected = [
        FaultReport::new("X-1", 2000, 2.5, vec!["A.java".into(), "B.java".into()]).unwrap(),
        FaultReport::new("X-2", 86_400_000, 4.0, Vec::new()).unwrap(),
    ];
    assert_eq!(subject.reports(), expected);

    let copy = files(&[]);
    write_subject(&subject, copy.path().join("copy")).unwrap();
    assert_eq!(clean(read_subject(copy.path().join("copy"))).reports(), expected);
}

#[test]
fn a_table_with_a_slip_is_ignored_with_its_line() {
    for (row, words) in [
        ("b\tsoon\t4\tA", "line 3: `soon` is not a time"),
        ("b\t2020-01-01\t-4\tA", "line 3: the severity of `b`"),
        ("\t2020-01-01\t4\tA", "line 3: the row names no fault"),
        ("a\t2020-01-01\t5\tB", "line 3: the fault `a` has another time or severity in line 2"),
    ] {
        let table = format!("fault\tfixed\tseverity\tfile\na\t2020-01-01\t4\tA\n{row}\n");
        assert_eq!(warned(folder(&[("reports.tsv", &table)]), words).reports(), []);
    }
}
