//! What the names of tests and of changed files tell, with no coverage and no parser.

mod affinity;
mod changed;
mod test_name;
mod words;

use std::path::Path;

pub use self::affinity::Affinity;
pub(crate) use self::affinity::telling_words;
pub use self::changed::changed_names;
use self::test_name::extension;
pub use self::test_name::{TestName, stem};

/// Whether runners would look for tests in a file of this name.
pub fn is_named_as_tests(path: &str) -> bool {
    if extension(path) == "rs" {
        return Path::new(path).parent().is_some_and(|folder| folder.ends_with("tests"))
            && !path.contains("src/");
    }
    let is_class = matches!(extension(path), "java" | "kt" | "scala" | "groovy");
    let after_test = stem(path).strip_prefix("Test");
    let endings = ["_test", "_spec", ".test", ".spec", "Test", "Tests"];
    stem(path).starts_with("test_")
        || (is_class && after_test.is_some_and(|rest| rest.starts_with(char::is_uppercase)))
        || endings.iter().any(|ending| stem(path).ends_with(ending))
        || path.contains("__tests__/")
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
            ("com.shop.TestCart", "src/test/java/com/shop/TestCart.java", true),
            ("shop::cart adds::one", "tests/cart.rs", true),
            ("src/cart.test.ts", "web/src/cart.test.ts", true),
        ];
        for (id, path, expected) in cases {
            assert!(is_named_as_tests(path));
            assert_eq!(TestName { id, file: None }.may_lie_in(path), expected, "{id}");
        }
        assert!(!is_named_as_tests("src/Testimonial.java"));
    }
}
