//! Files from real producers, against values that were computed without prio.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use approx::assert_abs_diff_eq;
use prio_core::{Level, Order, Outcome, apfdc};
use prio_formats::{Report, read_history, read_junit, read_lcov, read_subject, write_subject};
use prio_tests::{Sandbox, shared};

type Row = BTreeMap<String, String>;

fn table(path: &Path) -> Vec<Row> {
    let reader = csv::ReaderBuilder::new().delimiter(b'\t').quoting(false).from_path(path);
    reader.unwrap().deserialize().map(Result::unwrap).collect()
}

/// Each file of a format with its expected values.
fn expected(format: &str) -> Vec<(PathBuf, Row)> {
    let folder = shared(&format!("formats/{format}"));
    let rows = table(&folder.join("expected.tsv"));
    assert_eq!(rows.len() + 1, fs::read_dir(&folder).unwrap().count());
    rows.into_iter().map(|row| (folder.join(&row["file"]), row)).collect()
}

#[track_caller]
fn assert_counts<const N: usize>(row: &Row, names: [&str; N], counts: [usize; N]) {
    assert_eq!(counts, names.map(|name| row[name].parse::<usize>().unwrap()), "{}", row["file"]);
}

fn outcomes(report: &Report) -> [usize; 3] {
    [Outcome::Passed, Outcome::Failed, Outcome::Skipped]
        .map(|outcome| report.cases.iter().filter(|case| case.outcome == outcome).count())
}

fn seconds(report: &Report) -> f64 {
    report.cases.iter().map(|case| case.seconds).sum()
}

