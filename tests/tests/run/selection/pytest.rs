//! What the pytest plugin observes: the environment, files, fixtures and work that was done once.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::scenarios::{check_each, is_named, write_scenarios};
use crate::project::{Project, Run};
use crate::suites::python;

const SHELF: &str = "\
class Shelf:
    texts = {}
    def text_of(self, name):
        if name not in self.texts:
            with open(name) as file:
                self.texts[name] = file.read()
        return self.texts[name]
shared = Shelf()
";

/// How the command differs from the usual one.
#[derive(Default, Clone, Copy)]
struct Change<'a> {
    args: &'a [&'a str],
    variables: &'a [(&'a str, &'a str)],
}

/// With `flags`, it runs under prio. It can import from `site-packages` and `beside` in the scratch
/// folder.
fn run(project: &Project, flags: Option<&[&str]>, change: Change) -> Run {
    let path = ["site-packages", "beside"].map(|folder| project.scratch_file(folder)).join(":");
    let mut command = project.line(flags, change.args);
    command.env("PYTHONPATH", path).env("PYTHONDONTWRITEBYTECODE", "1");
    project.finish(command.envs(change.variables.iter().copied()))
}

fn select(project: &Project, change: Change) -> Run {
    run(project, Some(&["--select", "--no-confirm"]), change)
}

/// The tests that a selection runs. It must be red, as the plain command is.
#[track_caller]
fn caught(project: &Project, change: Change) -> Vec<String> {
    run(project, None, change).exits(1);
    select(project, change).exits(1).sorted()
}

/// Writes `test_it.py` with a test for each name and condition.
fn write_tests(project: &Project, imports: &str, tests: &[(&str, &str)]) {
    let mut module = format!("import {imports}\nfrom probe import step\n");
    for (name, condition) in tests {
        module +=
            &format!("def test_{name}(request):\n    step('{name}')\n    assert {condition}\n");
    }
    project.write("test_it.py", module);
}

