//! Which files hold tests, and which tests they hold.

use prio_suite::TestId;
use prio_techniques::names::{TestName, is_named_as_tests, stem};

use crate::code::{Function, Language, words_at};

pub(super) fn name_of(test: &TestId) -> TestName<'_> {
    TestName { id: &test.text, file: test.file.as_deref() }
}

/// Whether this is the code of tests or of their helpers, and not the code under test.
pub(super) fn is_test_code(path: &str, function: Option<&Function>) -> bool {
    let is_rust_test = |function: &Function| {
        Language::of(path) == Some(Language::Rust)
            && (function.is_test || function.name.split("::").any(|part| part == "tests"))
    };
    is_named_as_tests(path)
        || matches!(stem(path), "conftest" | "tests")
        || path.split('/').any(|part| matches!(part, "test" | "tests"))
        || function.is_some_and(is_rust_test)
}

/// Whether the test is `function`, or one of the cases that a macro makes of it.
pub(super) fn is_function(test: &TestId, function: &Function) -> bool {
    name_of(test).bare().split([':', ' ']).skip(1).any(|part| part == function.short_name)
}

/// Whether `text` names the module `stem`, as it would to import it.
pub(super) fn names_module(text: &str, stem: &str) -> bool {
    words_at(text, stem).any(|at| !text[at + stem.len()..].starts_with('('))
}
