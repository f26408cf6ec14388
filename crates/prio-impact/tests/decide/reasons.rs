//! Each reason to keep one test. A test that a case does not name is left out.

use prio_impact::{Input, Owner, Past, Reason, Step, TraceLevel, Use};

use crate::project::{Project, enters, reads};

const PRICE_BY_RATE: &str =
    "price: Reached: enters `price`, which uses `RATE`, which changed in `shop.py`";

fn spawns() -> Use<u32> {
    Use::Unseen("starts a process".into())
}

#[test]
fn a_test_is_left_out_when_nothing_that_it_depends_on_has_changed() {
    for project in [
        Project::shop(),
        Project::shop().edit("shop.py", "RATE = 2", "RATE  = 2  # Gross."),
        Project::shop().edit("shop.py", "return 0", "return 1"),
        Project::shop().add("README.md", "A shop"),
        Project::shop().with(|shop| shop.config.ignore.push("shop.py")).remove("shop.py"),
    ] {
        let selection = project.selection();
        assert_eq!(project.kept_by(&selection), [""; 0]);
        assert!(matches!(selection.reason(0), Reason::Unreached));
    }
}

#[test]
fn an_edit_to_code_reaches_the_tests_that_enter_or_name_it() {
    Project::shop()
        .edit("shop.py", "'net'", "'gross'")
        .keeps(&["label: Reached: enters `label`, which changed in `shop.py`"]);
    Project::shop().edit("shop.py", "RATE = 2", "RATE = 3").keeps(&[PRICE_BY_RATE]);
    Project::shop()
        .also("label", enters("shop.py", 6))
        .edit("shop.py", "return 0", "return 1")
        .keeps(&["label: Reached: enters `unused`, which changed in `shop.py`"]);
}

#[test]
fn a_chain_has_typed_steps() {
    let selection = Project::shop().edit("shop.py", "RATE = 2", "RATE = 3").selection();
    let Reason::Reached(chain) = selection.reason(1) else { panic!("`price` is not reached") };
    assert_eq!(chain.steps(), [Step::Enters("price".into()), Step::Uses("RATE".into())]);
    assert_eq!(chain.changed_in(), Some("shop.py"));
}

#[test]
fn an_edit_in_the_own_file_of_a_test_makes_it_an_edited_one() {
    Project::shop()
        .edit("test_shop.py", "shop.label()", "shop.label() == 'net'")
        .keeps(&["label: Edited: enters `test_label`, which changed in `test_shop.py`"]);
}

#[test]
fn an_edit_to_a_module_reaches_those_that_hold_it_whole() {
    let project = Project::shop().file("plugin.py", "NAME = 1\n");
    for (used, to, expected) in [
        (
            Use::ReadsNames("plugin.py".into()),
            "= 2",
            "reads the names of `plugin.py`, which uses `NAME`, which changed in `plugin.py`",
        ),
        (
            Use::Loads("plugin.py".into()),
            "= 2",
            "is the first to import `plugin.py`, which changed",
        ),
        (Use::Within("plugin.py".into()), "= (", "depends on all of `plugin.py`, which changed"),
    ] {
        let project = project.clone().also("label", used).edit("plugin.py", "= 1", to);
        project.reaches(&[&format!("label: Reached: {expected}")]);
    }
}

#[test]
fn a_changed_input_reaches_the_tests_that_read_it() {
    Project::shop()
        .also("price", reads("rates.csv"))
        .edit("rates.csv", "1", "3")
        .reaches(&["price: Reached: depends on `rates.csv`, which changed"]);
    Project::shop()
        .also("price", Use::Reads(Input::Folder("data".into())))
        .add("data/new.csv", "")
        .keeps(&["price: Reached: depends on the list of files in `data/`, which changed"]);
    Project::shop()
        .file("de.po", "msgid 'a'")
        .also("label", reads("de.mo"))
        .edit("de.po", "'a'", "'b'")
        .reaches(&["label: Reached: depends on `de.mo`, which changed"]);
}

#[test]
fn a_setting_that_was_absent_is_named_once_it_is_there() {
    let project = Project::shop().also("price", Use::Reads(Input::Setting("the locale".into())));
    project.keeps(&[]);
    project
        .with(|shop| _ = shop.environment.insert("the locale".into(), "de".into()))
        .keeps(&["price: Reached: depends on the locale, which changed"]);
}

#[test]
fn work_that_was_done_once_counts_for_all_that_use_its_code() {
    let table = "rates.csv";
    Project::shop().work(Owner::Statement("shop.py".into(), 1), reads(table)).edit(table, "1", "3").reaches(&[
        "price: Reached: enters `price`, which uses `RATE`, which depends on `rates.csv`, which changed",
    ]);
    let by_label = "label: Reached: enters `label`, which depends on `rates.csv`, which changed";
    for owner in [Owner::Memoizer("shop.py".into(), 3), Owner::Cache("shop.py".into(), 3)] {
        Project::shop().work(owner, reads(table)).edit(table, "1", "3").reaches(&[by_label]);
    }
}

