//! With `--select=direct`, pytest does not load a file in which no test is selected, unless that
//! could change the result.

use crate::project::{Project, Run};
use crate::suites::python;

const SPARED: &str = "import shop\nfrom probe import step\n\nseen = step('load b')\n\n\
    def test_label():\n    step('label')\n    assert shop.label()\n";

/// A traced project in which `tests/test_b.py` logs that it is loaded.
fn traced(files: &[(&str, &str)]) -> Project {
    let project = python();
    project.write("shop.py", "def tax():\n    return 20\n\ndef label():\n    return 'A'\n");
    let tax = "import shop\nfrom probe import step\n\ndef test_tax():\n    step('tax')\n    assert shop.tax()\n";
    project.write("tests/test_a.py", tax).write("tests/test_b.py", SPARED);
    for (path, text) in files {
        project.write(path, text);
    }
    project.commit();
    project.run(&["--select=direct"]).exits(0);
    project
}

fn select_after_an_edit(project: &Project, args: &[&str]) -> Run {
    project.edit("shop.py", "return 2", "return 21 + 2");
    project.run_with(&["--select=direct"], args)
}

#[test]
#[ignore = "needs pytest"]
fn a_file_with_no_selected_test_is_not_loaded_and_its_tests_count_as_left_out() {
    let project = traced(&[]);
    for args in [&[][..], &["-n", "2"]] {
        let run = select_after_an_edit(&project, args).exits(0).says("left out 1 not selected");
        assert_eq!(run.ran, ["tax"]);
    }
    assert_eq!(project.run(&["--select=direct"]).exits(0).says("left out 2").ran, [""; 0]);
    assert_eq!(project.run(&["--shadow"]).exits(0).sorted(), ["label", "load b", "tax"]);
    project.edit("shop.py", "'A'", "''");
    assert_eq!(project.run(&["--select=direct", "--no-confirm"]).exits(1).ran, ["load b", "label"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_new_test_is_found_also_after_a_run_that_did_not_list_it() {
    let project = traced(&[]);
    project.write("tests/test_b.py", format!("{SPARED}\ndef test_new():\n    assert False\n"));
    project.run_with(&["--select=direct"], &["tests/test_b.py::test_label"]).exits(0);
    project.run(&["--select=direct"]).exits(1);
}

#[test]
#[ignore = "needs pytest"]
fn a_new_test_that_comes_through_an_import_is_found() {
    let heir = ("tests/test_c.py", "from test_b import *\nKIND = 0\n");
    let project = traced(&[heir]);
    let new = "\nKIND = 1\ndef test_kind(request):\n    assert request.module.KIND\n";
    project.write("tests/test_b.py", format!("{SPARED}{new}"));
    project.run(&["--select=direct"]).exits(1);
}

#[test]
#[ignore = "needs pytest"]
fn an_edit_that_breaks_only_the_loading_of_a_file_is_red() {
    let helper = "def unused():\n    return 1\n";
    let importer = format!("from helper import unused\n{SPARED}");
    let project = traced(&[("helper.py", helper), ("tests/test_b.py", &importer)]);
    // The parser that prio uses takes the last for Python.
    for (from, to) in [("unused", "other"), ("def", "1 / 0\ndef"), ("return 1", "nonlocal x")] {
        project.write("helper.py", helper.replace(from, to));
        project.run(&["--select=direct"]).exits(2);
        // Nor may a run of other tests make prio forget the edit.
        project.run_with(&["--select=direct"], &["tests/test_a.py"]).exits(0);
        project.run(&["--select=direct"]).exits(2);
        project.write("helper.py", helper);
        project.run(&["--select=direct"]).exits(0);
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_file_that_acts_on_others_as_it_loads_is_loaded() {
    let acting = format!("import os\nos.environ.setdefault('SHOP', '1')\n{SPARED}");
    let project = traced(&[("tests/test_b.py", &acting)]);
    assert_eq!(select_after_an_edit(&project, &[]).exits(0).ran, ["load b", "tax"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_a_marker_ties_to_a_selected_one_runs_before_it() {
    let marked =
        SPARED.replace("def ", "import pytest\n@pytest.mark.dependency(name='label')\ndef ");
    let project = traced(&[("tests/test_b.py", &marked)]);
    let needy = "import pytest\n@pytest.mark.dependency(depends=['label'], scope='session')\n\
        def test_needy():\n    assert False\n";
    project.write("tests/test_c.py", needy);
    assert_eq!(project.run(&["--select=direct", "--no-confirm"]).exits(1).ran, ["load b", "label"]);
}

#[test]
#[ignore = "needs pytest"]
fn with_no_plan_the_skipped_files_are_loaded_after_all() {
    let spoiler = "import os\ndef pytest_collection_modifyitems():\n    \
        if os.path.exists(os.environ['LOG'] + '-spoil'):\n        open('.prio/history.db', 'w').write('x' * 999)\n";
    let project = traced(&[("conftest.py", spoiler)]);
    project.scratch.write("log-spoil", "");
    let run = project.run(&["--select=direct"]).exits(0).says("cannot plan");
    assert_eq!(run.sorted(), ["label", "load b", "tax"]);
}
