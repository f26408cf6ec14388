//! The commits of a trial's repository, and what each changes.

use anyhow::Result;

use super::Trial;
use super::runner::is_of_tests;

/// Paths, each with its text, or `None` for a file that is not there.
pub type Files = Vec<(String, Option<Vec<u8>>)>;

/// What a commit changes, set against its first parent.
pub struct Edit {
    /// Its files of code, each as the parent had it.
    pub code_before: Files,
    changes_tests: bool,
}

impl Edit {
    pub fn is_of_code_and_tests(&self) -> bool {
        self.changes_tests && !self.code_before.is_empty()
    }
}

impl Trial {
    /// Up to `count` commits of the main line that have a parent, newest first.
    pub fn last_commits(&self, count: usize) -> Result<Vec<String>> {
        let log = self.git(&["rev-list", "--first-parent", "--min-parents=1", &self.tip])?;
        Ok(log.lines().take(count).map(String::from).collect())
    }

    pub fn edit_of(&self, commit: &str) -> Result<Edit> {
        let parent = format!("{commit}^");
        let changed = self.git(&["diff", "--name-only", "--no-renames", &parent, commit])?;
        let files = self.git(&["ls-tree", "-r", "--name-only", commit])?;
        let under_test = self.runner.code_among(&files);
        let mut code_before = Vec::new();
        for path in changed.lines().filter(|path| under_test.contains(path)) {
            code_before.push((path.to_string(), self.file_at(&parent, path)));
        }
        Ok(Edit { code_before, changes_tests: changed.lines().any(is_of_tests) })
    }
}
