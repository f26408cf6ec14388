use prio_tests::Sandbox;
use serde_json::{Value, json};

use crate::{assert_complete, files, numbers, rows};

/// The summary less its pairwise tests, rounded so that the last digits of a platform do not count.
fn digest(mut summary: Value) -> String {
    let analysis = summary.as_object_mut().unwrap().shift_remove("analysis").unwrap();
    let means = analysis["means"].as_array().unwrap().iter();
    summary["means"] = means
        .map(|row| json!([row["costs"], row["severities"], row["technique"], row["mean"]]))
        .collect();
    let mut lines = String::new();
    for (key, value) in summary.as_object().unwrap() {
        for item in value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]) {
            lines += &format!("{key}: {}\n", rounded(item));
        }
    }
    lines
}

fn rounded(value: Value) -> Value {
    match value {
        Value::Number(it) if it.is_f64() => json!((it.as_f64().unwrap() * 1e4).round() / 1e4),
        Value::Array(items) => items.into_iter().map(rounded).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, it)| (key, rounded(it))).collect(),
        other => other,
    }
}

#[test]
fn simulated_space_makes_18000_observations() {
    let sandbox = Sandbox::new();
    let summary = sandbox
        .prio(&["study", "--simulate", "space", "--out", "out", "--seeds=0", "--json"])
        .json();
    assert_eq!(summary, serde_json::from_str::<Value>(&sandbox.read("out/summary.json")).unwrap());
    assert_eq!(rows(sandbox.path().join("out/observations.csv")).len(), 18_000);
    assert_complete(&sandbox);
    for (name, figure) in files(&sandbox.path().join("out/figures")) {
        assert!(figure.contains("Simulated data"), "{name}");
    }
    insta::assert_snapshot!(digest(summary));
}

#[test]
fn simulated_bash_gives_all_three_experiments() {
    let sandbox = Sandbox::new();
    let text = sandbox.prio(&["study", "--simulate", "bash", "--out", "out", "--seeds=2"]).ok();
    assert_complete(&sandbox);
    let [selection, reduction, prioritization] = ["selection", "reduction", "prioritization"]
        .map(|name| rows(sandbox.path().join(format!("out/{name}.csv"))));
    // Nine versions, of which seven have two after them; four prices; three ways to order.
    let sizes = [selection.len(), reduction.len(), prioritization.len()];
    assert_eq!(sizes, [9 * 4, 7 * 4, 9 * 4 * 3]);
    // Equations 14 and 28, with the paper's section 4.4 written out.
    for (table, runs, analysis) in [(selection, 1.0, 0.01), (reduction, 3.0, 0.0)] {
        for row in table {
            let [tests, kept, fault_cost, missed] =
                numbers(&row, ["tests", "kept", "fault_cost", "missed_faults"]);
            let old = runs * (tests - kept) - analysis * tests;
            let new = old - fault_cost * missed;
            let [found_old, found_new] = numbers(&row, ["savings_ignoring_faults", "savings"]);
            approx::assert_abs_diff_eq!(found_old, old, epsilon = 1e-6);
            approx::assert_abs_diff_eq!(found_new, new, epsilon = 1e-6);
        }
    }
    insta::assert_snapshot!(text);
}