#[test]
#[ignore = "needs ../shared"]
fn junit_reports_give_their_counts() {
    for (path, row) in expected("junit") {
        if row["cases"] == "refuse" {
            let error = read_junit(&path).unwrap_err();
            assert!(error.is_bad_input() && error.file() == path, "{error}");
            continue;
        }
        let report = read_junit(&path).unwrap().value;
        assert_counts(&row, ["cases"], [report.cases.len()]);
        assert_counts(&row, ["passed", "failed", "skipped"], outcomes(&report));
        assert_abs_diff_eq!(seconds(&report), row["seconds"].parse().unwrap(), epsilon = 0.00051);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn lcov_files_give_their_counts() {
    for (path, row) in expected("lcov") {
        let report = read_lcov(&path).unwrap().value;
        let mut paths = BTreeSet::new();
        let mut lines = BTreeSet::new();
        let mut functions = BTreeSet::new();
        for (path, hits) in report.tests.values().chain([&report.outside_tests]).flatten() {
            paths.insert(path);
            lines.extend(hits.lines.iter().map(|line| (path, line)));
            functions.extend(hits.functions.iter().map(|function| (path, function)));
        }
        let counts = [report.tests.len(), paths.len(), lines.len(), functions.len()];
        assert_counts(&row, ["tests", "files", "lines_hit", "functions_hit"], counts);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn mutation_reports_give_their_counts() {
    for (path, row) in expected("mutation") {
        let parsed = read_subject(&path).unwrap();
        let faults = parsed.value.latest_release().faults().unwrap();
        let kills = faults.detections();
        let killers = (0..kills.rows()).filter(|&test| kills.row_count(test) > 0).count();
        let counts = [faults.count(), faults.count() - faults.undetected().len(), killers];
        assert_counts(&row, ["mutants", "mutants_with_a_named_killer", "distinct_killers"], counts);
        let warned = parsed.warnings.iter().any(|warning| warning.contains("first killer"));
        assert_eq!(warned, row["full_matrix"] == "no", "{}", row["file"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn sir_fault_matrices_give_their_counts() {
    for (path, row) in expected("sir") {
        let subject = read_subject(&path).unwrap().warn(|it| panic!("{it}"));
        let faults = subject.latest_release().faults().unwrap();
        let matrix = faults.detections();
        let detected = faults.count() - faults.undetected().len();
        let counts = [matrix.rows(), faults.count(), detected, matrix.column_counts().iter().sum()];
        assert_counts(&row, ["tests", "faults", "detected_faults", "detections"], counts);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn awkward_junit_reports_give_their_answers() {
    for (name, counts, total) in [
        ("thousands-separator.xml", [2, 0, 0], 1235.0),
        ("decimal-comma.xml", [2, 0, 0], 1.284),
        ("escape-character.xml", [1, 1, 0], 0.3),
        ("passed-on-retry.xml", [1, 1, 0], 5.0),
        ("two-failures-in-one-case.xml", [0, 1, 1], 2.0),
        ("nested-class.xml", [1, 1, 0], 3.0),
    ] {
        let report = awkward_report(name);
        assert_eq!(outcomes(&report), counts, "{name}");
        assert_abs_diff_eq!(seconds(&report), total, epsilon = 1e-9);
        assert_ne!(report.cases[0].id, report.cases[1].id);
    }
    let wide = awkward_report("utf-16.xml");
    assert_eq!(outcomes(&wide), [1, 1, 0]);
    assert!(wide.cases.iter().map(|it| it.name.as_deref()).eq(["prüft_Größe", "合計"].map(Some)));
    assert!(
        awkward_report("passed-on-retry.xml").cases.iter().map(|it| it.flaky).eq([true, false])
    );
    let error = read_junit(shared("inputs/junit/cut-short.xml")).unwrap_err();
    assert!(error.cause().contains("cut short"));
}

fn awkward_report(name: &str) -> Report {
    read_junit(shared("inputs/junit").join(name)).unwrap().warn(|warning| panic!("{warning}"))
}

/// How many elements a number or a range of numbers stands for.
fn width(item: &str) -> usize {
    let Some((first, last)) = item.split_once('-') else { return 1 };
    last.parse::<usize>().unwrap() - first.parse::<usize>().unwrap() + 1
}

#[test]
#[ignore = "needs ../shared"]
fn every_form_of_the_grid_scores_the_same() {
    let folder = shared("inputs/grids");
    for entry in fs::read_dir(folder).unwrap() {
        let subject = read_subject(entry.unwrap().path()).unwrap().value;
        let step = subject.step(None, None);
        assert_eq!(step.tests, ["A", "B", "C", "D", "E"]);
        let score = apfdc(&Order::original(5), step.evidence.costs(), &step.faults.unwrap());
        assert_abs_diff_eq!(score.unwrap(), 0.5238, epsilon = 5e-5);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_history_from_a_spreadsheet_is_the_clean_one() {
    let folder = shared("inputs/histories");
    let clean = read_history(folder.join("clean.csv")).unwrap();
    assert!(clean.value.runs.iter().map(|run| &run.id).eq(["1", "2", "10"]));
    assert_eq!(read_history(folder.join("spreadsheet.csv")).unwrap(), clean);
}

#[test]
#[ignore = "needs ../shared"]
fn awkward_lcov_files_give_their_answers() {
    let folder = shared("inputs/lcov");
    let ends = read_lcov(folder.join("function-end-lines.info")).unwrap().value;
    let hits = &ends.tests["adds_item"]["src/cart.c"];
    assert!(hits.lines.iter().eq(&[4, 9]));
    assert!(hits.functions.iter().eq(["add", "pair<int, int>::swap"]));

    let negative = read_lcov(folder.join("negative-line.info")).unwrap();
    assert!(negative.value.tests["adds_item"]["src/cart.c"].lines.iter().eq(&[4]));
    assert!(matches!(&negative.warnings[..], [one] if one.contains("line 3: `DA:-1,1`")));
}

#[test]
#[ignore = "needs ../shared"]
fn real_histories_keep_every_row() {
    let folder = shared("histories");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "csv")) {
        let history = read_history(&path).unwrap().warn(|it| panic!("{it}"));
        let results =
            history.runs.iter().flat_map(|run| run.results.iter().map(move |it| (run, it)));
        let ours = results.map(|(run, it)| {
            (run.id.clone(), history.tests[it.test].into(), it.seconds, it.failed())
        });
        let rows = csv::Reader::from_path(&path).unwrap().into_deserialize().map(Result::unwrap);
        let theirs =
            rows.map(|row: (String, String, f64, String)| (row.0, row.1, row.2, row.3 == "fail"));
        assert!(ours.eq(theirs), "{}", path.display());
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_subjects_keep_every_covered_pair() {
    let folder = shared("subjects");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.is_dir()) {
        let subject = read_subject(&path).unwrap().warn(|it| panic!("{it}"));
        let release = subject.latest_release();
        for level in Level::ALL {
            let file = path.join(format!("coverage/{level}.tsv"));
            for row in if file.exists() { table(&file) } else { Vec::new() } {
                let test = release.tests().position(&row["test"]).unwrap();
                let count = release.evidence().coverage(*level).unwrap().matrix().row_count(test);
                assert_eq!(count, row["covers"].split_whitespace().map(width).sum::<usize>());
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_subject_reads_back_the_same_after_it_is_written() {
    let path = shared("subjects/tcas");
    let subject = read_subject(path).unwrap().value;
    let sandbox = Sandbox::new();
    write_subject(&subject, sandbox.path().join("tcas")).unwrap();
    assert!(read_subject(sandbox.path().join("tcas")).unwrap().value == subject);
}
