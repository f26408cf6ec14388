//! Bad input ends in exit code 2, with the file, the line and the cause.

use prio_tests::Sandbox;

const REPORT: &str = r#"<testsuite><testcase classname="a" name="b" time="1"/></testsuite>"#;

/// A sandbox with a sound subject in `s`.
fn subject() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("s/tests.tsv", "test\tcost\nlogin\t1\nsearch\t2\n");
    sandbox.write("s/detections.tsv", "test\tdetects\nsearch\tf1\n");
    sandbox
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, args: &[&str], words: &str) {
    let finished = sandbox.prio(args);
    assert_eq!(finished.stdout, "");
    let message = finished.refused();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_bad_table_stops_order_and_score() {
    for (table, content, cause) in [
        ("tests.tsv", "test\tcost\nlogin\t1\nsearch\t-3\n", "line 3: the cost of `search` is -3"),
        ("tests.tsv", "test\tcost\nlogin\tslow\n", "line 2: the cost of `login` is `slow`"),
        ("tests.tsv", "test\nlogin\nsearch\nlogin\n", "line 4: duplicate test `login`"),
        ("tests.tsv", "test\tcost\nlogin\t1\t1\n", "line 2: the row is ragged"),
        ("detections.tsv", "test\tdetects\nlogout\tf1\n", "line 2: unknown test `logout`"),
        (
            "detections.tsv",
            "test\tdetects\nlogin\t0-4000000000\n",
            "line 2: `0-4000000000` is a range",
        ),
    ] {
        let sandbox = subject();
        sandbox.write(&format!("s/{table}"), content);
        for command in ["order", "score"] {
            assert_refused(&sandbox, &[command, "s"], &format!("{table}, {cause}"));
        }
    }
}

#[test]
fn a_missing_table_is_named() {
    let sandbox = subject();
    assert_refused(&sandbox, &["order", "s", "--technique", "st-addtl"], "statement.tsv");
    std::fs::remove_file(sandbox.path().join("s/detections.tsv")).unwrap();
    assert_refused(&sandbox, &["score", "s"], "detections.tsv");
    std::fs::remove_file(sandbox.path().join("s/tests.tsv")).unwrap();
    assert_refused(&sandbox, &["order", "s"], "tests.tsv");
    assert_refused(&sandbox, &["order", "nowhere"], "nowhere");
}

#[test]
fn an_order_that_repeats_a_test_is_refused() {
    let sandbox = subject();
    sandbox.write("order.txt", "login\nsearch\nlogin\n");
    let cause = "order.txt, line 3: the order repeats the test `login`";
    assert_refused(&sandbox, &["score", "s", "--order", "order.txt"], cause);
}

#[test]
fn a_bad_report_is_named_and_nothing_is_recorded() {
    let sandbox = Sandbox::new();
    sandbox.write("first.xml", REPORT).write("second.xml", REPORT.replace("\"b\"", "\"c\""));
    sandbox.prio(&["record", "first.xml"]).ok();
    let before = sandbox.prio(&["tests", "--json"]).json();
    for (name, content, cause) in [
        ("cut.xml", &REPORT[..40], "cut.xml, line 1: the file is cut short"),
        ("pom.xml", "<project/>", "pom.xml, line 1: this is not a JUnit report"),
        (
            "runs.csv",
            "build,test,duration,outcome\n1,a,-1,pass\n",
            "runs.csv, line 2: the duration",
        ),
    ] {
        sandbox.write(name, content);
        assert_refused(&sandbox, &["record", "second.xml", name], cause);
    }
    assert_eq!(sandbox.prio(&["tests", "--json"]).json(), before);
}

#[test]
fn a_name_in_a_message_cannot_drive_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("grid.csv", "test,cost\n\x1b[2J,-1\n");
    let message = sandbox.prio(&["order", "grid.csv"]).refused();
    assert!(message.contains("[2J") && !message.contains('\x1b'), "{message:?}");
}

#[test]
fn a_warning_reaches_stderr_and_leaves_stdout_to_the_data() {
    let sandbox = Sandbox::new();
    sandbox.write("grid.csv", "test,cost,f1\nslow,2,x\nquick,1,\nTotal,3,1\n");
    let finished = sandbox.prio(&["order", "grid.csv", "--technique", "fastest-first"]);
    assert!(finished.stderr.contains("warning: grid.csv, line 4: the row `Total`"));
    assert_eq!(finished.ok(), "quick\nslow\n");
}
