//! `prio record` on what `prio run --report` writes. The text here is format version 1, which must
//! stay readable.

use crate::project::Project;

fn report(shard: usize, fingerprint: &str) -> String {
    format!(
        r#"{{"format":"prio-run","schema":1,"scope":"pytest","fingerprint":"{fingerprint}",
"shard":"{shard}/3","run":"r{shard}","time":100{shard},"commit":"abc","branch":"main",
"dirty":false,"partial":false,"by_file":false,
"listed":[{{"test":"t{shard}","junit_id":"m::t{shard}","file":"m.py"}}],
"results":[{{"test":"t{shard}","seconds":1.5,"outcome":"fail","flaky":false}}],
"coverage":[{{"commit":"abc","sources":{{"m.py":"def f():\n    pass\n"}},"outside_tests":{{}},
"tests":{{"t{shard}":{{"m.py":{{"lines":[2],"branches":[[2,-1]],"functions":[]}}}}}}}}]}}"#
    )
}

fn with_shards() -> Project {
    let project = Project::without_git();
    for shard in 1..=3 {
        project.write(&format!("out/{shard}/report.json"), report(shard, "f"));
    }
    project
}

#[test]
fn all_shards_make_one_run_in_their_scope() {
    let project = with_shards();
    let json = project.record(&["out"]);
    assert_eq!([&json["runs"], &json["failed"], &json["covered_tests"]], [1, 3, 3]);
    assert_eq!(project.record(&["out/3", "out/1", "out/2"])["runs"], 0);
    assert_eq!(project.runs("pytest")[0].time, Some(1001));
    assert_eq!(project.prio(&["reduce"]).ok(), "t1\n");
}

#[test]
fn shards_that_do_not_add_up_are_refused() {
    let project = with_shards();
    let cases = [
        (report(3, "other"), "fingerprints"),
        (report(3, "f").replace("abc", "abd"), "different plans"),
        (report(2, "f"), "both shard 2/3"),
        (report(3, "f")[..90].into(), "cut short"),
        (report(3, "f").replace("1.5", "-1"), "negative"),
        (report(3, "f").replace("\"schema\":1", "\"schema\":2"), "newer prio"),
    ];
    for (text, expected) in cases {
        let said = project.write("out/3/report.json", text).prio(&["record", "out"]).refused();
        assert!(said.contains(expected) && said.contains("out/3/report.json"), "{said}");
    }
    assert!(project.prio(&["record", "out/1"]).refused().contains("shard 2/3, 3/3 is missing"));
    assert!(!project.path().join(".prio").exists());
}

#[test]
fn other_xml_beside_the_reports_is_passed_over_with_a_warning() {
    let project = Project::committed();
    project.write("out/summary.xml", "<?xml version='1.0'?><failsafe-summary/>");
    assert!(project.prio(&["record", "out"]).refused().contains("not a JUnit report"));
    project.write("out/TEST-a.xml", "<testsuite><testcase name='a'/></testsuite>");
    let recorded = project.prio(&["record", "out", "--json"]);
    assert!(recorded.stderr.contains("summary.xml is no JUnit report"), "{recorded:?}");
    assert_eq!(recorded.json()["cases"], 1);
}

#[test]
fn one_name_in_two_files_is_two_tests_and_twice_in_one_file_is_a_retry() {
    let project = Project::committed();
    project.write(
        "out/r.xml",
        "<testsuite><testcase name='t' file='a.js'><failure/></testcase><testcase name='t' file='b.js'/>\
         <testcase name='again'><failure/></testcase><testcase name='again'/></testsuite>",
    );
    project.record(&["out/r.xml"]);
    let tests = project.prio(&["tests", "--json"]).json();
    let mut rows = Vec::new();
    for test in tests["tests"].as_array().unwrap() {
        rows.push(format!("{} {} {}", test["test"], test["failures"], test["flaky"]));
    }
    rows.sort();
    assert_eq!(rows, ["\"a.js::t\" 1 false", "\"again\" 1 true", "\"b.js::t\" 0 false"]);
}
