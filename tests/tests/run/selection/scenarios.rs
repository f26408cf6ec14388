//! Each kind of edit in `scenarios.txt`, with plain pytest as the judge of what it breaks.

use std::collections::BTreeSet;

use crate::pitfalls::or_skip;
use crate::project::Project;
use crate::suites::python;

pub(super) struct Scenario {
    name: &'static str,
    /// The file that is edited, and its texts before and after.
    edit: (String, String, String),
}

pub(super) fn write_scenarios(project: &Project, all: &'static str) -> Vec<Scenario> {
    let scenario = |text: &'static str| {
        let (name, files) = text.split_once("\n-- ").unwrap();
        if files.contains(".py\n") {
            project.write(&format!("{name}/__init__.py"), "");
        }
        let mut edit = None;
        for (file, text) in files.split("\n-- ").map(|file| file.split_once('\n').unwrap()) {
            let (edits, lines): (Vec<_>, Vec<_>) = text.lines().partition(|it| it.contains(" → "));
            let (path, text) = (format!("{name}/{file}"), lines.join("\n") + "\n");
            project.write(&path, &text);
            if let Some((from, to)) = edits.first().and_then(|edit| edit.split_once(" → ")) {
                assert!(text.contains(from), "{path} lacks `{from}`");
                edit = Some((path, text.clone(), text.replacen(from, &to.replace("\\n", "\n"), 1)));
            }
        }
        Scenario { name, edit: edit.unwrap() }
    };
    all.split("\n== ").skip(1).map(scenario).collect()
}

pub(super) fn is_named(test: &str, words: &[&str]) -> bool {
    words.iter().any(|word| test.to_lowercase().contains(word))
}

/// Tries each edit alone, and then leaves all of them made.
pub(super) fn check_each(
    project: &Project,
    scenarios: &[Scenario],
    all: &BTreeSet<String>,
    always: &[String],
) {
    let mut wrong = Vec::new();
    for Scenario { name, edit: (path, before, after) } in scenarios {
        let is_own = |test: &String| test.starts_with(&format!("{name}/"));
        project.write(path, after);
        let mut selected = project.selected();
        selected.retain(|test| is_own(test) || !always.contains(test));
        let expected = all.iter().filter(|test| is_own(test) && is_named(test, &["fails", "kept"]));
        if !selected.iter().eq(expected) {
            wrong.push(format!("{name}: {selected:?}"));
        }
        project.write(path, before);
    }
    assert!(wrong.is_empty(), "{wrong:#?}");

    for Scenario { edit: (path, _, after), .. } in scenarios {
        project.write(path, after);
    }
}

#[test]
fn each_kind_of_edit_selects_the_tests_that_it_breaks_and_spares_the_others() {
    let project = or_skip!(python());
    let scenarios = write_scenarios(&project, include_str!("scenarios.txt"));
    project.commit();
    project.run(&["--select"]).exits(0);
    let all = project.recorded().into_iter().map(|it| it["test"].as_str().unwrap().to_string());
    let all = BTreeSet::from_iter(all);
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
