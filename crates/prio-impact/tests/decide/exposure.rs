//! What exposes tests that a change does not reach, and the evidence that narrows it.

use prio_impact::{Cause, Use};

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
    let mark = "import pytest\nslow = pytest.mark.skip()\n";
    let typed = "import typing\nif typing.TYPE_CHECKING:\n  import json\n";
    let model = "import orm\nclass A(orm.Model):\n  size = 1\n";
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
        ("A = []\nA.append(1)", "A = []\nA.append(2)", None),
        ("A = {}\nA[1] = 1", "A = {}\nA[1] = 2", None),
        ("A = make()\nA.append(1)", "A = make()\nA.append(2)", Some("ActsOnLoad")),
        ("A = []\nA = make()\nA += [1]", "A = []\nA = make()\nA += [2]", Some("ActsOnLoad")),
        ("B = 1\nA = []\nA.append(make(B))", "B = 2\nA = []\nA.append(make(B))", None),
        (mark, &format!("{mark}@slow\ndef test_it(): pass"), None),
        ("slow = make()", "slow = make()\n@slow\ndef test_it(): pass", Some("ActsOnLoad")),
        (typed, &format!("{typed}  import gevent.monkey"), None),
        (model, &format!("{model}  def save(self): pass"), Some("ActsOnLoad")),
        (
            &format!("B = 1\n{model}  most = B"),
            &format!("B = 2\n{model}  most = B"),
            Some("LoadingReached"),
        ),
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

#[test]
fn what_is_known_of_a_framework_counts_only_for_a_version_that_the_tracer_knows() {
    let form =
        "from django import forms\nclass A(forms.Form):\n  a = forms.CharField(max_length=1)";
    let project = with_module(form).edit("app.py", "length=1", "length=2");
    assert_eq!(cause(&project).as_deref(), Some("ActsOnLoad"));
    let known = project.with(|it| _ = it.observed.insight.frameworks.insert("django".into()));
    assert_eq!(cause(&known), None);
}

#[test]
fn a_view_reaches_all_users_of_its_urls_unless_django_is_known() {
    let urls = "from django.urls import path\nVIEW = 1\nurlpatterns = [path('a', VIEW)]\n";
    let project = Project::empty()
        .file("urls.py", urls)
        .test("resolves", [Use::Resolves("urls.py".into(), 3)])
        .test("reverses", [Use::Names("urls.py".into(), "urlpatterns".into())])
        .edit("urls.py", "= 1", "= 2");
    assert_eq!([0, 1].map(|test| project.selection().keeps(test)), [true, true]);
    let known = project.with(|it| _ = it.observed.insight.frameworks.insert("django".into()));
    assert_eq!([0, 1].map(|test| known.selection().keeps(test)), [true, false]);
}

#[test]
fn a_module_that_a_test_loads_and_that_may_now_fail_to_exposes_all_its_users() {
    let project = with_module("A = 1").also("label", Use::Loads("app.py".into()));
    assert!(!project.clone().edit("app.py", "A = 1", "A = 2").selection().keeps(0));
    assert!(project.edit("app.py", "A = 1", "A = B").selection().keeps(0));
}

#[test]
fn an_example_exposes_only_the_code_that_names_its_folder() {
    let project =
        Project::shop().file("examples/a/in.xml", "1").edit("examples/a/in.xml", "1", "2");
    project.keeps(&[]);
    let listed = project.clone().also("price", reads("examples/b.xml"));
    assert_eq!(cause(&listed).as_deref(), Some("UnreadFile"));
    let named = project
        .file("app.py", "def run(): return in_c('examples/a/in.xml')\n")
        .test("app", [enters("app.py", 1)]);
    assert_eq!([0, 1, 2].map(|test| named.selection().keeps(test)), [true, false, false]);
}

#[test]
fn only_what_is_plainly_no_data_is_advised_to_be_ignored() {
    for (path, is_advised) in [
        ("scripts/release.sh", true),
        (".yamllint", true),
        (".env.test", false),
        ("rates.csv", false),
        ("app/.rules", false),
    ] {
        assert_eq!(
            Cause::UnreadFile(path.into()).remedy().contains("ignore"),
            is_advised,
            "{path}"
        );
    }
}
