//! What exposes tests that a change does not reach, and the evidence that narrows it.

use crate::project::{Project, enters, reads, variant};

/// The first cause that exposes every test. It checks that `direct` heeds none of them.
fn cause(project: &Project) -> Option<String> {
    let selection = project.selection();
    assert!(selection.keeps_all().iter().all(|cause| cause.is_exposure()));
    Some(variant(selection.keeps_all().first()?))
}

/// The shop, with a module that one more test has entered.
fn with_module(text: &str) -> Project {
    let text = format!("def run(): return 1\n{text}\n");
    Project::shop().file("app.py", &text).test("app", [enters("app.py", 1)])
}

#[test]
fn code_that_may_act_as_it_loads_exposes_every_test() {
    let registry = "class Base:\n  def __init_subclass__(cls): pass\n";
    for (old, new, expected) in [
        ("A = 1", "A = 2", None),
        ("A = 1", "A = 1\ndef new(): pass", None),
        ("A = 1", "A = 1\nimport json", None),
        ("A = 1", "A = 1\nimport shop", None),
        ("A = 1", "A = 1\nimport gevent.monkey", Some("ActsOnLoad")),
        ("A = Column(1)", "A = Column(2)", Some("ActsOnLoad")),
        ("A = 1\nsetup()", "A = 1", Some("ActsOnLoad")),
        ("one()\nother()", "other()\none()", Some("ActsOnLoad")),
        ("A = 1\nsetup(A)", "A = 2\nsetup(A)", Some("LoadingReached")),
        ("class Base: pass", "class Base: pass\nclass A(Base): pass", None),
        ("import orm", "import orm\nclass A(orm.Model): pass", Some("ActsOnLoad")),
        (registry, &format!("{registry}class A(Base): pass"), Some("ActsOnLoad")),
        ("A = 1", "A = (", Some("ActsOnLoad")),
    ] {
        let project = with_module(old).edit("app.py", old, new);
        assert_eq!(cause(&project).as_deref(), expected, "{new}");
    }
}

#[test]
fn a_file_of_code_that_comes_or_goes_exposes_every_test_unless_it_holds_tests() {
    assert_eq!(cause(&Project::shop().add("plugin.py", "")).as_deref(), Some("File"));
    let unloaded = Project::shop().file("tool.py", "A = 1");
    assert_eq!(cause(&unloaded.clone().remove("tool.py")).as_deref(), Some("File"));
    unloaded.edit("tool.py", "1", "2").keeps(&[]);
    Project::shop().add("test_more.py", "").keeps(&[]);
}

#[test]
fn a_removed_definition_exposes_those_whose_text_names_it() {
    let removed = |project: Project| project.edit("shop.py", "def unused(): return 0\n", "");
    assert!(!removed(with_module("A = 1")).selection().keeps(0));

    let by_string = Project::shop()
        .file("app.py", "def run(): return find('unused')\n")
        .test("app", [enters("app.py", 1)]);
    assert!(removed(by_string).selection().keeps(0));

    let by_data = Project::shop().file("jobs.yml", "daily: shop.unused");
    assert_eq!(cause(&removed(by_data)).as_deref(), Some("File"));
}

#[test]
fn edited_data_exposes_those_who_name_it_and_else_every_test() {
    let read = Project::shop().also("price", reads("rates.csv")).edit("rates.csv", "1", "3");
    assert_eq!(cause(&read).as_deref(), Some("File"));

    let named = read
        .file("app.py", "def run(): return in_c('rates.csv')\n")
        .test("app", [enters("app.py", 1)]);
    let mut selection = named.selection();
    assert!(selection.reason(0).is_exposure());
    assert_eq!([0, 1, 2].map(|test| selection.keeps(test)), [true, false, true]);
    selection.leave_out_exposed();
    assert_eq!([0, 1, 2].map(|test| selection.keeps(test)), [false, false, true]);
}
