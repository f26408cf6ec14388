//! Each reason to keep one test. A test that a case does not name is left out.

use prio_impact::{Cause, Input, Owner, Past, Reason, Step, TraceLevel, Use};

use crate::project::{Project, enters, reads};

const PRICE_BY_RATE: &str = "price: Reached: `RATE` changed in `shop.py`, and reaches `price`";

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
        .keeps(&["label: Reached: `label` changed in `shop.py`"]);
    Project::shop().edit("shop.py", "RATE = 2", "RATE = 3").keeps(&[PRICE_BY_RATE]);
    Project::shop()
        .also("label", enters("shop.py", 6))
        .edit("shop.py", "return 0", "return 1")
        .keeps(&["label: Reached: `unused` changed in `shop.py`"]);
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
        .keeps(&["label: Edited: `test_label` changed in `test_shop.py`"]);
}

#[test]
fn an_edit_to_a_module_reaches_those_that_hold_it_whole() {
    let project = Project::shop().file("plugin.py", "NAME = 1\n");
    for (used, to, expected) in [
        (
            Use::ReadsNames("plugin.py".into()),
            "= 2",
            "`NAME` changed in `plugin.py`, and reaches the readers of `plugin.py`",
        ),
        (Use::Loads("plugin.py".into()), "= 2", "`plugin.py` changed"),
        (
            Use::Loads("plugin.py".into()),
            "= 1  # Only the runner knows if it loads.",
            "`plugin.py` changed",
        ),
        (Use::Within("plugin.py".into()), "= (", "`plugin.py` changed"),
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
        .reaches(&["price: Reached: `rates.csv` changed"]);
    Project::shop()
        .also("price", Use::Reads(Input::Folder("data".into())))
        .add("data/new.csv", "")
        .keeps(&["price: Reached: the list of files in `data/` changed"]);
    Project::shop()
        .file("de.po", "msgid 'a'")
        .also("label", reads("de.mo"))
        .edit("de.po", "'a'", "'b'")
        .reaches(&["label: Reached: `de.mo` changed"]);
}

#[test]
fn a_setting_that_was_absent_is_named_once_it_is_there() {
    let project = Project::shop().also("price", Use::Reads(Input::Setting("the locale".into())));
    project.keeps(&[]);
    project
        .with(|shop| _ = shop.environment.insert("the locale".into(), "de".into()))
        .keeps(&["price: Reached: the locale changed"]);
}

#[test]
fn work_that_was_done_once_counts_for_all_that_use_its_code() {
    let table = "rates.csv";
    Project::shop()
        .work(Owner::Statement("shop.py".into(), 1), reads(table))
        .edit(table, "1", "3")
        .reaches(&["price: Reached: `rates.csv` changed, and reaches `price` through `RATE`"]);
    for owner in [Owner::Memoizer("shop.py".into(), 3), Owner::Cache("shop.py".into(), 3)] {
        let project = Project::shop().work(owner, enters("shop.py", 6));
        let project = project.edit("shop.py", "return 0", "return 1");
        project.keeps(&[
            "label: Exposed: `unused` changed in `shop.py`, and reaches `label` (exposed)",
        ]);
        project.reaches(&[]);
        assert_eq!(project.selection().causes_of(0), [Cause::SharedWork("label".into())]);
    }
}

#[test]
fn only_a_cache_counts_for_a_caller_that_did_not_enter_it() {
    let project = Project::shop()
        .file("menu.py", "import shop\ndef menu(): return shop.label()\n")
        .test("menu", [enters("menu.py", 2)])
        .edit("shop.py", "return 0", "return 1");
    let cache = project.clone().work(Owner::Cache("shop.py".into(), 3), enters("shop.py", 6));
    let memoizer = project.work(Owner::Memoizer("shop.py".into(), 3), enters("shop.py", 6));
    assert!(cache.selection().keeps(1));
    assert!(!memoizer.selection().keeps(1));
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
        .keeps(&["outer: Reached: `inner` changed in `a.py`, and reaches `outer`"]);
}

#[test]
fn a_docstring_concerns_only_its_users_for_whom_a_description_was_read() {
    let edited = Project::shop().edit("shop.py", "Names a price", "Labels a price");
    edited.keeps(&[]);
    edited.clone().also("price", Use::Describes).keeps(&[]);
    edited.also("label", Use::Describes).keeps(&[
        "label: Exposed: `label` changed in `shop.py`, and reaches `test_label` (exposed)",
    ]);
    Project::shop()
        .file("manual.py", "import shop\ndef manual(): return shop.label.__doc__\n")
        .test("manual", [enters("manual.py", 2)])
        .edit("shop.py", "Names a price", "Labels a price")
        .keeps(&["manual: ReadsDescriptions: the description of `label` changed in `shop.py`, and reaches `manual`"]);
}

#[test]
fn what_no_trace_shows_keeps_a_test_until_its_dependencies_are_declared() {
    let project = Project::shop().also("price", spawns());
    project.keeps(&["price: Unseen: starts a process"]);
    let project = project.with(|shop| shop.config.depends.push(("rates.csv", "price")));
    project.keeps(&[]);
    project
        .edit("rates.csv", "1", "3")
        .keeps(&["price: Declared: `rates.csv` changed, and prio.toml names this test"]);
}

#[test]
fn what_a_statement_did_unseen_keeps_the_tests_that_use_its_name() {
    Project::shop()
        .work(Owner::Statement("shop.py".into(), 1), spawns())
        .keeps(&["price: Reached: `RATE` starts a process, and reaches `price`"]);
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
        .keeps(&["small: LoadsModule: `shop.py` changed, and this test shows that it loads"]);
    project
        .edit("shop.py", "return 1", "return 2")
        .keeps(&["large: Reached: `price` changed in `shop.py`"]);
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
    Project::shop()
        .with(|shop| _ = shop.observed.unsettled.insert("shop.py".into()))
        .keeps(&["label: Reached: `shop.py` changed", "price: Reached: `shop.py` changed"]);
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
        .keeps(&["makes: Reached: `Cart.constructor` changed in `cart.js`"]);
}
