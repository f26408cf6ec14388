use std::sync::Arc;

/// What the tests and functions are called.
///
/// A name may start with its file, as in `shop/cart.py::Cart.total`. The cases of a parametrized
/// test differ only in the brackets at their end, as in `tests/test_cart.py::test_total[empty]`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Names {
    tests: Arc<[Arc<str>]>,
    functions: Arc<[Arc<str>]>,
}

impl Names {
    /// Both lists go by number. A function past the end of its list has no name.
    pub fn new(
        tests: impl IntoIterator<Item = impl Into<Arc<str>>>,
        functions: impl IntoIterator<Item = impl Into<Arc<str>>>,
    ) -> Self {
        Self {
            tests: tests.into_iter().map(Into::into).collect(),
            functions: functions.into_iter().map(Into::into).collect(),
        }
    }

    /// The names of tests alone.
    pub fn of_tests(tests: impl IntoIterator<Item = impl Into<Arc<str>>>) -> Self {
        Self { tests: tests.into_iter().map(Into::into).collect(), functions: Arc::default() }
    }

    /// The name of `test`.
    pub fn test(&self, test: usize) -> &str {
        &self.tests[test]
    }

    /// The name of `function`, which is empty if it has none.
    pub fn function(&self, function: usize) -> &str {
        self.functions.get(function).map_or("", AsRef::as_ref)
    }

    /// Every test's name.
    pub fn tests(&self) -> impl ExactSizeIterator<Item = &str> {
        self.tests.iter().map(AsRef::as_ref)
    }

    /// Every function's name.
    pub fn functions(&self) -> impl ExactSizeIterator<Item = &str> {
        self.functions.iter().map(AsRef::as_ref)
    }

    pub(crate) fn select_tests(&self, tests: &[usize]) -> Self {
        let tests = tests.iter().map(|&test| self.tests[test].clone()).collect();
        Self { tests, functions: self.functions.clone() }
    }
}
