//! What tests' names say about a change: which tests it edits, and which sound like it.

use std::collections::{BTreeSet, HashMap};

use prio_core::Names;
use prio_repo::{CodeChange, FileChange};
use prio_source::{Function, language_of};
use prio_suite::TestId;
use prio_techniques::names::{Affinity, TestName, is_named_as_tests, stem};

/// A suite's tests, by the words that could tie them to a file or a function.
pub(crate) struct TestNames<'a> {
    tests: &'a [TestId],
    by_word: HashMap<&'a str, Vec<usize>>,
    affinity: Affinity,
}

impl<'a> TestNames<'a> {
    pub(crate) fn new(tests: &'a [TestId]) -> Self {
        let mut by_word: HashMap<&str, Vec<usize>> = HashMap::new();
        for (test, id) in tests.iter().enumerate() {
            let name = name_of(id);
            if let Some(path) = name.path() {
                by_word.entry(stem(path)).or_default().push(test);
                continue;
            }
            for word in name.bare().split(['.', ':', ' ', '/', '$']) {
                by_word.entry(word).or_default().push(test);
            }
        }
        Self { tests, by_word, affinity: Affinity::new(tests.iter().map(name_of)) }
    }

    /// How much the name of each of `tests` has in common with `files` and what differs in them.
    pub(crate) fn affinity_to(&self, files: &[FileChange], tests: &[usize]) -> Vec<f64> {
        let definitions = files.iter().flat_map(differing_names);
        self.affinity.of(tests, files.iter().map(|file| file.path.as_str()), definitions)
    }

    /// The tests whose own code differs in `files`.
    pub(crate) fn edited_in(&self, files: &[FileChange]) -> BTreeSet<usize> {
        let mut edited = BTreeSet::new();
        for file in files {
            match &file.code {
                Some(code) if has_tests(code) => self.add_edited(&file.path, code, &mut edited),
                // Where the tests are calls and no functions of their own, any may be edited.
                _ if is_named_as_tests(&file.path) => edited.extend(self.in_file(&file.path)),
                _ => {}
            }
        }
        edited
    }

    fn add_edited(&self, path: &str, code: &CodeChange, edited: &mut BTreeSet<usize>) {
        let in_file = self.in_file(path);
        let may_be_any = language_of(path)
            .is_some_and(|language| language.conventions().inline_test_module.is_some());
        for function in differing_functions(code) {
            if !function.is_test {
                continue;
            }
            // The runner of tests that lie beside the code names no file.
            let anywhere = if may_be_any { self.with_word(&function.short_name) } else { &[] };
            for &test in in_file.iter().chain(anywhere) {
                if is_made_of(&self.tests[test], function) {
                    edited.insert(test);
                }
            }
        }
    }

    fn in_file(&self, path: &str) -> Vec<usize> {
        let mut tests = self.with_word(stem(path)).to_vec();
        tests.retain(|&test| name_of(&self.tests[test]).may_lie_in(path));
        tests
    }

    fn with_word(&self, word: &str) -> &[usize] {
        self.by_word.get(word).map_or(&[], Vec::as_slice)
    }
}

/// The names of `tests`, each with its file if its id lacks that, and those of `functions`.
pub(crate) fn names<'a>(tests: &[TestId], functions: impl Iterator<Item = &'a str>) -> Names {
    let mut full_names = Vec::with_capacity(tests.len());
    for test in tests {
        full_names.push(match &test.file {
            Some(file) if !test.text.contains(stem(file)) => format!("{file}::{}", test.text),
            _ => test.text.clone(),
        });
    }
    Names::new(full_names, functions)
}

/// Each of `files` by its path, or else what differs in it as `path::name`.
pub(crate) fn changed_names(files: &[FileChange]) -> Vec<String> {
    let mut names = Vec::new();
    for file in files {
        let definitions = differing_names(file);
        if definitions.is_empty() {
            names.push(file.path.clone());
        }
        names.extend(definitions.iter().map(|name| format!("{}::{name}", file.path)));
    }
    names
}

/// The functions and other definitions that differ in `file`.
fn differing_names(file: &FileChange) -> Vec<&str> {
    let Some(code) = &file.code else { return Vec::new() };
    let mut names: Vec<&str> = differing_functions(code).iter().map(|it| &*it.name).collect();
    names.extend(code.difference.names.iter().map(String::as_str));
    names
}

fn name_of(test: &TestId) -> TestName<'_> {
    TestName { id: &test.text, file: test.file.as_deref() }
}

fn has_tests(code: &CodeChange) -> bool {
    code.old.functions().iter().chain(code.new.functions()).any(|function| function.is_test)
}

/// Whether the test is `function`, or one of the cases that a macro makes of it.
fn is_made_of(test: &TestId, function: &Function) -> bool {
    name_of(test).bare().split([':', ' ']).skip(1).any(|part| part == function.short_name)
}

/// The functions that were edited, added or removed.
pub(super) fn differing_functions(code: &CodeChange) -> Vec<&Function> {
    let difference = &code.difference;
    let mut functions = Vec::new();
    for name in difference.edited.iter().chain(&difference.added).chain(&difference.removed) {
        functions.extend(code.new.function(name).or_else(|| code.old.function(name)));
    }
    functions
}
