//! Files other than code, other programs, and the environment.

use std::fs;

use crate::project::{Project, Run};
use crate::pytest_projects::traced;
use crate::suites::python;

const BOTH: [&str; 2] = ["tests/test_a.py::test_tax", "tests/test_b.py::test_label"];

/// Puts a package into a `site-packages` outside the project, in place of its version 1.
fn install(project: &Project, name: &str, version: &str) {
    let first = project.scratch.path().join(format!("site-packages/{name}-1.dist-info"));
    if first.exists() {
        fs::remove_dir_all(first).unwrap();
    }
    project.scratch.write(&format!("site-packages/{name}.py"), "");
    let record = format!("site-packages/{name}-{version}.dist-info/RECORD");
    project.scratch.write(&record, format!("{name}.py,,"));
}

/// A green selection that can import from that folder.
fn select(project: &Project, args: &[&str]) -> Run {
    let mut command = project.line(Some(&["--select"]), args);
    project.finish(command.env("PYTHONPATH", project.scratch_file("site-packages"))).exits(0)
}

#[test]
#[ignore = "needs pytest"]
fn docs_reports_and_other_packages_reach_no_test() {
    let project = traced(&["--junitxml=results.xml"]);
    project.plain(&["--junitxml=results.xml"]).exits(0);
    project.write("README.md", "Shop").write("docs/logo.svg", "").write(".github/ci.yml", "");
    project.write("web/package.json", "{}").write("web/src/cart.ts", "");
    assert_eq!(project.selected(), [""; 0]);

    // A framework might discover it.
    project.write("unused.py", "import os\nos.abort()\n");
    assert_eq!(project.reached(), [""; 0]);
    assert_eq!(project.selected(), BOTH);
}

#[test]
#[ignore = "needs pytest"]
fn each_file_that_no_trace_shows_is_named_with_what_would_narrow_it() {
    let project = traced(&[]);
    project.write("prices.json", "[]").write("tests/fast.c", "");
    let said = project.prio(&["select"]).stderr;
    assert!(
        said.contains("`[depends]`: `\"prices.json\" = [") && said.contains("`tests/fast.c`"),
        "{said}"
    );
    assert_eq!(project.selected(), BOTH);

    project.write("prio.toml", "ignore = ['*.c']\n[depends]\n'prices.json' = ['*tax']\n");
    assert_eq!(project.selected(), [BOTH[0]]);
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_starts_another_program_is_kept_until_prio_toml_says_what_it_depends_on() {
    let project = python();
    project.write(
        "test_it.py",
        "import subprocess\ndef test_it(): subprocess.run(['sh', 'tool.sh'], check=True)\n",
    );
    project.write("tool.sh", "");
    project.run(&["--select"]).exits(0);
    assert!(project.prio(&["select", "--explain"]).ok().contains("starts `sh`"));

    project.write("prio.toml", "[depends]\n'*.sh' = ['test_it.py::*']\n");
    assert_eq!(project.selected(), [""; 0]);
    project.write("tool.sh", "exit 1");
    project.run(&["--select"]).exits(1);
}

#[test]
#[ignore = "needs pytest"]
fn a_new_file_in_a_listed_folder_and_one_in_a_submodule_reach_their_readers() {
    let project = python();
    project.write("cases/a.txt", "").write("data/value", "1").write(
        "test_it.py",
        "import os\ndef test_lists(): os.listdir('cases')\ndef test_reads(): open('data/value').close()\n",
    );
    project.git(&["-C", "data", "init", "--quiet"]);
    project.run(&["--select"]).exits(0);
    project.write("cases/b.txt", "");
    assert_eq!(project.selected(), ["test_it.py::test_lists"]);
    fs::remove_file(project.path().join("cases/b.txt")).unwrap();
    project.write("data/value", "2");
    assert_eq!(project.selected(), ["test_it.py::test_reads"]);
}

#[test]
#[ignore = "needs pytest"]
fn an_imported_package_an_option_and_a_setting_are_part_of_each_trace() {
    let project = python();
    project.write("test_it.py", "import probe, used\ndef test_it(): probe.step('it')\n");
    install(&project, "used", "1");
    select(&project, &[]);
    install(&project, "unused", "1");
    assert_eq!(select(&project, &["-v", "-x", "--tb=short"]).ran, [""; 0]);
    install(&project, "used", "2");
    assert_eq!(select(&project, &[]).says("the package `used`").ran, ["it"]);
    assert_eq!(select(&project, &["-W", "error"]).says("the command's options").ran, ["it"]);
    project.edit("pytest.ini", "[pytest]", "[pytest]\nxfail_strict = true");
    assert!(project.prio(&["select"]).stderr.contains("`pytest.ini`"));
}

#[test]
#[ignore = "needs pytest"]
fn an_installed_copy_counts_as_its_source_while_the_two_are_equal() {
    let project = python();
    let lib = "def one():\n    return 1\n";
    project.write("src/lib.py", lib);
    project.write("test_it.py", "import lib\ndef test_one(): lib.one()\ndef test_other(): pass\n");
    project.scratch.write("site-packages/lib.py", lib);
    select(&project, &[]);
    project.edit("src/lib.py", "1", "2");
    assert_eq!(project.selected(), ["test_it.py::test_one"]);
    select(&project, &[]).says("an installed copy that differs from `src/lib.py`");
    assert!(project.selected().contains(&"test_it.py::test_one".into()));
}

#[test]
#[ignore = "needs pytest"]
fn what_was_imported_before_the_tracer_or_read_as_settings_reaches_every_test() {
    let project = python();
    project.write("pytest.ini", "[pytest]\npythonpath = .\naddopts = -p early\n");
    project
        .write("early.py", "def build(): return 1\nTABLE = build()\n")
        .write("settings.py", "DEBUG = 1\n");
    project
        .write("conftest.py", "import pydoc\ndef pytest_configure(): pydoc.locate('settings')\n");
    project.write("test_it.py", "def test_it(): pass\n");
    project
        .finish(project.line(Some(&["--select"]), &[]).env("PYTHONPATH", project.path()))
        .exits(0);
    assert_eq!(project.selected(), [""; 0]);
    project.edit("early.py", "1", "2");
    project.edit("settings.py", "1", "2");
    let said = project.prio(&["select"]).stderr;
    assert!(said.contains("`early.py`") && said.contains("`DEBUG`"), "{said}");
}

#[test]
#[ignore = "needs pytest"]
fn a_file_whose_time_or_mode_a_test_sets_has_not_changed() {
    let project = python();
    project.write("a.txt", "").write("b.txt", "").write(
        "test_it.py",
        "import os\ndef test_it():\n    os.utime('a.txt'), os.chmod('b.txt', 0o644)\n    \
         open('a.txt').close(), open('b.txt').close()\n",
    );
    project.run(&["--select"]).exits(0);
    assert_eq!(project.selected(), [""; 0]);
    project.write("a.txt", "new");
    assert_eq!(project.selected().len(), 1);
}
