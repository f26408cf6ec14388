//! What coverage lets a selection leave out, and what it does not.

use crate::project::{CART, COUNT, Project, junit};

const PATH: &str = "shop/cart.py";

/// LCOV's record of a test that runs these lines of one file.
fn lcov(test: &str, path: &str, lines: &[u32]) -> String {
    let mut record = format!("TN:{test}\nSF:{path}\n");
    for line in lines {
        record += &format!("DA:{line},1\n");
    }
    record + "end_of_record\n"
}

#[test]
fn the_tests_that_reach_a_changed_function_come_first_and_alone_are_selected() {
    let project = Project::measured();
    project.edit(PATH, "name.upper()", "name.lower()");
    assert_eq!(project.select(&[]).0, ["test_label"]);
    assert_eq!(project.order(&[])[0], "test_label");
}

#[test]
fn comments_and_line_ends_select_nothing() {
    let project = Project::measured();
    project.write(PATH, format!("# The cart.\n\n{CART}").replace('\n', "\r\n"));
    assert_eq!(project.select(&[]).0, [""; 0]);
}

#[test]
fn a_change_that_coverage_cannot_place_selects_every_test_and_says_why() {
    let cases = [
        (PATH, "RATE = 2", "RATE = 3", "`RATE`"),
        (PATH, "name.title()", "name", "`_register`"),
        (PATH, "return 0", "return (", "cannot be parsed"),
        ("README.md", "Shop", "Store", "README.md"),
    ];
    let project = Project::measured();
    for (path, from, to, reason) in cases {
        let said = project.edit(path, from, to).selects_everything();
        assert!(said.contains(reason), "{to}: {said}");
        project.git(&["checkout", "."]);
    }
}

#[test]
fn the_users_of_a_changed_constant_come_first() {
    let project = Project::measured();
    project.edit(PATH, "RATE = 2", "RATE = 3");
    let mut first = project.order(&[])[..2].to_vec();
    first.sort();
    assert_eq!(first, ["test_empty", "test_total"]);
}

#[test]
fn a_test_that_got_a_cached_result_of_changed_code_is_kept() {
    let project = Project::measured();
    project.edit(PATH, "{\"a\": 1}", "{\"a\": 2}");
    assert_eq!(project.select(&[]).0, ["test_first_rate", "test_second_rate"]);
}

#[test]
fn a_test_that_coverage_shows_none_of_the_shared_work_of_is_kept_by_what_it_mentions() {
    let project = Project::committed();
    let records = [("test_total", 14), ("test_empty", 20), ("test_label", 20)]
        .map(|(test, line)| lcov(&format!("tests/test_cart.py::{test}"), PATH, &[line]));
    project.write("out/lcov.info", records.concat());
    project.record(&["out/lcov.info"]);
    assert_eq!(
        project.edit(PATH, "return 0", "return 1").select(&[]).0,
        ["test_empty", "test_total"]
    );
}

#[test]
fn a_constant_that_one_test_was_the_first_to_import_reaches_its_later_users() {
    let project = Project::committed();
    let lcov = "TN:a\nSF:shop/cart.py\nDA:1,1\nDA:7,1\nDA:20,1\nend_of_record\nTN:b\nSF:shop/cart.py\nDA:14,1\nend_of_record\n";
    project.write("out/lcov.info", lcov);
    project.record(&["out/lcov.info"]);
    assert_eq!(project.edit(PATH, "name.upper()", "name").select(&[]).0, ["a"]);
    assert_eq!(project.edit(PATH, "RATE = 2", "RATE = 3").select(&[]).0, ["a", "b"]);
}

#[test]
fn a_changed_function_that_no_test_runs_is_named() {
    let project = Project::measured();
    let (kept, said) = project.edit(PATH, "never", "ever").select(&[]);
    assert!(kept.is_empty() && said.contains("shop/cart.py::unused"), "{kept:?} {said}");
}

#[test]
fn an_edited_test_comes_first_and_is_kept_alone() {
    let project = Project::measured();
    project.edit("tests/test_cart.py", "== 42", "== 43");
    assert_eq!(project.select(&[]).0, ["test_answer"]);
    assert_eq!(project.order(&[])[0], "test_answer");
}

#[test]
fn an_edit_between_tests_keeps_those_that_use_it() {
    let project = Project::committed();
    project
        .write("tests/test_more.py", "LIMIT = 1\ndef test_more(): LIMIT\n")
        .write("tests/test_most.py", "")
        .commit();
    project.measure();
    let mut coverage = String::new();
    let mut history = String::from("build,test,duration,outcome\n");
    for test in ["tests/test_more.py::test_more", "tests/test_most.py::test_most"] {
        coverage += &lcov(test, PATH, &[20]);
        history += &format!("1,{test},1,pass\n");
    }
    project.write("out/more.info", coverage).record(&["out/more.info"]);
    project.write("out/more.csv", history).record(&["out/more.csv"]);

    assert_eq!(project.edit("tests/test_more.py", "1", "2").select(&[]).0, ["test_more"]);
    project.write("tests/test_most.py", "from test_more import LIMIT\ndef test_most(): LIMIT\n");
    assert_eq!(project.select(&["--direct"]).0, ["test_more", "test_most"]);
}

