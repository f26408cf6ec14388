//! Replay with each build's change, and of several histories.

use std::fmt::Write;

use prio_tests::Sandbox;

use crate::{prio, screen};

const NAMES: [&str; 6] = ["Cart", "Search", "Refund", "Invoice", "Login", "Export"];

/// Build 1 is green. Each later one changes one class, and only the test of that class fails.
fn shop(sandbox: &Sandbox, folder: &str) {
    let mut history = String::from("build,test,duration,outcome\n");
    let mut changes = String::from("build,path\n");
    for build in 1..=NAMES.len() + 1 {
        for (at, name) in NAMES.iter().rev().enumerate() {
            let fails = build + at == NAMES.len() + 1;
            let outcome = if fails { "fail" } else { "pass" };
            writeln!(history, "{build},shop.{name}Test,0.999,{outcome}").unwrap();
            if fails {
                writeln!(changes, "{build},src/main/java/shop/{name}.java").unwrap();
            }
        }
    }
    sandbox.write(&format!("{folder}/history.csv"), history);
    sandbox.write(&format!("{folder}/changes.csv"), changes);
}

fn risks_apfdc(sandbox: &Sandbox, args: &str) -> f64 {
    let replayed = prio(sandbox, &format!("replay {args} --technique risk --json")).json();
    replayed["scores"][0]["apfdc"].as_f64().unwrap()
}

#[test]
fn a_change_draws_the_test_of_its_file_forward() {
    let sandbox = Sandbox::new();
    shop(&sandbox, "a");
    let blind = risks_apfdc(&sandbox, "a/history.csv");
    let informed = risks_apfdc(&sandbox, "a/history.csv --changes a/changes.csv");
    assert!(informed > blind + 0.2, "{informed} {blind}");
    assert_eq!(risks_apfdc(&sandbox, "a"), informed);

    let edits = sandbox.read("a/changes.csv").replace("main", "test").replace(".java", "Test.java");
    sandbox.write("a/changes.csv", edits);
    // An edited test runs first, so each failure shows half a test into six.
    approx::assert_abs_diff_eq!(risks_apfdc(&sandbox, "a"), 1.0 - 0.5 / 6.0, epsilon = 1e-9);
}

#[test]
fn changes_that_do_not_fit_the_histories_are_refused() {
    let sandbox = Sandbox::new();
    shop(&sandbox, "a");
    shop(&sandbox, "b");
    sandbox.write("other.csv", "build,path\n2,a.py\n99,b.py\n");
    let said = prio(&sandbox, "replay a/history.csv --changes other.csv").refused();
    assert!(said.contains("other.csv, line 3: the history has no build `99`"), "{said}");
    let said = prio(&sandbox, "replay a b --changes other.csv").refused();
    assert!(said.contains("once for each history"), "{said}");
}

#[test]
fn several_histories_are_compared_on_one_page_and_each_scores_as_it_does_alone() {
    let sandbox = Sandbox::new();
    shop(&sandbox, "a");
    shop(&sandbox, "b");
    sandbox.write("green.csv", "build,test,duration,outcome\n1,t,1,pass\n2,t,1,pass\n");
    let line = "replay a b/history.csv green.csv --out out";
    let together = prio(&sandbox, &format!("{line} --json")).json();
    for (at, path) in ["a", "b/history.csv"].into_iter().enumerate() {
        let alone = prio(&sandbox, &format!("replay {path} --json")).json();
        assert_eq!(together["histories"][at]["scores"], alone["scores"]);
    }
    let page = sandbox.read("out/report.html");
    for history in together["histories"].as_array().unwrap() {
        let link = format!("{}/report.html", history["history"].as_str().unwrap());
        assert!(page.contains(&link) && sandbox.path().join("out").join(link).exists());
    }
    insta::assert_snapshot!(screen(&sandbox, line));
}

#[test]
fn the_runs_in_the_csv_average_to_the_scores() {
    let sandbox = Sandbox::new();
    shop(&sandbox, "a");
    let replayed = prio(&sandbox, "replay a --out out --json").json();
    let mut reader = csv::Reader::from_path(sandbox.path().join("out/runs.csv")).unwrap();
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();
    for score in replayed["scores"].as_array().unwrap() {
        let own = rows.iter().filter(|row| score["technique"] == row["technique"]);
        let each: Vec<f64> = own.filter_map(|row| row["apfdc"].parse().ok()).collect();
        assert_eq!(each.len(), NAMES.len());
        let mean = each.iter().sum::<f64>() / each.len() as f64;
        approx::assert_abs_diff_eq!(mean, score["apfdc"].as_f64().unwrap(), epsilon = 1e-6);
    }
}
