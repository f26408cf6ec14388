//! Subject folders and series.

use std::collections::BTreeSet;

use prio_core::{Level, Subject};
use prio_formats::{read_subject, write_subject};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{clean, files, folder, refused, rows, warned};

fn statements(lists: [&str; 2]) -> prio_formats::Result<Vec<Vec<usize>>> {
    let table = format!("test\tcovers\nb\t{}\na\t{}\n", lists[1], lists[0]);
    let subject = folder(&[("coverage/statement.tsv", &table)])?.value;
    let coverage = subject.latest_release().evidence().coverage(Level::Statement).unwrap();
    Ok(rows(coverage.matrix())[..2].to_vec())
}

fn suite(subject: &Subject) -> Vec<&str> {
    subject.suites()[0].tests.iter().collect()
}

#[test]
fn ids_compare_as_text_and_integers_keep_their_order() {
    let columns = statements(["4000000000 07 7", "x \"7\" 5-6"]).unwrap();
    assert_eq!(columns, [vec![2, 3, 5], vec![0, 1, 2, 4]]);
}

#[test]
fn a_doubtful_list_is_refused() {
    for (list, cause) in [
        ("7-3", "runs backwards"),
        ("01-09", "leading zeros"),
        ("1,2,3", "only spaces"),
        ("f1, f2", "only spaces"),
        ("a \"b", "does not close"),
        ("a \"b\"c", "a space must follow"),
    ] {
        refused(statements([list, ""]), "statement.tsv, line 3: ");
        refused(statements([list, ""]), cause);
    }
    warned(folder(&[("detections.tsv", "test\tdetects\na\tf1,f2\n")]), "`f1,f2` is one id");
}

