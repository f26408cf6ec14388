//! The JUnit reports of one run: which of their cases are one test, and which are copies.

use prio_tests::Sandbox;

const FAILS: &str = "<failure/>";

fn suite(attributes: &str, case: &str, inside: &str) -> String {
    format!("<testsuite {attributes}><testcase {case} time='2'>{inside}</testcase></testsuite>")
}

fn spec(hostname: &str, inside: &str) -> String {
    let attributes = format!("name='login.spec.js' hostname='{hostname}'");
    suite(&attributes, "classname='login.spec.js' name='works'", inside)
}

/// Records `suites` as one report, below a root with these attributes.
fn record(sandbox: &Sandbox, root: &str, suites: &[String]) {
    sandbox.write("report.xml", format!("<testsuites {root}>{}</testsuites>", suites.concat()));
    sandbox.prio(&["record", "report.xml"]).ok();
}

/// Each test as `ID: FAILURES of RUNS, COST`, and whether it is flaky.
fn tests(sandbox: &Sandbox) -> Vec<String> {
    let mut rows = Vec::new();
    for test in sandbox.prio(&["tests", "--json"]).json()["tests"].as_array().unwrap() {
        let id = test["test"].as_str().unwrap();
        let cost = test["cost"].as_f64().unwrap();
        let flaky = if test["flaky"] == true { ", flaky" } else { "" };
        rows.push(format!("{id}: {} of {}, {cost:.0} s{flaky}", test["failures"], test["runs"]));
    }
    rows.sort();
    rows
}

#[test]
fn a_project_keeps_its_tests_apart_whichever_others_run() {
    let sandbox = Sandbox::new();
    record(&sandbox, "id=''", &[spec("ios17", FAILS), spec("webkit", "")]);
    record(&sandbox, "id=''", &[spec("ios17", FAILS)]);
    record(&sandbox, "", &[spec("webkit", "")]);
    assert_eq!(
        tests(&sandbox),
        ["ios17 » login.spec.js::works: 2 of 2, 2 s", "webkit » login.spec.js::works: 0 of 2, 2 s"]
    );
}

#[test]
fn a_machines_name_is_no_part_of_an_id() {
    let sandbox = Sandbox::new();
    record(&sandbox, "", &[spec("laptop", "")]);
    record(&sandbox, "name='vitest tests'", &[spec("edge-runner", "")]);
    record(&sandbox, "", &[spec("agent-1", ""), spec("agent.local", "")]);
    let [only] = &tests(&sandbox)[..] else { panic!("{:?}", tests(&sandbox)) };
    assert!(only.starts_with("login.spec.js::works: 0 of 3"), "{only}");
}

#[test]
fn namesakes_in_two_suites_are_two_tests() {
    for (case, id) in [
        ("name='3 - opens'", "3 - opens"),
        ("classname='test' name='opens'", "test::opens"),
        ("classname='Door' name='opens'", "Door::opens"),
    ] {
        let sandbox = Sandbox::new();
        record(&sandbox, "", &[suite("name='back'", case, FAILS), suite("name='front'", case, "")]);
        let expected = [format!("back » {id}: 1 of 1, 2 s"), format!("front » {id}: 0 of 1, 2 s")];
        assert_eq!(tests(&sandbox), expected);
    }
}

#[test]
fn a_history_under_merged_names_stays_whole() {
    let sandbox = Sandbox::new();
    let history = "build,test,duration,outcome\n1,login.spec.js::works,2,fail\n";
    sandbox.write("old.csv", history).prio(&["record", "old.csv"]).ok();
    record(&sandbox, "id=''", &[spec("webkit", "")]);
    assert_eq!(tests(&sandbox), ["login.spec.js::works: 1 of 2, 2 s"]);

    record(&sandbox, "id=''", &[spec("firefox", ""), spec("webkit", "")]);
    sandbox.prio(&["export", "out"]).ok();
    let exported = sandbox.read("out/history.csv");
    let ids = Vec::from_iter(exported.lines().skip(1).map(|row| row.split(',').nth(1).unwrap()));
    let [firefox, webkit] = ["firefox", "webkit"].map(|it| format!("{it} » login.spec.js::works"));
    assert_eq!(ids, ["login.spec.js::works", &webkit, &firefox, &webkit]);
}

#[test]
fn a_report_that_another_holds_counts_once() {
    let a = "classname='app.A' name='t'";
    let b = "classname='app.B' name='t'";
    let gathered = suite("package='app' name='A'", a, "") + &suite("package='app' name='B'", b, "");
    let flat = format!("<testcase {b} time='2.0004'/><testcase {a} time='2'/>");
    for all in [gathered, format!("<testsuite name='all'>{flat}</testsuite>")] {
        let sandbox = Sandbox::new();
        sandbox.write("out/a.xml", suite("name='app.A'", a, ""));
        sandbox.write("out/b.xml", suite("name='app.B'", b, ""));
        sandbox.write("out/all.xml", format!("<testsuites>{all}</testsuites>"));
        sandbox.write("out/copy/all.xml", sandbox.read("out/all.xml"));
        sandbox.prio(&["record", "out"]).ok();
        assert_eq!(tests(&sandbox), ["app.A::t: 0 of 1, 2 s", "app.B::t: 0 of 1, 2 s"]);
    }
}

#[test]
fn the_same_tests_at_another_time_count_twice_with_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("out/1.xml", suite("timestamp='2024-05-01T10:00:00'", "name='t'", ""));
    sandbox.write("out/2.xml", suite("timestamp='2024-05-01T11:00:00'", "name='t'", ""));
    let recorded = sandbox.prio(&["record", "out", "--json"]);
    assert!(recorded.stderr.contains("1.xml too, with other times"), "{recorded:?}");
    assert_eq!(recorded.json()["cases"], 2);
}
