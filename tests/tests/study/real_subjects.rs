use std::collections::HashMap;

use prio_tests::{Sandbox, shared};
use serde_json::Value;

use crate::{Row, assert_complete, claim, numbers, rows};

fn study(name: &str) -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    let subject = shared(&format!("subjects/{name}"));
    let subject = subject.to_str().unwrap();
    let summary = sandbox.prio(&["study", subject, "--out", "out", "--seeds=0", "--json"]).json();
    (sandbox, summary)
}

fn key(row: &Row) -> [String; 3] {
    ["costs", "severities", "technique"].map(|column| row[column].clone())
}

/// The reference comes from a separate program with random numbers of its own.
fn matches_the_reference(name: &str) {
    let (sandbox, summary) = study(name);
    assert_complete(&sandbox);
    if name == "schedule2" {
        assert_fn_addtl_is_reported_as_worse_than_random(&summary);
    }
    let mut defined: HashMap<_, Vec<f64>> = HashMap::new();
    for row in rows(sandbox.path().join("out/observations.csv")) {
        defined.entry(key(&row)).or_default().extend(row["apfdc"].parse::<f64>());
    }
    let mut reference = rows(shared("subjects/reference.tsv"));
    reference.retain(|row| row["subject"] == name);
    assert_eq!((reference.len(), defined.len()), (36, 36));
    for row in reference {
        let ours = &defined[&key(&row)];
        let [count, deviation, their_mean] = numbers(&row, ["defined", "deviation", "mean"]);
        assert_eq!(ours.len() as f64, count, "{row:?}");
        let mean = ours.iter().sum::<f64>() / count;
        let standard_error = deviation * (2.0 / count).sqrt();
        assert!((mean - their_mean).abs() <= 4.0 * standard_error, "{mean} against {row:?}");
    }
}

macro_rules! siemens {
    ($($name:ident)*) => {
        mod matches_the_reference {
            $(#[test]
            #[ignore = "needs ../shared"]
            fn $name() {
                super::matches_the_reference(stringify!($name));
            })*
        }
    };
}

siemens!(printtokens printtokens2 replace schedule schedule2 tcas totinfo);

fn assert_fn_addtl_is_reported_as_worse_than_random(summary: &Value) {
    let claim = claim(summary, "beats a random order");
    let found = claim["found"].as_str().unwrap();
    assert_eq!(claim["outcome"], "fails");
    assert!(
        found.contains("`fn-addtl` under `unit` costs") && found.contains("below random"),
        "{found}"
    );
}

#[test]
#[ignore = "needs ../shared"]
fn flex_gets_suites_and_versions_drawn_for_it() {
    let (sandbox, summary) = study("flex");
    assert_eq!((&summary["suites"], &summary["versions"]), (&50.into(), &10.into()));
    let page = sandbox.read("out/report.html");
    for said in
        ["has no suites", "has no versions", "needs a fault index", "needs to know what changed"]
    {
        assert!(page.contains(said), "{said}");
    }
    assert!(!sandbox.path().join("out/selection.csv").exists());
}