#[test]
fn a_list_may_quote_its_ids_with_or_without_quotes_around_the_cell() {
    let tests = ("tests.tsv", "test\nlogs in\nsay \"hi\"\n1-2\n1\n2\n");
    for (list, expected) in [
        (r#""""logs in"" ""say """"hi"""""" ""1-2""""#, &["logs in", "say \"hi\"", "1-2"][..]),
        (r#""logs in" "1-2" 1-2"#, &["logs in", "1-2", "1", "2"]),
        (r#""logs in""#, &["logs in"]),
    ] {
        let subject =
            clean(folder(&[tests, ("suites.tsv", &format!("suite\ttests\ns\t{list}\n"))]));
        assert_eq!(suite(&subject), expected);
    }
}

#[test]
fn every_table_numbers_functions_alike() {
    let subject = clean(folder(&[
        ("coverage/function.tsv", "test\tcovers\na\t9 2\n"),
        ("detections.tsv", "test\tdetects\na\tf\n"),
        ("faults.tsv", "fault\tfunction\nf\t5\n"),
        ("versions.tsv", "version\tfaults\tchanged\nv\tf\tgone 9\n"),
        ("fault-index.tsv", "version\tfunction\tfault index\nv\tnew\t4\n"),
    ]));
    let step = subject.step(None, None);
    assert!(subject.latest_release().functions().iter().eq(["2", "9", "5", "gone", "new"]));
    assert_eq!(step.evidence.coverage(Level::Function).unwrap().matrix().columns(), 5);
    assert_eq!(step.fault_functions, [Some(2)]);
    assert_eq!(step.evidence.change().unwrap().functions, [1, 3]);
    assert_eq!(**step.evidence.supplied_fault_index().unwrap(), [0.0, 0.0, 0.0, 0.0, 4.0]);
}

#[test]
fn a_table_that_contradicts_another_is_refused_with_its_line() {
    let faults = [("detections.tsv", "test\tdetects\na\tf\n"), ("faults.tsv", "fault\nf\n")];
    for (name, content, cause) in [
        ("tests.tsv", "test\na\na\n", "line 3: duplicate test `a`"),
        ("tests.tsv", "test\tcost\n\t1\n", "line 2: the row names no test"),
        ("detections.tsv", "test\tdetects\nz\tf\n", "line 2: unknown test `z`"),
        ("detections.tsv", "test\tdetects\na\tf\na\tf\n", "line 3: duplicate test `a`"),
        ("detections.tsv", "test\tfinds\na\tf\n", "line 1: the header has no column `detects`"),
        ("faults.tsv", "fault\tseverity\nf\t-1\n", "line 2: the severity of `f` is -1"),
        ("functions.tsv", "function\tstatements\ng\t1-5\nh\t5-6\n", "line 3: a statement of `h`"),
        ("suites.tsv", "suite\ttests\ns\ta z\n", "line 2: unknown test `z`"),
        ("suites.tsv", "suite\ttests\ns\ta b a\n", "line 2: the suite `s` repeats the test `a`"),
        ("versions.tsv", "version\tfaults\nv\tg\n", "line 2: unknown fault `g`"),
        ("metrics.tsv", "version\tfunction\tn\nv\tg\t1\nw\tg\t1\n", "line 3: unknown version `w`"),
        ("metrics.tsv", "version\tfunction\tn\nbase\tg\t1\nv\tg\t?\n", "line 3: the metric `n`"),
    ] {
        refused(folder(&[faults[0], faults[1], (name, content)]), &format!("{name}, {cause}"));
    }
}

#[test]
fn a_function_that_is_likely_misspelled_gets_a_warning() {
    let versions = ("versions.tsv", "version\tchanged\nv\t3.0\n");
    warned(folder(&[versions, ("functions.tsv", "function\n4\n")]), "functions has no `3.0`");
    let coverage = ("coverage/function.tsv", "test\tcovers\na\t3\n");
    warned(folder(&[versions, coverage]), "line 2: ids are text, so `3.0` is not the function `3`");
}

#[test]
fn a_missing_or_doubled_table_is_named() {
    refused(read_subject(files(&[]).path()), "there is no tests.tsv");
    refused(folder(&[("tests.csv", "test\na\n")]), "is the same table");
    refused(read_subject(files(&[]).path().join("gone")), "gone: ");
}

#[test]
fn a_table_may_be_csv_with_a_name_in_any_case() {
    let subject = clean(folder(&[("Coverage/Branches.CSV", "Covers;Test\n1-2;b\n")]));
    assert_eq!(subject.latest_release().evidence().finest_level(), Some(Level::Branch));
}

fn test_count(subject: Subject) -> usize {
    subject.latest_release().tests().len()
}

#[test]
fn a_last_row_that_sums_the_costs_is_not_a_test() {
    assert_eq!(
        test_count(warned(
            folder(&[("tests.tsv", "test\tcost\na\t1\nb\t2\nTotal\t3\n")]),
            "line 4"
        )),
        2
    );
    assert_eq!(
        test_count(clean(folder(&[("tests.tsv", "test\tcost\na\t1\nb\t2\ntotal\t1\n")]))),
        3
    );
}

#[test]
fn a_last_row_of_sums_is_neither_a_fault_nor_a_function() {
    let faults = ("faults.tsv", "fault\tseverity\nf\t1\ng\t2\nSum\t3\n");
    let subject = warned(folder(&[faults, ("detections.tsv", "test\tdetects\n")]), "`Sum`");
    assert!(subject.latest_release().fault_ids().iter().eq(["f", "g"]));
    let functions = ("functions.tsv", "function\tcriticality\nf\t1\ng\t2\nTotal\t3\n");
    assert!(
        warned(folder(&[functions]), "`Total`").latest_release().functions().iter().eq(["f", "g"])
    );
}

#[test]
fn a_release_is_a_folder_inside_its_series() {
    for name in ["2.0", "..", "/"] {
        let root = files(&[("releases.tsv", &format!("release\n{name}\n"))]);
        refused(read_subject(root.path()), "releases.tsv, line 2: the release");
    }
}

#[test]
fn writing_never_overwrites() {
    let root = files(&[("tests.tsv", "mine")]);
    write_subject(&clean(folder(&[])), root.path()).unwrap_err();
    assert_eq!(std::fs::read_to_string(root.path().join("tests.tsv")).unwrap(), "mine");
}

/// Ranges around the places where the numbering changes its ways.
fn ranges() -> impl Strategy<Value = Vec<(u64, u64)>> {
    let base = prop::sample::select(vec![0, (1 << 22) - 100, 4_000_000_000, 10u64.pow(17)]);
    let range =
        (base, 0..200u64, 0..140u64).prop_map(|(base, at, more)| (base + at, base + at + more));
    prop::collection::vec(range, 0..5)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_column_is_the_rank_of_its_id(lists in [ranges(), ranges()]) {
        let ids = lists.each_ref().map(|list| list.iter().flat_map(|it| it.0..=it.1).collect::<BTreeSet<_>>());
        let all: Vec<u64> = ids[0].union(&ids[1]).copied().collect();
        let ranks = ids.map(|ids| ids.iter().map(|id| all.binary_search(id).unwrap()).collect::<Vec<_>>());
        let [a, b] = lists.map(|list| list.iter().map(|(first, last)| format!("{first}-{last} ")).collect::<String>());
        prop_assert_eq!(statements([&a, &b]).unwrap(), ranks);
    }
}

fn names(subject: &Subject, version: usize) -> (Vec<String>, Vec<String>) {
    let evidence = subject.step(None, subject.versions().get(version)).evidence;
    let names = evidence.names().unwrap();
    (names.tests().map(String::from).collect(), names.functions().map(String::from).collect())
}

#[test]
fn a_releases_own_names_go_before_the_series_and_an_id_names_the_rest() {
    let series = files(&[
        ("releases.tsv", "release\nold\nnew\n"),
        ("test-names.tsv", "Names\n\nName;Test ID\nlogs in;1\npays;2\n"),
        ("function-names.tsv", "function\tname\n7\tcart.py::total\n"),
        ("old/tests.tsv", "test\n2\n3\n"),
        ("old/functions.tsv", "function\n8\n7\n"),
        ("new/tests.tsv", "test\n1\n2\n"),
        ("new/test-names.tsv", "test\tname\n2\tpays twice\n"),
        ("new/functions.tsv", "function\tname\n7\tsum\n"),
    ]);
    let subject = clean(read_subject(series.path()));
    let copy = files(&[]);
    write_subject(&subject, copy.path()).unwrap();
    for subject in [subject, clean(read_subject(copy.path()))] {
        assert_eq!(names(&subject, 0).0, ["pays", "3"]);
        assert_eq!(names(&subject, 0).1, ["8", "cart.py::total"]);
        assert_eq!(names(&subject, 1).0, ["logs in", "pays twice"]);
        assert_eq!(names(&subject, 1).1, ["sum"]);
    }
}

#[test]
fn a_table_of_names_that_cannot_be_read_is_passed_over_with_its_line() {
    let twice = ("test-names.tsv", "test\tname\na\tone\na\ttwo\n");
    let subject = warned(folder(&[twice]), "test-names.tsv, line 3: duplicate test `a`");
    assert_eq!(names(&subject, 0).0[0], "a");
}

#[test]
fn a_name_for_an_unknown_id_gets_a_warning() {
    let misspelled = ("test-names.tsv", "test\tname\nA\tone\n");
    warned(folder(&[misspelled]), "test-names.tsv: it names `A`, which is no test's id");
}