#[test]
fn a_test_with_no_coverage_or_a_failure_is_kept() {
    let project = Project::measured();
    project.write("out/next.xml", junit(&[("test_empty", false), ("test_new", true)], None));
    project.record(&["out/next.xml"]);
    assert_eq!(project.select(&[]).0, ["test_empty", "test_new"]);
}

#[test]
fn old_coverage_follows_its_functions_to_other_lines() {
    let project = Project::measured();
    project.write(PATH, "# More.\n".repeat(6) + CART).commit();
    assert_eq!(project.edit(PATH, "upper", "lower").select(&[]).0, ["test_label"]);
}

#[test]
fn a_test_that_has_come_to_reach_the_change_since_its_coverage_is_kept() {
    let project = Project::measured();
    project.edit(PATH, "name.upper()", "name.upper() * total([1])").commit();
    let (kept, _) = project.edit(PATH, "sum(prices)", "max(prices)").select(&[]);
    assert_eq!(kept, ["test_empty", "test_label", "test_total"]);
}

#[test]
fn a_data_file_that_changed_since_the_coverage_keeps_every_test() {
    let project = Project::measured();
    project.write("rates.json", "{}").commit();
    assert!(project.selects_everything().contains("rates.json"));
}

#[test]
fn old_coverage_still_orders_after_its_file_is_renamed() {
    let project = Project::measured();
    project.git(&["mv", PATH, "shop/basket.py"]);
    project.commit();
    assert_eq!(project.edit("shop/basket.py", "n + 40", "n + 41").select(&[]).0.len(), COUNT);
    assert_eq!(project.order(&[])[0], "test_answer");
}

#[test]
fn coverage_that_is_older_than_its_source_leaves_nothing_out_until_its_commit_is_named() {
    let project = Project::measured();
    let first = project.git(&["rev-parse", "HEAD"]);
    project.write(PATH, "# More.\n".repeat(6) + CART).commit();
    assert!(project.prio(&["record", "out/lcov.info"]).stderr.contains("newer than its coverage"));
    project.edit(PATH, "upper", "lower").selects_everything();
    project.record(&["out/lcov.info", "--commit", &first]);
    assert_eq!(project.select(&[]).0, ["test_label"]);
}

#[test]
fn in_another_language_only_an_edit_to_lines_that_ran_is_placed() {
    let project = Project::committed();
    project
        .write("a.c", "int n = 1;\nint a() {\n  return n;\n}\n")
        .write("b.c", "int b() { return 2; }\n")
        .commit();
    let lcov = "TN:a\nSF:/ci/job/a.c\nDA:2,1\nDA:3,1\nend_of_record\nTN:b\nSF:b.c\nDA:1,1\nend_of_record\n";
    project.write("out/lcov.info", lcov);
    project.record(&["out/lcov.info"]);
    assert_eq!(project.edit("a.c", "return n", "return -n").select(&[]).0, ["a"]);
    assert_eq!(project.edit("a.c", "n = 1", "n = 2").select(&[]).0, ["a", "b"]);
}

#[test]
fn in_rust_an_edited_function_and_an_edited_test_beside_it_are_placed() {
    let project = Project::committed();
    let lib = "fn a() -> u8 { 1 }\nfn b() -> u8 { 2 }\n#[test]\nfn is_a() { a(); }\n#[test]\nfn is_b() { b(); }\n";
    project.write("src/lib.rs", lib).commit();
    let records =
        [lcov("shop::is_a", "src/lib.rs", &[1, 4]), lcov("shop::is_b", "src/lib.rs", &[2, 6])];
    project.write("out/lcov.info", records.concat());
    project.record(&["out/lcov.info"]);
    assert_eq!(project.edit("src/lib.rs", "{ 1 }", "{ 3 }").select(&[]).0, ["is_a"]);
    project.write("src/lib.rs", lib);
    let panics = "#[should_panic]\nfn is_b";
    assert_eq!(project.edit("src/lib.rs", "fn is_b", panics).select(&[]).0, ["is_b"]);
}

#[test]
fn every_technique_orders_the_store() {
    let project = Project::measured();
    project.edit(PATH, "return name.upper()", "if name:\n        return name.upper()");
    for technique in prio_techniques::TECHNIQUES {
        let order = project.order(&["--technique", technique.name()]);
        assert_eq!(order.len(), COUNT, "{}", technique.name());
        match technique.name() {
            "fn-fi-addtl" | "fn-fi-total" => assert_eq!(order[0], "test_label"),
            "st-total" | "st-addtl" => assert_eq!(order[0], "test_first_rate"),
            _ => {}
        }
    }
}

#[test]
fn reduction_keeps_the_coverage_of_each_level() {
    let project = Project::measured();
    for (level, kept) in [("function", 4), ("statement", 5)] {
        assert_eq!(project.prio(&["reduce", "--level", level]).ok().lines().count(), kept);
    }
}