#[test]
#[ignore = "needs pytest"]
fn work_that_was_done_once_and_files_that_were_not_opened_reach_their_tests() {
    let project = python();
    project.scratch.write("site-packages/shelf.py", SHELF);
    let scenarios = write_scenarios(&project, include_str!("pytest.txt"));
    select(&project, Change::default()).exits(0);
    assert_eq!(project.selected(), [""; 0]);

    let all = project.recorded_ids();
    check_each(&project, &scenarios, &all, &[]);
    let plain = run(&project, None, Change { args: &["--tb=no", "-rf"], variables: &[] }).exits(1);
    for test in all {
        let is_red = plain.stdout.lines().any(|line| line.split(' ').take(2).eq(["FAILED", &test]));
        assert_eq!(is_red, is_named(&test, &["fails"]), "{test}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_variable_counts_for_its_readers_and_an_option_or_a_setting_for_all() {
    let project = python();
    let option = "def pytest_addoption(parser): parser.addoption('--blog', type=Path)\n";
    project.write("conftest.py", format!("from pathlib import Path\n{option}"));
    project.write("other.ini", "[pytest]\npythonpath = .\nxfail_strict = true\n");
    let tests = [
        ("named", "not os.getenv('SHOP_MODE')"),
        ("copied", "'SHOP_MODE' not in dict(os.environ)"),
        ("option", "not request.config.getoption('blog')"),
        ("setting", "not request.config.getini('xfail_strict')"),
    ];
    write_tests(&project, "os", &tests);
    select(&project, Change::default()).exits(0);

    let harmless = Change { args: &["-v", "-n2"], variables: &[("GITHUB_RUN_ID", "2")] };
    assert_eq!(select(&project, harmless).exits(0).ran, [""; 0]);
    let mode = Change { args: &[], variables: &[("SHOP_MODE", "1")] };
    assert_eq!(caught(&project, mode), ["copied", "named"]);
    assert_eq!(caught(&project, Change { args: &["--blog=a"], variables: &[] }).len(), 4);
    select(&project, Change::default()).exits(0);
    assert_eq!(caught(&project, Change { args: &["-c", "other.ini"], variables: &[] }).len(), 4);
}

#[test]
#[ignore = "needs pytest"]
fn packages_count_by_their_files_and_entry_points_and_so_does_code_beside_the_repository() {
    let project = python();
    let record = "site-packages/rates-1.dist-info/RECORD";
    let entry_points = "site-packages/rates-1.dist-info/entry_points.txt";
    project.scratch.write("site-packages/rates.py", "VAT = 1");
    project.scratch.write(record, "rates.py,sha256=1,7\n");
    project.scratch.write(entry_points, "[shop]\nvat = rates\n");
    project.scratch.write("beside/labels.py", "A = 1");
    let lookup = "'shop' in getattr(found := importlib.metadata.entry_points(), 'groups', found)";
    let tests = [("rate", "rates.VAT"), ("label", "labels.A"), ("lookup", lookup)];
    write_tests(&project, "importlib.metadata, labels, rates", &tests);
    select(&project, Change::default()).exits(0);
    assert_eq!(select(&project, Change::default()).exits(0).ran, [""; 0]);

    project.scratch.write("site-packages/rates.py", "VAT = 0");
    project.scratch.write(record, "rates.py,sha256=0,7\n");
    assert!(caught(&project, Change::default()).contains(&"rate".into()));
    project.scratch.write("beside/labels.py", "A = 0");
    assert!(caught(&project, Change::default()).contains(&"label".into()));
    project.scratch.write(entry_points, "");
    assert!(caught(&project, Change::default()).contains(&"lookup".into()));
}

#[test]
#[ignore = "needs pytest"]
fn existence_modes_and_links_count_and_what_a_test_makes_for_itself_does_not() {
    let project = python();
    project.write(".gitignore", "files/\n*.db\n").write("files/logo", "");
    project.write("files/old/value", "1").write("files/new/value", "");
    project.write("files/tool.py", "#!/usr/bin/env python3\n");
    let files = project.path().join("files");
    fs::set_permissions(files.join("tool.py"), fs::Permissions::from_mode(0o755)).unwrap();
    symlink("old", files.join("latest")).unwrap();
    let tests = [
        ("exists", "os.path.exists('files/logo')"),
        ("link", "open('files/latest/value').read()"),
        ("mode", "subprocess.call(['files/tool.py']) == 0"),
        ("database", "sqlite3.connect('a.db').execute('create table if not exists t (n)')"),
        ("temporary", "tempfile.NamedTemporaryFile(dir='.', prefix='passing').read() == b''"),
    ];
    write_tests(&project, "os, sqlite3, subprocess, tempfile", &tests);
    select(&project, Change::default()).exits(0);
    assert_eq!(select(&project, Change::default()).exits(0).ran, [""; 0]);

    fs::remove_file(files.join("logo")).unwrap();
    fs::remove_file(files.join("latest")).unwrap();
    symlink("new", files.join("latest")).unwrap();
    fs::set_permissions(files.join("tool.py"), fs::Permissions::from_mode(0o644)).unwrap();
    assert_eq!(caught(&project, Change::default()), ["exists", "link", "mode"]);
}

#[test]
#[ignore = "needs pytest"]
fn a_test_runs_when_a_fixture_that_it_declares_or_asks_for_resolves_to_another() {
    let project = python();
    let fixtures = "import pytest\n\
        @pytest.fixture(name='user')\ndef guest(): return True\n\
        @pytest.fixture(name='user')\ndef nobody(): return False\n";
    project.write("users.py", fixtures).write("conftest.py", "from users import guest\n");
    project.write("tests/conftest.py", "import users\n").write(
        "tests/test_it.py",
        "from probe import step\n\
         def test_declares(user): step('declares'); assert user\n\
         def test_asks(request): step('asks'); assert request.getfixturevalue('user')\n\
         def test_other(): step('other')\n",
    );
    select(&project, Change::default()).exits(0);
    assert_eq!(select(&project, Change::default()).exits(0).ran, [""; 0]);
    project.write("tests/conftest.py", "import users\nfrom users import nobody\n");
    let ran = caught(&project, Change::default());
    assert!(ran.starts_with(&["asks".into(), "declares".into()]), "{ran:?}");
}

#[test]
#[ignore = "needs pytest"]
fn a_new_module_exposes_every_test_only_if_an_import_may_find_it_or_it_acts() {
    let project = python();
    let app = "try:\n    from .fast import SPEED\nexcept ImportError:\n    SPEED = 1\n";
    project.write("shop/__init__.py", app);
    write_tests(&project, "shop", &[("speed", "shop.SPEED"), ("other", "True")]);
    select(&project, Change::default()).exits(0);

    project.write("shop/slow.py", "SPEED = 0\n").write("examples/demo.py", "print(1)\n");
    assert_eq!(project.selected(), [""; 0]);
    project.write("shop/slow.py", "print(1)\n");
    assert_eq!(project.selected().len(), 2);
    fs::rename(project.path().join("shop/slow.py"), project.path().join("shop/fast.py")).unwrap();
    project.write("shop/fast.py", "SPEED = 0\n");
    assert_eq!(caught(&project, Change::default()), ["other", "speed"]);
}

#[test]
#[ignore = "needs pytest"]
fn an_annotation_counts_where_a_loader_may_have_read_it() {
    let project = python();
    let conftest = "import importlib.machinery as machinery, importlib.util as util, sys\n\
        class Checking(machinery.SourceFileLoader):\n    \
            def source_to_code(self, text, path):\n        \
                return compile(text.replace(b'-> str: return 1', b': return 0'), path, 'exec')\n\
        spec = util.spec_from_loader('shop', Checking('shop', __file__.replace('conftest', 'shop')))\n\
        sys.modules['shop'] = util.module_from_spec(spec)\n\
        spec.loader.exec_module(sys.modules['shop'])\n";
    project.write("conftest.py", conftest).write("shop.py", "def price() -> int: return 1\n");
    write_tests(&project, "shop", &[("price", "shop.price()")]);
    select(&project, Change::default()).exits(0);
    project.edit("shop.py", "int", "str");
    assert_eq!(caught(&project, Change::default()), ["price"]);
}
