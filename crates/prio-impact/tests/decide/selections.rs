//! What a selection says beside its reasons, and the ways to come by one.

use prio_impact::{
    Candidate, Changes, Edit, Past, Reach, Reason, Selection, Texts, Use, decide, decide_each,
    reached_test_uses_what_others_alter, tests_that_alter_what_is_used,
};

use crate::project::{Project, enters};

fn edit(path: &str, old: &str, new: &str) -> Edit {
    Edit { path: path.into(), old: Some(old.into()), new: Some(new.into()) }
}

#[test]
fn only_a_trace_shows_that_a_test_is_reached_or_unreached() {
    let selection = Project::shop()
        .past("new", Past::New)
        .past("old", Past::Passed)
        .test("unseen", [Use::Unseen("starts a process".into())])
        .edit("shop.py", "RATE = 2", "RATE = 3")
        .selection();
    assert_eq!(
        [0, 1, 2, 3, 4].map(|test| selection.reach(test)),
        [Reach::Unreached, Reach::Reached, Reach::Unknown, Reach::Reached, Reach::Unknown]
    );
}

#[test]
fn a_place_is_near_if_it_changed_or_names_what_did() {
    let selection = Project::empty()
        .file("a.py", "BASE = 1\nRATE = BASE\ndef far(): return RATE\ndef near(): return BASE\n")
        .test("far", [enters("a.py", 3)])
        .test("near", [enters("a.py", 4)])
        .edit("a.py", "BASE = 1", "BASE = 2")
        .selection();
    assert_eq!([selection.places_of(0), selection.places_of(1)], [[0], [1]]);
    let places = selection.places().iter().map(|place| (place.path.as_str(), place.is_near));
    assert_eq!(Vec::from_iter(places), [("a.py", false), ("a.py", true)]);
}

#[test]
fn one_decision_serves_any_list_of_tests() {
    let project = Project::shop().edit("shop.py", "RATE = 2", "RATE = 3");
    let decisions = project.decisions();
    assert!(decisions.for_tests(&[Candidate::passed("label")], &()).places().is_empty());
    let renamed = Candidate { id: "shop.price", traced_as: "price", past: Past::Passed };
    assert!(matches!(decisions.for_tests(&[renamed], &()).reason(0), Reason::Reached(_)));
}

#[test]
fn a_changed_function_that_no_test_runs_is_named_unless_a_failed_test_may_run_it() {
    let project = Project::shop().edit("shop.py", "return 0", "return 1\ndef added(): pass");
    assert_eq!(
        project.selection().untested_functions().unwrap().to_string(),
        "changed, and run by no traced test: `shop.py::unused`"
    );
    let selection = project.past("broken", Past::FailedLastTime).selection();
    assert!(selection.untested_functions().is_none());
}

#[test]
fn leaving_out_the_core_keeps_the_tests_that_have_another_place() {
    let mut project = Project::empty()
        .file("a.py", "def core(): return 1\ndef rare(): return 2\n")
        .test("a", [enters("a.py", 1), enters("a.py", 2)])
        .test("b", [enters("a.py", 1)])
        .edit("a.py", "return 1", "return 3")
        .edit("a.py", "return 2", "return 4");
    let mut selection = project.selection();
    selection.leave_out_core();
    assert!(selection.keeps(0) && !selection.keeps(1));
    assert!(matches!(selection.reason(1), Reason::OnlyCore));

    project = project.test("c", []);
    let mut selection = project.selection();
    selection.leave_out_core();
    assert!(selection.keeps(1), "two tests of three make no core");
}

#[test]
fn parts_of_a_suite_join_with_their_own_places_and_reasons() {
    let ids = ["label", "other", "price"].map(Candidate::passed);
    let rate = Project::shop().edit("shop.py", "RATE = 2", "RATE = 3").decisions();
    let label = Project::shop().edit("shop.py", "'net'", "'gross'").decisions();
    let mut all = Selection::untraced(&ids, &());
    all.add_part(rate.for_tests(&ids[2..], &()), &[2]);
    all.add_part(label.for_tests(&ids[..1], &()), &[0]);
    assert_eq!(all.reason(0).to_string(), "`label` changed in `shop.py`");
    assert!(matches!(all.reason(1), Reason::Untraced));
    assert_eq!([all.places_of(0), all.places_of(2)], [[1], [0]]);

    let table = Project::shop().edit("rates.csv", "1", "3").decisions();
    all.add_part(table.for_tests(&ids[..1], &()), &[0]);
    all.add_part(table.for_tests(&ids[2..], &()), &[2]);
    assert_eq!(all.keeps_all().len(), 1);
}

