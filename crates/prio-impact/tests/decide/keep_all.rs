//! Each cause of keeping every test.

use std::sync::Arc;

use prio_impact::{Changes, DecodeError, Past, Reach, Selection, TraceLevel, Use, decide};

use crate::project::{Project, enters, reads, variant};

/// Each as `Variant: words`, up to any advice. It checks that every test is indeed kept.
fn causes(project: &Project, selection: &Selection) -> Vec<String> {
    assert_eq!(project.kept_by(selection).len(), project.candidates().len());
    let mut causes = Vec::new();
    for cause in selection.keeps_all() {
        let words = cause.to_string();
        causes.push(format!("{}: {}", variant(cause), words.split(';').next().unwrap()));
    }
    causes
}

#[test]
fn a_change_that_cannot_be_placed_keeps_every_test() {
    let edited_table = Project::shop().edit("rates.csv", "1", "3");
    let cases: [(Project, &[&str]); 6] = [
        (edited_table.clone(), &["UnreadFile: `rates.csv` changed, and no trace shows it"]),
        (
            Project::shop().remove("rates.csv").add("taxes.csv", ""),
            &[
                "UnreadFile: `rates.csv` changed, and no trace shows it",
                "UnreadFile: `taxes.csv` changed, and no trace shows it",
            ],
        ),
        (
            edited_table.clone().with(|shop| shop.observed.level = TraceLevel::Coverage),
            &["UnreadFile: `rates.csv` changed, and coverage does not show who reads it"],
        ),
        (
            edited_table.clone().with(|shop| shop.config.run_everything.push("rates.csv")),
            &["Declared: `rates.csv` changed, and prio.toml says so"],
        ),
        (
            edited_table
                .for_everyone([reads("rates.csv"), enters("shop.py", 6)])
                .edit("shop.py", "return 0", "return 1"),
            &[
                "File: `rates.csv` changed, and a library may read it for all tests",
                "SharedWorkReached: `rates.csv` changed, in work for all tests",
                "SharedWorkReached: `unused` changed in `shop.py`, in work for all tests",
            ],
        ),
        (
            Project::shop().for_everyone([Use::Unseen("starts a process".into())]),
            &["SharedWorkUnseen: the run as a whole starts a process"],
        ),
    ];
    for (project, expected) in cases {
        assert_eq!(causes(&project, &project.selection()), expected);
    }
}

#[test]
fn shared_work_does_not_keep_a_test_that_was_traced_without_it() {
    let project = Project::shop()
        .for_everyone([enters("shop.py", 6)])
        .test("apart", [enters("shop.py", 3)])
        .edit("shop.py", "return 0", "return 1");
    let selection = project.selection();
    assert!(selection.keeps_all().is_empty());
    assert_eq!([0, 1, 2].map(|test| selection.keeps(test)), [false, true, true]);
}

#[test]
fn a_lock_file_keeps_every_test() {
    let project = Project::shop().past("skipped", Past::NeverRuns);
    let mut changes = Changes::default();
    changes.add_lock_file("uv.lock");
    let selection = decide(&project.traces(), &changes, &()).for_tests(&project.candidates(), &());
    assert_eq!(causes(&project, &selection), ["LockFile: `uv.lock` changed"]);
}

#[test]
fn without_evidence_every_test_is_kept_and_none_is_known_to_be_reached() {
    let project = Project::shop().past("label", Past::FailedLastTime).past("new", Past::New);
    let cause = Arc::new(DecodeError::Damaged);
    let selection = Selection::without_evidence(cause, &project.candidates(), &());
    assert_eq!(causes(&project, &selection), ["NoEvidence: the traces are damaged"]);
    assert_eq!(
        project.kept_by(&selection)[..2],
        [
            "label: FailedLastTime: failed last time",
            "new: Everything: the traces are damaged (all tests)"
        ]
    );
    assert_eq!(selection.reach(1), Reach::Unknown);
}

#[test]
fn a_test_with_a_reason_of_its_own_gives_that_when_all_are_kept() {
    let project = Project::shop()
        .with(|shop| shop.config.run_everything.push("rates.csv"))
        .edit("rates.csv", "1", "3")
        .edit("shop.py", "'net'", "'gross'");
    project.keeps(&[
        "label: Reached: `label` changed in `shop.py`",
        "price: Everything: `rates.csv` changed, and prio.toml says so (all tests)",
    ]);
    let selection = project.selection();
    assert!(selection.reason_to_keep(0).is_some());
    assert!(selection.reason_to_keep(1).is_none());
}

#[test]
fn a_file_that_is_ignored_or_written_by_the_run_keeps_nothing() {
    let project = Project::shop().edit("rates.csv", "1", "3");
    project.clone().with(|shop| shop.config.ignore.push("rates.csv")).keeps(&[]);
    project.with(|shop| _ = shop.observed.outputs.insert("rates.csv".into())).keeps(&[]);
}

#[test]
fn a_new_file_keeps_every_test_unless_it_is_inert_or_of_another_project() {
    let project = Project::empty()
        .file("app/code.py", "def one(): return 1\n")
        .file("app/site/package.json", "{}")
        .file("conftest.py", "")
        .test("one", [enters("app/code.py", 1), Use::Within("conftest.py".into())]);
    for (path, expected) in [
        ("app/table.csv", true),
        ("app/data/table.csv", true),
        ("app/site/table.csv", false),
        ("table.csv", true),
        ("app/code.pyi", false),
        ("app/package-lock.json", false),
        ("app/Cargo.toml", false),
        ("app/NOTES.md", false),
    ] {
        assert_eq!(project.clone().add(path, "").selection().keeps(0), expected, "{path}");
    }
    for path in ["requirements-dev.txt", "htmlcov/index.html", "docs/conf.txt", ".github/ci.yml"] {
        Project::shop().add(path, "").keeps(&[]);
    }
}
