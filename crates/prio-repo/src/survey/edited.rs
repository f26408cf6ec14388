//! What the change since the base says for the order: which tests it edits, and what it names.

use std::collections::{BTreeSet, HashMap};

use prio_source::Function;
use prio_suite::TestId;
use prio_techniques::names::{TestName, is_named_as_tests, stem};

use super::change::{Compared, FileChange};

pub(super) fn name_of(test: &TestId) -> TestName<'_> {
    TestName { id: &test.text, file: test.file.as_deref() }
}

/// A suite's tests, by the words that could tie them to a file or a function.
pub(super) struct Index<'a> {
    tests: &'a [TestId],
    by_word: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Index<'a> {
    pub(super) fn new(tests: &'a [TestId]) -> Self {
        let mut by_word: HashMap<&str, Vec<usize>> = HashMap::new();
        for (number, test) in tests.iter().enumerate() {
            let name = name_of(test);
            let words: Vec<&str> = match name.path() {
                Some(path) => vec![stem(path)],
                None => name.bare().split(['.', ':', ' ', '/', '$']).collect(),
            };
            words.into_iter().for_each(|word| by_word.entry(word).or_default().push(number));
        }
        Self { tests, by_word }
    }

    /// The tests whose own code differs in `files`.
    pub(super) fn edited(&self, files: &[FileChange]) -> BTreeSet<usize> {
        let (with, mut edited) =
            (|word| self.by_word.get(word).into_iter().flatten().copied(), BTreeSet::new());
        for file in files {
            let in_file = || {
                with(stem(&file.path)).filter(|&it| name_of(&self.tests[it]).may_lie_in(&file.path))
            };
            // In a script the tests are calls, and no functions of their own.
            let has_tests = |code: &&Compared| {
                code.old.functions().iter().chain(code.new.functions()).any(|it| it.is_test)
            };
            let Some(code) = file.code.as_ref().filter(has_tests) else {
                edited.extend(in_file().filter(|_| is_named_as_tests(&file.path)));
                continue;
            };
            for function in differing(code).filter(|function| function.is_test) {
                // Rust's tests may lie in any file, and their runner names none.
                let anywhere = with(&function.short_name).filter(|_| file.path.ends_with(".rs"));
                edited.extend(
                    in_file().chain(anywhere).filter(|&it| is_function(&self.tests[it], function)),
                );
            }
        }
        edited
    }
}

/// Whether the test is `function`, or one of the cases that a macro makes of it.
fn is_function(test: &TestId, function: &Function) -> bool {
    name_of(test).bare().split([':', ' ']).skip(1).any(|part| part == function.short_name)
}

/// The functions that were edited, added or removed.
pub(super) fn differing(code: &Compared) -> impl Iterator<Item = &Function> {
    let difference = &code.difference;
    let names = difference.edited.iter().chain(&difference.added).chain(&difference.removed);
    names.filter_map(|name| code.new.function(name).or_else(|| code.old.function(name)))
}

/// The names of the functions and constants that differ in `files`.
pub(super) fn changed_definitions(files: &[FileChange]) -> impl Iterator<Item = &str> {
    let compared = files.iter().flat_map(|file| &file.code);
    let names =
        compared.flat_map(|it| differing(it).map(|it| &it.name).chain(&it.difference.names));
    names.map(String::as_str)
}