#[test]
fn only_a_cache_counts_for_a_caller_that_did_not_enter_it() {
    let project = Project::shop()
        .file("menu.py", "import shop\ndef menu(): return shop.label()\n")
        .test("menu", [enters("menu.py", 2)])
        .edit("rates.csv", "1", "3");
    let cache = project.clone().work(Owner::Cache("shop.py".into(), 3), reads("rates.csv"));
    let memoizer = project.work(Owner::Memoizer("shop.py".into(), 3), reads("rates.csv"));
    assert!(cache.direct_selection().keeps(1));
    assert!(!memoizer.direct_selection().keeps(1));
}

#[test]
fn under_coverage_a_function_counts_for_all_that_mention_it() {
    let project = Project::empty()
        .file("a.py", "def inner():\n    return 1\ndef outer():\n    return inner()\n")
        .test("outer", [enters("a.py", 4)])
        .edit("a.py", "return 1", "return 2");
    project.keeps(&[]);
    project
        .with(|project| project.observed.level = TraceLevel::Coverage)
        .keeps(&["outer: Reached: enters `outer`, which uses `inner`, which changed in `a.py`"]);
}

#[test]
fn a_docstring_reaches_the_tests_that_read_descriptions_and_exposes_its_users() {
    Project::shop()
        .file("manual.py", "import shop\ndef manual(): return shop.label.__doc__\n")
        .test("manual", [enters("manual.py", 2)])
        .edit("shop.py", "Names a price", "Labels a price")
        .keeps(&["label: Exposed: is exposed: enters `test_label`, which uses `label`, which changed in `shop.py`", "manual: ReadsDescriptions: reads descriptions, and enters `manual`, which uses `label`, which changed in `shop.py`"]);
}

#[test]
fn what_no_trace_shows_keeps_a_test_until_its_dependencies_are_declared() {
    let project = Project::shop().also("price", spawns());
    project.keeps(&["price: Unseen: starts a process"]);
    let project = project.with(|shop| shop.config.depends.push(("rates.csv", "price")));
    project.keeps(&[]);
    project
        .edit("rates.csv", "1", "3")
        .keeps(&["price: Declared: depends on `rates.csv` by prio.toml, which changed"]);
}

#[test]
fn what_a_statement_did_unseen_keeps_the_tests_that_use_its_name() {
    Project::shop()
        .work(Owner::Statement("shop.py".into(), 1), spawns())
        .keeps(&["price: Reached: enters `price`, which uses `RATE`, which starts a process"]);
}

#[test]
fn the_smallest_test_shows_that_an_edited_module_still_loads() {
    let imports = Use::Imports("shop.py".into());
    let project = Project::empty()
        .file("shop.py", "def price(): return 1\ndef unused(): return 0\n")
        .test("large", [imports.clone(), enters("shop.py", 1)])
        .test("small", [imports]);
    project
        .clone()
        .edit("shop.py", "return 0", "return 2")
        .keeps(&["small: LoadsModule: shows that `shop.py` still loads"]);
    project
        .edit("shop.py", "return 1", "return 2")
        .keeps(&["large: Reached: enters `price`, which changed in `shop.py`"]);
}

#[test]
fn history_and_config_keep_a_test_whatever_the_change() {
    Project::shop()
        .past("new", Past::New)
        .keeps(&["new: Untraced: has no trace of a pass on this code"]);
    Project::shop()
        .past("label", Past::FailedLastTime)
        .keeps(&["label: FailedLastTime: failed last time"]);
    Project::shop().past("label", Past::UnclearedFailure).keeps(&[
        "label: UnclearedFailure: has not passed in the runner's own order since it failed",
    ]);
    Project::shop()
        .with(|shop| shop.config.always_run.push("price"))
        .past("price", Past::FailedLastTime)
        .edit("shop.py", "RATE = 2", "RATE = 3")
        .keeps(&["price: AlwaysRuns: always runs"]);
}

#[test]
fn a_test_that_never_runs_is_left_out_though_it_has_no_trace() {
    let selection = Project::shop().past("absent", Past::NeverRuns).selection();
    assert!(matches!(selection.reason(0), Reason::NeverRuns));
    assert!(!selection.keeps(0));
}

#[test]
fn a_file_that_changed_during_the_run_keeps_its_tests() {
    Project::shop().with(|shop| _ = shop.observed.unsettled.insert("shop.py".into())).keeps(&[
        "label: Reached: depends on all of `shop.py`, which changed",
        "price: Reached: depends on all of `shop.py`, which changed",
    ]);
}

#[test]
fn a_version_does_not_reach_those_that_read_all_names_of_its_module() {
    let project = Project::empty()
        .file("app.py", "__version__ = '1'\ndef banner(): return __version__\n")
        .test("banner", [enters("app.py", 2)])
        .test("framework", [Use::ReadsNames("app.py".into())]);
    project.edit("app.py", "'1'", "'2'").keeps(&[
        "banner: Reached: enters `banner`, which uses `__version__`, which changed in `app.py`",
    ]);
}

#[test]
fn a_constructor_is_idle_when_its_class_is() {
    let code = "export class Cart { constructor() { this.size = 1 } }\n";
    let project = Project::empty()
        .file("cart.js", code)
        .test("idle", [Use::EntersAllBut("cart.js".into(), vec!["Cart".into()])])
        .test("makes", [Use::EntersAllBut("cart.js".into(), Vec::new())]);
    project
        .edit("cart.js", "= 1", "= 2")
        .keeps(&["makes: Reached: enters `Cart.constructor`, which changed in `cart.js`"]);
}
