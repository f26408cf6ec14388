use prio_tests::Sandbox;
use serde_json::{Value, json};

use crate::{assert_complete, files, rows};

/// The summary less its pairwise tests, rounded so that the last digits of a platform do not count.
fn digest(mut summary: Value) -> String {
    let analysis = summary.as_object_mut().unwrap().shift_remove("analysis").unwrap();
    let mean = |it: &Value| json!([it["costs"], it["severities"], it["technique"], it["mean"]]);
    summary["means"] = analysis["means"].as_array().unwrap().iter().map(mean).collect();
    let lines = summary.as_object().unwrap().iter().flat_map(|(key, value)| {
        let items = value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
        items.into_iter().map(move |item| format!("{key}: {}\n", rounded(item)))
    });
    lines.collect()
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
    let table = |name: &str| rows(sandbox.path().join(format!("out/{name}.csv")));
    // Nine versions, of which seven have two after them; four prices; three ways to order.
    let sizes = ["selection", "reduction", "prioritization"].map(|name| table(name).len());
    assert_eq!(sizes, [9 * 4, 7 * 4, 9 * 4 * 3]);
    // Equations 14 and 28, with the paper's section 4.4 written out.
    for (name, runs, analysis) in [("selection", 1.0, 0.01), ("reduction", 3.0, 0.0)] {
        for row in table(name) {
            let cell = |column: &str| row[column].parse::<f64>().unwrap();
            let old = runs * (cell("tests") - cell("kept")) - analysis * cell("tests");
            let new = old - cell("fault_cost") * cell("missed_faults");
            approx::assert_abs_diff_eq!(cell("savings_ignoring_faults"), old, epsilon = 1e-6);
            approx::assert_abs_diff_eq!(cell("savings"), new, epsilon = 1e-6);
        }
    }
    insta::assert_snapshot!(text);
}
