//! `prio report` on real runs.

use prio_tests::Sandbox;
use serde_json::{Value, json};

use super::{Team, one_test, shop};

fn limit<'a>(report: &'a Value, flags: &str) -> &'a Value {
    report["limits"].as_array().unwrap().iter().find(|limit| limit["flags"] == flags).unwrap()
}

#[test]
#[ignore = "needs pytest"]
fn a_miss_of_the_cheap_selection_shows_with_what_each_run_left_out() {
    let team = Team::of(shop());
    let project = &team.project;
    team.job("1", &["--shadow"]).exits(0);
    // No trace shows who reads a new file, so it exposes every test and reaches none.
    project.write("settings.cfg", "strict");
    project.commit();
    project.break_tests(&["pay_2"]);
    project.git(&["checkout", "--quiet", "-b", "feature"]);
    assert_eq!(team.job("2", &["--select=direct"]).exits(0).ran, [""; 0]);
    let left_out = team.prio(&["report", "--left-out", "--json"]).json();
    let first =
        json!({"scope": "pytest", "test": "test_shop.py::test_add_1", "why": "not_reached"});
    assert_eq!(left_out["left_out"][0], first);
    assert_eq!(left_out["left_out"].as_array().unwrap().len(), 4);

    project.git(&["checkout", "--quiet", "main"]);
    team.job("3", &["--shadow"]).exits(1);
    project.break_tests(&[]);
    team.job("3", &["--shadow"]).exits(0);

    let report = team.prio(&["report", "--json"]).json();
    assert_eq!(report["runs"], 4);
    assert_eq!(limit(&report, "--select")["missed_runs"]["count"], 0);
    let direct = limit(&report, "--select=direct");
    assert_eq!([&direct["applied_runs"], &direct["shadow_runs"]], [1, 3]);
    assert_eq!([&direct["missed_runs"]["count"], &direct["missed_runs"]["out_of"]], [1, 1]);
    assert_eq!(report["misses"][0]["tests"], json!(["test_shop.py::test_pay_2"]));
    assert_eq!(report["flaky"][0]["test"], "test_shop.py::test_pay_2");
    let causes = report["kept_all"].to_string();
    assert!(causes.contains("no trace shows who needs `settings.cfg`"), "{causes}");
}

#[test]
fn names_that_hold_markup_stay_text_in_every_form() {
    let project = one_test();
    let name = "&lt;script&gt;alert(1)&lt;/script&gt; | `a` **b** [c](d)";
    project
        .scratch
        .write("source", format!("<testsuite><testcase name='{name}' time='2'/></testsuite>"));
    let copy = format!("cp {} out.xml", project.scratch_file("source"));
    project.prio(&["run", "--junit", "out.xml", "--", "sh", "-c", &copy]).ok();

    let text = project.prio(&["report", "--html", "page.html"]).ok();
    assert!(text.contains("<script>alert(1)</script> | `a` **b** [c](d)"), "{text}");
    let page = project.read("page.html");
    assert!(page.contains("&#60;/script&#62; | `a` **b**") && !page.contains("<script"), "{page}");
    let markdown = project.prio(&["report", "--markdown"]).ok();
    let row = markdown.lines().find(|line| line.contains("alert")).unwrap();
    assert_eq!(row.matches('|').count(), 4);
    assert!(!row.contains(['`', '*', '[']) && !row.contains("<script"), "{row}");
}

#[test]
fn with_no_runs_it_says_so_and_writes_no_store() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .prio(&["report", "--since", "2026-03-01"])
            .ok()
            .contains("no runs since 2026-03-01")
    );
    assert_eq!(sandbox.prio(&["report", "--json"]).json()["runs"], 0);
    assert!(sandbox.prio(&["report", "--since", "30"]).refused().contains("`7d`"));
    assert!(!sandbox.path().join(".prio").exists());
}

#[test]
fn pruning_takes_the_accounts_of_its_runs_along() {
    let project = one_test();
    for name in ["a", "b", "c"] {
        let mut run = project.line(Some(&["--junit", &format!("{name}.xml")]), &[]);
        project.finish(run.env("NAME", name)).exits(0);
    }
    project.prio(&["prune", "--keep", "2"]).ok();
    assert_eq!(project.prio(&["report", "--json"]).json()["runs"], 2);
}
