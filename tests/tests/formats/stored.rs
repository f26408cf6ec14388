//! Subjects of the first format version stay readable.

use prio_core::{Level, Matrix, Subject};
use prio_formats::{read_subject, write_subject};
use prio_tests::{Sandbox, root};

fn stored(name: &str) -> Subject {
    let parsed = read_subject(root().join("tests/fixtures/subject-v1").join(name)).unwrap();
    assert_eq!(parsed.warnings, [""; 0]);
    parsed.value
}

fn rows(matrix: &Matrix) -> Vec<Vec<usize>> {
    (0..matrix.rows()).map(|row| matrix.row(row).collect()).collect()
}

#[test]
fn a_stored_folder_keeps_its_tests_and_code() {
    let subject = stored("folder");
    let release = subject.latest_release();
    let evidence = release.evidence();
    assert!(release.tests().iter().eq(["adds", "pays by card", "3-7", "idle"]));
    assert_eq!(**evidence.costs(), [0.5, 2.0, 1.25, 4.0]);
    assert!(release.functions().iter().eq(["add", "pay", "Cart::new (id)"]));
    assert_eq!([0, 1, 2].map(|function| evidence.criticality(function)), [1.0, 8.0, 0.5]);

    let functions = evidence.coverage(Level::Function).unwrap();
    assert_eq!(rows(functions.matrix()), [vec![0], vec![0, 1], vec![2], vec![]]);
    let statements = evidence.coverage(Level::Statement).unwrap();
    assert_eq!(rows(statements.matrix()), [vec![0, 1, 2], vec![0, 3, 4], vec![6], vec![]]);
    assert!((0..7).map(|it| statements.function_of(it)).eq([0, 0, 0, 1, 1, 1, 2].map(Some)));
    let branches = evidence.coverage(Level::Branch).unwrap();
    assert_eq!(rows(branches.matrix()), [vec![0], vec![1, 2], vec![], vec![]]);
    assert!((0..3).map(|it| branches.function_of(it)).eq([0, 0, 1].map(Some)));
}

#[test]
fn a_stored_folder_keeps_its_faults_suites_and_versions() {
    let subject = stored("folder");
    let release = subject.latest_release();
    let faults = release.faults().unwrap();
    assert_eq!(rows(faults.detections()), [vec![0], vec![0, 1], vec![2], vec![]]);
    assert_eq!(**faults.severities(), [2.0, 8.0, 1.0]);
    assert_eq!(release.fault_functions(), [Some(0), Some(1), None]);

    let [smoke, rest] = subject.suites() else { panic!("two suites") };
    assert!(smoke.tests.iter().eq(["pays by card", "adds"]));
    assert!(rest.tests.iter().eq(["idle", "3-7"]));

    let [_, v2] = subject.versions() else { panic!("two versions") };
    assert_eq!((v2.name.as_str(), &v2.faults[..]), ("v2", &[1, 2][..]));
    assert_eq!(v2.change.as_ref().unwrap().functions, [1, 2]);
    assert_eq!(**v2.fault_index.as_ref().unwrap(), [0.0, 3.0, 0.0]);
    let metrics = v2.code_metrics.as_ref().unwrap();
    assert_eq!(metrics.base(), [Some(vec![3.0, 1.0]), Some(vec![9.0, 2.0]), None]);
    assert_eq!(metrics.current(), [None, Some(vec![12.0, 3.0]), None]);
}

#[test]
fn a_stored_series_keeps_its_releases() {
    let subject = stored("series");
    let versions = subject.versions().iter().map(|it| (&*it.name, it.release, it.faults.clone()));
    assert!(versions.eq([
        ("1.0", 0, vec![0, 1]),
        ("1.1/rc", 1, vec![0]),
        ("1.1/final", 1, vec![1])
    ]));

    let first = subject.step(subject.suites().first(), subject.versions().first());
    assert_eq!(first.tests, ["pays", "adds"]);
    let last = subject.step(subject.suites().first(), subject.versions().get(2));
    assert_eq!(last.tests, ["pays", "refunds", "adds"]);
    assert_eq!(**last.evidence.costs(), [3.0, 5.0, 1.0]);
    assert_eq!(last.evidence.change().unwrap().functions, [2]);
}

#[test]
fn a_written_subject_reads_back_the_same() {
    for name in ["folder", "series"] {
        let subject = stored(name);
        let sandbox = Sandbox::new();
        write_subject(&subject, sandbox.path().join(name)).unwrap();
        assert_eq!(read_subject(sandbox.path().join(name)).unwrap().value, subject);
    }
}
