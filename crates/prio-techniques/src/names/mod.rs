//! What the names of tests and of changed files tell, with no coverage and no parser.

mod affinity;

use std::path::Path;

pub use self::affinity::Affinity;

/// A test's id, and its file if a runner or a report named one.
#[derive(Debug, Clone, Copy)]
pub struct TestName<'a> {
    /// The id.
    pub id: &'a str,
    /// The file.
    pub file: Option<&'a str>,
}

impl<'a> TestName<'a> {
    /// The id without its parameters.
    pub fn bare(self) -> &'a str {
        self.id.split('[').next().unwrap_or_default()
    }

    /// The file that was named for the test, or that its id begins with.
    pub fn path(self) -> Option<&'a str> {
        let first = self.bare().split("::").next().filter(|first| {
            matches!(extension(first), "py" | "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts")
        });
        self.file.or(first)
    }

    /// Whether the test is said to lie at `path`. Reports name files from one folder or another.
    pub fn surely_lies_in(self, path: &str) -> bool {
        self.path().is_some_and(|file| {
            let file = file.replace('\\', "/");
            let file = Path::new(file.trim_start_matches("./"));
            Path::new(path).ends_with(file) || file.ends_with(path)
        })
    }

    /// The same, or for a test with no file, whether its class or module is named like the file.
    pub fn may_lie_in(self, path: &str) -> bool {
        let stem = stem(path);
        match self.path() {
            Some(file) => file.contains(stem) && self.surely_lies_in(path),
            None => self.bare().split(['.', ':', ' ', '/', '$']).any(|part| part == stem),
        }
    }
}

/// A file's name without its folder and its extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Whether runners would look for tests in a file of this name.
pub fn is_named_as_tests(path: &str) -> bool {
    if extension(path) == "rs" {
        return Path::new(path).parent().is_some_and(|folder| folder.ends_with("tests"))
            && !path.contains("src/");
    }
    let is_class = matches!(extension(path), "java" | "kt" | "scala" | "groovy");
    let after_test = stem(path).strip_prefix("Test").filter(|_| is_class);
    let endings = ["_test", "_spec", ".test", ".spec", "Test", "Tests"];
    stem(path).starts_with("test_")
        || after_test.is_some_and(|rest| rest.starts_with(char::is_uppercase))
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
