//! Each kind of edit in `scenarios.txt`, with plain pytest as the judge of what it breaks.

use std::collections::BTreeSet;

use crate::project::Project;
use crate::suites::python;

pub(super) struct Scenario {
    name: &'static str,
    edit: Edit,
}

struct Edit {
    path: String,
    before: String,
    after: String,
}

pub(super) fn write_scenarios(project: &Project, all: &'static str) -> Vec<Scenario> {
    all.split("\n== ").skip(1).map(|text| write_scenario(project, text)).collect()
}

fn write_scenario(project: &Project, text: &'static str) -> Scenario {
    let (name, files) = text.split_once("\n-- ").unwrap();
    if files.contains(".py\n") {
        project.write(&format!("{name}/__init__.py"), "");
    }
    let mut edit = None;
    for file in files.split("\n-- ") {
        let (file_name, text) = file.split_once('\n').unwrap();
        let (edits, lines): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.contains(" → "));
        let path = format!("{name}/{file_name}");
        let before = lines.join("\n") + "\n";
        project.write(&path, &before);
        if let Some(line) = edits.first() {
            let (from, to) = line.split_once(" → ").unwrap();
            assert!(before.contains(from), "{path} lacks `{from}`");
            let after = before.replacen(from, &to.replace("\\n", "\n"), 1);
            edit = Some(Edit { path, before, after });
        }
    }
    Scenario { name, edit: edit.unwrap() }
}

pub(super) fn is_named(test: &str, words: &[&str]) -> bool {
    words.iter().any(|word| test.to_lowercase().contains(word))
}

/// Tries what each edit reaches alone, and then leaves all of them made.
pub(super) fn check_each(
    project: &Project,
    scenarios: &[Scenario],
    all: &BTreeSet<String>,
    always: &[String],
) {
    let mut wrong = Vec::new();
    for Scenario { name, edit } in scenarios {
        let folder = format!("{name}/");
        project.write(&edit.path, &edit.after);
        let mut selected = project.kept_in_particular();
        selected.retain(|test| test.starts_with(&folder) || !always.contains(test));
        let own = all.iter().filter(|test| test.starts_with(&folder));
        let expected = own.filter(|test| is_named(test, &["fails", "kept"]));
        if !selected.iter().eq(expected) {
            wrong.push(format!("{name}: {selected:?}"));
        }
        project.write(&edit.path, &edit.before);
    }
    assert!(wrong.is_empty(), "{wrong:#?}");

    for Scenario { edit, .. } in scenarios {
        project.write(&edit.path, &edit.after);
    }
}

#[test]
#[ignore = "needs pytest"]
fn each_kind_of_edit_selects_the_tests_that_it_breaks_and_spares_the_others() {
    let project = python();
    let scenarios = write_scenarios(&project, include_str!("scenarios.txt"));
    project.commit();
    project.run(&["--select"]).exits(0);
    let all = project.recorded_ids();
    // A skipped test has not passed, and before Python 3.12 another tracer leaves a gap.
    let always = project.selected();
    assert!(always.iter().all(|it| is_named(it, &["skipped", "other_tracers/"])), "{always:?}");

    check_each(&project, &scenarios, &all, &always);
    let plain = project.plain(&["--tb=no", "-rfE"]).exits(1);
    let red = plain
        .stdout
        .lines()
        .filter_map(|it| it.strip_prefix("FAILED ").or(it.strip_prefix("ERROR ")));
    let red = BTreeSet::from_iter(red.filter_map(|line| line.split(' ').next()));
    assert_eq!(red, all.iter().map(String::as_str).filter(|it| is_named(it, &["fails"])).collect());
}
