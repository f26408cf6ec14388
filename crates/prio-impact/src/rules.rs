//! What a team says about its files and tests, as in `prio.toml`.

/// What a team says about its files and tests. By default that is nothing.
pub trait Rules: Sync {
    /// Whether a change to the file reaches no test.
    fn ignores(&self, _path: &str) -> bool {
        false
    }

    /// Whether it reaches every test.
    fn runs_everything(&self, _path: &str) -> bool {
        false
    }

    /// Whether some tests are said to depend on it.
    fn has_dependents(&self, _path: &str) -> bool {
        false
    }

    /// Whether `test` is one of those.
    fn depends_on(&self, _test: &str, _path: &str) -> bool {
        false
    }

    /// Whether `test` is said to depend on any file. That stands for what its trace does not show.
    fn has_dependencies(&self, _test: &str) -> bool {
        false
    }

    /// Whether `test` runs whatever the change.
    fn always_runs(&self, _test: &str) -> bool {
        false
    }
}

/// A team that says nothing.
impl Rules for () {}

/// Whether `rules` say whom a change to the file reaches.
pub(crate) fn is_declared(path: &str, rules: &dyn Rules) -> bool {
    rules.runs_everything(path) || rules.has_dependents(path)
}
