//! `prio study --real-faults`.

use approx::assert_abs_diff_eq;
use prio_tests::Sandbox;
use serde_json::Value;

use crate::{files, numbers, rows};

const REPORTS: &str = "fault\tfixed\tseverity\tfile\n\
    old\t2020-01-01\t5\tA.java\nolder\t2019-01-01\t2\tB.java\n\
    x\t2021-01-01\t5\tA.java\ny\t2022-01-01\t2\tB.java\n";

/// The subjects `s1` to `sN`, whose costs differ. The last is held out.
fn with_subjects(count: usize) -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::new();
    let names: Vec<String> = (1..=count).map(|number| format!("s{number}")).collect();
    for (number, name) in (1..).zip(&names) {
        let held_out = if number == count { "held-out\trisk\n" } else { "" };
        let costs = format!("test\tcost\nidle\t{}\na\t3\nb\t2\ncheap\t1\n", 10 + number);
        let provenance = format!("topic\ttext\nfaults\treal\nnote\t<script>\n{held_out}");
        for (file, text) in [
            ("tests.tsv", costs.as_str()),
            ("provenance.tsv", &provenance),
            (
                "coverage/function.tsv",
                "test\tcovers\na\tA.java::f\nb\tB.java::g\nidle\tC.java::h\n",
            ),
            ("detections.tsv", "test\tdetects\na\tx\nb\ty\n"),
            ("faults.tsv", "fault\tseverity\nx\t5\ny\t2\n"),
            ("versions.tsv", "version\tfaults\tchanged\nboth\tx y\tA.java::f B.java::g\n"),
            ("reports.tsv", REPORTS),
        ] {
            sandbox.write(&format!("{name}/{file}"), text);
        }
    }
    (sandbox, names)
}

fn study(sandbox: &Sandbox, subjects: &[String], flags: &[&str]) -> Value {
    let mut line = vec!["study", "--real-faults", "--out=out", "--json"];
    line.extend(subjects.iter().map(String::as_str));
    sandbox.prio(&[&line, flags].concat()).json()
}

#[test]
fn the_ratio_is_of_the_mean_waits_and_the_held_out_subject_stands_apart() {
    let (sandbox, subjects) = with_subjects(10);
    let summary = study(&sandbox, &subjects, &[]);
    let mut risk = 0.0;
    for row in rows(sandbox.path().join("out/versions.csv")) {
        if row["measure"] == "real" && row["technique"] == "risk" {
            risk += 1.0 - numbers(&row, ["apfdc"])[0];
        }
    }
    // As given, `idle` runs first, and the faults show 1.5 and 4 after it.
    let late = (5.0 * 1.5 + 2.0 * 4.0) / 7.0;
    let original: f64 = (11..=20).map(f64::from).map(|idle| (idle + late) / (idle + 6.0)).sum();
    let mut rivals = summary["comparison"]["rivals"].as_array().unwrap().iter();
    let rival = rivals.find(|it| it["rival"] == "original").unwrap();
    assert_abs_diff_eq!(rival["ratio"].as_f64().unwrap(), risk / original, epsilon = 1e-9);
    assert!(rival["too_few_units"] == false && rival["corrected_p"].as_f64().unwrap() < 0.05);

    assert_eq!(summary["held_out"]["units"], serde_json::json!(["s10"]));
    assert!(summary["headlines"][1].as_str().unwrap().contains("1 subject is too few"));
    // All subjects have the same reports, which count once.
    assert_eq!(summary["prediction"]["all"]["reported"], 4);
}

#[test]
fn one_thread_and_two_write_the_same_bytes_and_users_text_stays_text() {
    let (sandbox, subjects) = with_subjects(2);
    let [one, two] = ["--threads=1", "--threads=2"].map(|flag| {
        study(&sandbox, &subjects, &[flag]);
        files(&sandbox.path().join("out"))
    });
    assert!(one == two);
    assert!(one.contains_key("forecasts.csv") && one.contains_key("tables/criticality.tex"));
    assert!(one.values().all(|text| !text.contains("NaN") && !text.contains("<script>")));
}

#[test]
fn a_subject_without_real_faults_or_measured_costs_is_left_out() {
    let (sandbox, subjects) = with_subjects(3);
    sandbox.write("s1/provenance.tsv", "topic\ttext\nfaults\tseeded\n");
    sandbox.write("s2/tests.tsv", "test\nidle\na\nb\n");
    let summary = study(&sandbox, &subjects, &[]);
    assert_eq!(summary["comparison"]["units"], serde_json::json!(["s3"]));
    let said = sandbox.prio(&["study", "s1", "s2", "--real-faults", "--out=none"]).refused();
    assert!(said.contains("s2 is left out: it has no measured costs"), "{said}");
}
