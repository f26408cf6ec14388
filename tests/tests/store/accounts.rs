//! A store and a bucket with the accounts of two runs, as a release wrote them. The files are never
//! made again: they must stay readable.
//!
//! Both tests passed under `--shadow`. Then `pay` was broken, and `--select` ran its test alone.

use prio_tests::{Finished, Sandbox, binary, files_below, root};
use serde_json::{Value, json};

fn copy(fixture: &str, sandbox: &Sandbox, to: &str) {
    let folder = root().join("tests/fixtures").join(fixture);
    for (path, bytes) in files_below(&folder) {
        let within = path.strip_prefix(&folder).unwrap().display();
        sandbox.write(&format!("{to}/{within}"), bytes);
    }
}

fn assert_whole(ask: impl Fn(&[&str]) -> Value) {
    let mut tests = Vec::new();
    for test in ask(&["tests", "--json"])["tests"].as_array().unwrap() {
        tests.push(json!([test["test"], test["runs"], test["failures"]]));
    }
    let expected = json!([["test_shop.py::test_add", 1, 0], ["test_shop.py::test_pay", 2, 1]]);
    assert_eq!(json!(tests), expected);

    let report = ask(&["report", "--since", "all", "--json"]);
    let limit = &report["limits"][0];
    assert_eq!([&report["runs"], &limit["applied_runs"], &limit["shadow_runs"]], [2, 1, 1]);
    assert_eq!(report["savings"]["taken"], 5.745661244);
}

#[test]
fn a_store_of_format_4_gives_back_its_runs_and_accounts() {
    let sandbox = Sandbox::new();
    copy("store-v4", &sandbox, ".prio");
    assert_whole(|args| sandbox.prio(args).json());
}

#[test]
fn a_bucket_of_format_1_gives_back_its_runs_and_accounts() {
    let sandbox = Sandbox::new();
    copy("bucket-v1", &sandbox, "bucket");
    let remote = sandbox.path().join("bucket");
    assert_whole(|args| {
        Finished::of(sandbox.command(binary()).args(args).env("PRIO_REMOTE", &remote)).json()
    });
}
