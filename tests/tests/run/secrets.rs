//! No literal, command line or value of a variable is kept or shown.
//!
//! The check knows no rule of prio's. It plants made-up tokens, and searches every byte that prio
//! writes or prints for them.

mod go_test;
mod javascript;
mod nextest;
mod planted;

use std::fs;

use self::planted::{PRIVATE, Planted, TRACKED};
use crate::project::Project;
use crate::suites::python;

const PYTHON: &str = r#""""WORD"""
import importlib, os, typing  # WORD
import pytest

__all__ = ["WORD", "planted"]
PLAIN = 'WORD'
DOTTED, PAIR = "WORD.WORD.WORD", "WORD:WORD"
BYTES, RAW, PIN = b"WORD.WORD", r'''WORD.WORD''', NUMBER
JOINED = "WORD." "WORD.WORD" f"WORD.WORD{PIN}WORD.WORD"
URL = {"https://WORD:WORD@example.invalid": ("WORD", NUMBER.5)}
os.environ["MADE_UP"] = "WORD"
"WORD".lower()
NUMBER + PIN
assert PLAIN != "WORD", 'WORD'
assert PIN > NUMBER - 10**20  # WORD
assert PIN  # WORD
if PLAIN == "WORD" or PIN == NUMBER:
    del os.environ["WORD"]
elif PIN == -NUMBER:
    raise SystemExit("WORD")
elif (PIN  # WORD
      == 0):
    pass
for letter in "WORD":
    pass
while PLAIN in {"WORD"}:
    pass
try:
    __import__("WORD")
except ImportError if "WORD" else OSError:
    pass


class Box:
    "WORD"
    kind: typing.Literal["WORD"] = "WORD"

    def get(self, key: "typing.Annotated[str, 'WORD']" = "WORD.WORD") -> "WORD.WORD":
        return getattr(self, "WORD", "WORD") or hasattr(self, "WORD%s" % key)


@pytest.mark.usefixtures("WORD")
def never(request):
    request.getfixturevalue("WORD")
    importlib.import_module("WORD.WORD" + PLAIN)
    importlib.import_module(f".WORD{PLAIN}")
    setattr(Box, "WORD", lambda: "WORD.WORD")


def planted():
    return Box().get()
"#;
const PYTHON_MODULES: [&str; 3] = ["tracked.py", "ignored.py", "untracked.py"];

fn planted_python(test: &str) -> Planted {
    let planted = Planted::new(python());
    let imports = "import os, subprocess\nimport ignored, tracked, untracked\n";
    let calls =
        "def test_calls():\n    ignored.planted(), tracked.planted(), untracked.planted()\n";
    planted.write("test_calls.py", &format!("{imports}{calls}"), TRACKED);
    planted.write("test_more.py", &format!("{imports}def test_more():\n{test}\n"), TRACKED);
    let option = "def pytest_addoption(parser):\n    parser.addoption('--key', default='WORD')\n";
    planted.write("conftest.py", option, TRACKED);
    planted.write("pytest.ini", "[pytest]\npythonpath = .\nmarkers = WORD\n", PRIVATE);
    planted.write_modules("*.py", PYTHON);
    planted
}

#[test]
#[ignore = "needs pytest"]
fn no_token_of_a_python_project_is_kept() {
    let test =
        "    try:\n        __import__(os.environ['TOKEN'])\n    except ImportError:\n        pass";
    let mut planted = planted_python(test);
    planted.set_args(&["--key=WORD", "-o", "junit_suite_name=WORD", "-W", "ignore:WORD"]);
    planted.assert_nothing_is_kept(&PYTHON_MODULES, "planted");
    assert!(!planted.found(&TRACKED).is_empty(), "coverage has the text of what git tracks");
}

#[test]
#[ignore = "needs pytest"]
fn no_token_of_a_command_that_python_starts_is_kept() {
    let test = r#"    token = os.environ["TOKEN"]
    os.system(f"KEY={token} true {token}")
    os.system(f"KEY='a {token}' OTHER=a/{token} true")
    subprocess.run(f"KEY={token} true", shell=True)
    subprocess.run(["env", f"KEY={token}", "true", token], env={**os.environ, "KEY": token})"#;
    planted_python(test).assert_nothing_is_kept(&[], "planted");
}

#[test]
#[ignore = "needs pytest"]
fn without_git_coverage_keeps_no_text() {
    let planted = planted_python("    pass");
    fs::remove_dir_all(planted.project.path().join(".git")).unwrap();
    planted.exercise(&["--coverage"], &PYTHON_MODULES);
    planted.assert_lacks(&[PRIVATE, TRACKED].concat());
}

#[test]
#[ignore = "needs pytest"]
fn a_package_that_was_missing_is_named_once_it_is_there() {
    let mut project = python();
    let test =
        "def test_it():\n    try:\n        import extra\n    except ImportError:\n        pass\n";
    project.write("test_it.py", test).write("test_other.py", "def test_other(): pass\n");
    project.commit();
    project
        .runner
        .splice(..0, ["env".into(), format!("PYTHONPATH={}", project.scratch_file("site"))]);
    project.run(&["--select"]).exits(0);
    project.run(&["--select"]).exits(0).says("ran 0 tests");
    project
        .scratch
        .write("site/extra.py", "")
        .write("site/extra-1.dist-info/RECORD", "extra.py,,\n");
    project.run(&["--select"]).exits(0).says("ran 2 tests").says("the package `extra`");
    project.run(&["--select"]).exits(0).says("ran 0 tests");
}

/// Coverage from another tool, in which the test `a` runs `tracked.py` and `b` an ignored module.
fn with_imported_coverage() -> Planted {
    let planted = Planted::new(Project::new(&[]));
    let module = "def one():\n    return 'WORD'\n\ndef two():\n    return 2\n";
    std::os::unix::fs::symlink("ignored.py", planted.project.path().join("link.py")).unwrap();
    planted.write_modules("*.py", module);
    let mut lcov = String::new();
    for (test, path) in [("a", "tracked"), ("b", "ignored"), ("b", "untracked"), ("b", "link")] {
        lcov += &format!("TN:{test}\nSF:{path}.py\nDA:2,1\nend_of_record\n");
    }
    planted.project.scratch.write("lcov.info", lcov);
    planted.prio(&["record", &planted.project.scratch_file("lcov.info")]);
    planted
}

#[test]
fn imported_coverage_keeps_no_untracked_text_and_vouches_only_while_that_stays_the_same() {
    let planted = with_imported_coverage();
    planted.assert_lacks(&PRIVATE);
    let project = &planted.project;
    assert_eq!(project.prio(&["select"]).ok(), "");
    project.edit("tracked.py", "return '", "return 'more");
    assert_eq!(project.prio(&["select"]).ok(), "a\n");
    project.git(&["checkout", "tracked.py"]);
    for path in ["ignored.py", "untracked.py"] {
        project.edit(path, "return 2", "return 3");
        let selected = project.prio(&["select"]);
        assert!(selected.stderr.contains(&format!("`{path}` changed")), "{selected:?}");
        assert_eq!(selected.ok().lines().count(), 2);
        project.edit(path, "return 3", "return 2");
    }
}
