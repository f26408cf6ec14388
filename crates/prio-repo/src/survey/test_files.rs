//! Which files hold tests, and which tests they hold.

use std::path::Path;

use prio_store::ListedTest;

use crate::code::{Function, Language, words_at};

pub(super) fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether runners would look for tests in a file of this name.
pub(super) fn is_named_as_tests(path: &str) -> bool {
    if Language::of(path) == Some(Language::Rust) {
        return Path::new(path).parent().is_some_and(|folder| folder.ends_with("tests"))
            && !path.contains("src/");
    }
    let endings = ["_test", "_spec", ".test", ".spec", "Test", "Tests"];
    stem(path).starts_with("test_")
        || endings.iter().any(|ending| stem(path).ends_with(ending))
        || path.contains("__tests__/")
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

/// The id without its parameters.
fn bare(test: &ListedTest) -> &str {
    test.id.split('[').next().unwrap_or_default()
}

/// The file that a runner or a report names for the test, or that its id begins with.
pub(super) fn file_of(test: &ListedTest) -> Option<&str> {
    let first = bare(test).split("::").next().filter(|first| {
        let extension = first.rsplit_once('.').map(|(_, extension)| extension);
        matches!(extension, Some("py" | "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts"))
    });
    test.file.as_deref().or(first)
}

/// Whether the test is said to lie at `path`. Reports name files from one folder or another.
pub(super) fn surely_lies_in(test: &ListedTest, path: &str) -> bool {
    file_of(test).is_some_and(|file| {
        let file = file.replace('\\', "/");
        let file = Path::new(file.trim_start_matches("./"));
        Path::new(path).ends_with(file) || file.ends_with(path)
    })
}

/// The same, or for a test with no file, whether its class or module is named like the file.
pub(super) fn may_lie_in(test: &ListedTest, path: &str) -> bool {
    let stem = stem(path);
    match file_of(test) {
        Some(file) => file.contains(stem) && surely_lies_in(test, path),
        None => bare(test).split(['.', ':', ' ', '/', '$']).any(|part| part == stem),
    }
}

/// Whether the test is `function`, or one of the cases that a macro makes of it.
pub(super) fn is_function(test: &ListedTest, function: &Function) -> bool {
    bare(test).split([':', ' ']).skip(1).any(|part| part == function.short_name)
}

/// Whether `text` names the module `stem`, as it would to import it.
pub(super) fn names_module(text: &str, stem: &str) -> bool {
    words_at(text, stem).any(|at| !text[at + stem.len()..].starts_with('('))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_found_in_its_file_however_it_is_spelled() {
        let cases = [
            ("tests/test_cart.py::test_a[x/y.py]", "api/tests/test_cart.py", true),
            ("tests/test_cart.py::test_a", "other/test_cart.py", false),
            ("tests.test_cart.TestA::test_a", "tests/test_cart.py", true),
            ("tests.test_carts::test_a[test_cart]", "tests/test_cart.py", false),
            ("com.shop.CartTest$Inner::adds", "src/test/java/com/shop/CartTest.java", true),
            ("shop::cart adds::one", "tests/cart.rs", true),
            ("src/cart.test.ts", "web/src/cart.test.ts", true),
        ];
        for (id, path, expected) in cases {
            let test = ListedTest { id: id.into(), ..ListedTest::default() };
            assert!(is_named_as_tests(path));
            assert_eq!(may_lie_in(&test, path), expected, "{id}");
        }
    }
}
