use prio_core::History;
use prio_techniques::names::{Affinity, TestName, is_named_as_tests};

/// Tells each run of `history` what its changed paths say about its tests: which were edited, and
/// which are named like a changed file. `changes` goes by the runs, and may be shorter.
///
/// A path does not show which function changed, so every test in a changed file counts as edited.
pub fn add_changes(history: &mut History, changes: &[Vec<String>]) {
    let names: Vec<TestName> = history.tests.iter().map(|id| TestName { id, file: None }).collect();
    let affinity = Affinity::new(names.iter().copied());
    for (run, paths) in history.runs.iter_mut().zip(changes) {
        if paths.is_empty() {
            continue;
        }
        run.changed.clone_from(paths);
        let paths = paths.iter().map(String::as_str);
        let test_files: Vec<&str> = paths.clone().filter(|path| is_named_as_tests(path)).collect();
        let suite: Vec<usize> = run.executed().iter().map(|result| result.test).collect();
        for (&test, likeness) in suite.iter().zip(affinity.of(&suite, paths, [])) {
            let edited = test_files.iter().any(|path| names[test].may_lie_in(path));
            if edited || likeness > 0.0 {
                let hints = run.hints.entry(test).or_default();
                hints.edited = edited;
                hints.name_affinity = likeness;
            }
        }
    }
}
