//! `prio study A B`.

use std::collections::BTreeMap;

use crate::output::with_subject;
use crate::{files, rows};

const GRID: &str = "test,cost,f,g\na,5,x,\nb,1,,x\nc,2,,\n";

#[test]
fn each_subject_gets_the_report_that_it_gets_alone() {
    let sandbox = with_subject();
    let flags = ["--all-techniques", "--seeds=0"];
    sandbox.write("grid.csv", GRID);
    sandbox.prio(&[&["study", "s", "grid.csv", "--out", "both"], &flags[..]].concat()).ok();
    sandbox.prio(&[&["study", "grid.csv", "--out", "alone"], &flags[..]].concat()).ok();
    assert!(files(&sandbox.path().join("both/grid")) == files(&sandbox.path().join("alone")));
    let page = sandbox.read("both/report.html");
    assert!(page.contains("s/report.html") && page.contains("grid/report.html"));
    assert!(files(&sandbox.path().join("both")).values().all(|text| !text.contains("NaN")));
}

#[test]
fn the_unit_is_the_version_within_a_subject_and_the_subject_across_them() {
    let sandbox = with_subject();
    sandbox.write("grid.csv", GRID);
    let line = ["study", "s", "grid.csv", "--out=out", "--technique=risk", "--seeds=0", "--json"];
    let summary = sandbox.prio(&line).json();

    // The lead over `random` on each version, from the raw observations.
    let mut leads: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    for subject in ["s", "grid"] {
        let mut by_version: BTreeMap<String, Vec<f64>> = BTreeMap::new();
        for row in rows(sandbox.path().join(format!("out/{subject}/observations.csv"))) {
            let sign = match row["technique"].as_str() {
                "risk" => 1.0,
                "random" => -1.0,
                _ => continue,
            };
            if row["costs"] == "measured"
                && let Ok(apfdc) = row["apfdc"].parse::<f64>()
            {
                by_version.entry(row["version"].clone()).or_default().push(sign * apfdc);
            }
        }
        leads.insert(subject, by_version.values().map(|signed| 2.0 * mean(signed)).collect());
    }
    let of_one = serde_json::from_str(&sandbox.read("out/s/summary.json")).unwrap();
    assert_lead_over_random(&of_one, &leads["s"]);
    assert_lead_over_random(&summary, &[mean(&leads["s"]), mean(&leads["grid"])]);
}

#[track_caller]
fn assert_lead_over_random(summary: &serde_json::Value, units: &[f64]) {
    let all = summary["comparison"]["ranking"]["leads"].as_array().unwrap();
    let lead = all.iter().find(|lead| lead["rival"] == "random").unwrap();
    assert_eq!(lead["units"], units.len());
    let found = lead["difference"].as_f64().unwrap();
    approx::assert_abs_diff_eq!(found, mean(units), epsilon = 1e-6);
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn a_slip_in_any_subject_stops_the_study_before_it_writes() {
    let sandbox = with_subject();
    assert!(sandbox.prio(&["study", "s", "absent", "--out", "out"]).refused().contains("absent"));
    assert!(!sandbox.path().join("out").exists());
}
