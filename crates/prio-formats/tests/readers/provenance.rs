//! What a subject folder says of its origin.

use prio_core::{FaultOrigin, Provenance};
use prio_formats::{read_subject, write_subject};

use crate::{clean, files, folder, warned};

#[test]
fn provenance_is_read_and_written_back() {
    let table = "Topic;Text\nFaults;Real\npaper;2002\nHeld out;risk\nregenerated;The tests.\nnote;=A\nnote;B\n";
    let subject = clean(folder(&[("provenance.csv", table)]));
    let Provenance { faults, paper, regenerated, notes, .. } = subject.provenance();
    assert_eq!((*faults, *paper), (Some(FaultOrigin::Real), Some(2002)));
    assert!(*regenerated == ["The tests."] && *notes == ["=A", "B"]);

    assert_eq!(subject.provenance().held_out, ["risk"]);

    let copy = files(&[]);
    write_subject(&subject, copy.path().join("copy")).unwrap();
    assert_eq!(clean(read_subject(copy.path().join("copy"))).provenance(), subject.provenance());
}

#[test]
fn a_folder_with_another_table_of_that_name_still_opens() {
    for table in ["topic\ttext\nfaults\treal\nfaults\tmany\n", "who\twhen\nme\ttoday\n"] {
        let subject = warned(folder(&[("provenance.tsv", table)]), "the table is ignored");
        assert_eq!(*subject.provenance(), Provenance::default());
    }
}