#[test]
fn edits_count_whichever_state_they_were_made_in() {
    let project = Project::shop().edit("shop.py", "'net'", "'gross'");
    let traces = project.traces();
    let earlier = [edit("shop.py", "RATE = 0\n", "RATE = 1\n")];
    let today = traces.changes(&project.tree(), None, &());
    let mut both = today.clone();
    both.add_edits(&earlier, &traces, &project.tree(), &());
    let mut commit = Changes::default();
    commit.add_edits(&earlier, &traces, &project.tree(), &());

    let all_changes = [today, both, commit];
    let mut kept = Vec::new();
    for decisions in decide_each(&traces, &all_changes, &()) {
        let selection = decisions.for_tests(&project.candidates(), &());
        kept.push([selection.keeps(0), selection.keeps(1)]);
    }
    assert_eq!(kept, [[true, false], [true, true], [false, true]]);
}

#[test]
fn a_very_long_chain_is_worded_and_dropped_without_recursion() {
    const LENGTH: usize = 20_000;
    let mut code = String::from("def last(): return N0\n");
    for number in 0..LENGTH {
        code += &format!("N{number} = N{}\n", number + 1);
    }
    let project = Project::empty()
        .file("a.py", &format!("{code}N{LENGTH} = 'old'\n"))
        .test("last", [enters("a.py", 1)])
        .edit("a.py", "'old'", "'new'");
    let words = project.selection().reason(0).to_string();
    assert_eq!(words, "`N20000` changed in `a.py`, and reaches `last` through `N19999`");
}

fn registry() -> Project {
    Project::empty()
        .file("a.py", "SEEN = []\ndef add(): SEEN.append(1)\ndef count(): return len(SEEN)\n")
        .test("adds", [enters("a.py", 2)])
        .test("counts", [enters("a.py", 3)])
}

#[test]
fn a_test_needs_those_that_alter_what_it_uses_unless_its_company_does_that() {
    let traces = registry().traces();
    let needed = tests_that_alter_what_is_used(&[&traces], &["counts"], &[]);
    assert_eq!(Vec::from_iter(needed), ["adds"]);
    assert!(tests_that_alter_what_is_used(&[&traces], &["counts"], &["adds"]).is_empty());
}

#[test]
fn shared_state_matters_only_where_a_reached_test_uses_what_another_alters() {
    for (from, to, expected) in [("len(", "sum(", true), ("append(1)", "append(2)", false)] {
        let project = registry().edit("a.py", from, to);
        let traces = project.traces();
        let tests = project.candidates();
        let changes = traces.changes(&project.tree(), None, &());
        let selection = decide(&traces, &changes, &()).for_tests(&tests, &());
        assert_eq!(reached_test_uses_what_others_alter(&traces, &selection, &tests), expected);
    }
}

#[test]
fn the_settings_of_single_tests_neither_tell_states_apart_nor_outweigh_a_file() {
    let older = Project::shop();
    let older_files = older.tree();
    let mut newer = Project::shop().file("rates.csv", "3,4");
    for fixture in ["one fixture", "another"] {
        newer.observed.environment.insert(fixture.into(), "here".into());
        newer = newer.also("price", Use::Reads(prio_impact::Input::Setting(fixture.into())));
    }
    assert_eq!(older.traces().digest_of_settings(), newer.traces().digest_of_settings());

    let outlines = [
        newer.traces().outline(&Texts::default(), ""),
        older.traces().outline(&Texts::default(), ""),
    ];
    let newer_files = newer.tree();
    let before_collection = prio_impact::Environment::new();
    let nearest =
        |tree| prio_impact::Outline::nearest(&outlines, tree, Some(&before_collection), "");
    assert_eq!([nearest(&newer_files), nearest(&older_files)], [0, 1]);
}
