//! All that this task asks of git. The repository is only read.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use xtask::workspace;

pub struct Repository {
    pub name: String,
    path: PathBuf,
}

impl Repository {
    pub fn open(path: &Path) -> Result<Self> {
        let path =
            path.canonicalize().with_context(|| format!("cannot open {}", path.display()))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let repository = Self { name, path };
        workspace::stdout(&mut repository.git(&["rev-parse", "--git-dir"]))?;
        Ok(repository)
    }

    fn git(&self, words: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.path).env("TZ", "UTC").args(words);
        command
    }

    /// The whole id of the commit that `name` stands for, if the repository has it.
    pub fn find(&self, name: &str) -> Result<Option<String>> {
        let commit = format!("{name}^{{commit}}");
        let output = self.git(&["rev-parse", "--verify", "--end-of-options", &commit]).output()?;
        if !output.status.success() {
            return Ok(None);
        }
        Ok(Some(String::from_utf8(output.stdout)?.trim().into()))
    }

    /// In ISO 8601 and UTC.
    pub fn date_of(&self, commit: &str) -> Result<String> {
        let format = "--date=format-local:%Y-%m-%dT%H:%M:%SZ";
        workspace::stdout(&mut self.git(&["log", "-1", "--format=format:%cd", format, commit]))
    }

    /// The files that `commit` and its first parent both have, with different contents.
    pub fn edited_by(&self, commit: &str) -> Result<Vec<String>> {
        let mut diff = self.git(&["diff", "--name-only", "-z", "--no-renames", "--diff-filter=M"]);
        let paths = workspace::stdout(diff.args([&format!("{commit}^"), commit]))?;
        Ok(paths.split_terminator('\0').map(String::from).collect())
    }

    pub fn file_at(&self, commit: &str, path: &str) -> Result<Vec<u8>> {
        let output = self.git(&["cat-file", "blob", &format!("{commit}:{path}")]).output()?;
        ensure!(output.status.success(), "cannot read {path} at {commit}");
        Ok(output.stdout)
    }

    /// A partial clone may lack large files. The tests that need those fail, and so are left out.
    pub fn export(&self, commit: &str, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        let index = folder.with_extension("index");
        workspace::stdout(self.git(&["read-tree", commit]).env("GIT_INDEX_FILE", &index))?;
        let mut export = self.git(&["checkout-index", "--all", "--force"]);
        if !export.env("GIT_INDEX_FILE", &index).env("GIT_WORK_TREE", folder).status()?.success() {
            eprintln!("warning: going on without some files of {commit}");
        }
        Ok(())
    }
}

/// `current` with the edits that lead from `from` to `to`, or `None` if they conflict with it.
pub fn merge(current: &[u8], from: &[u8], to: &[u8]) -> Result<Option<Vec<u8>>> {
    let folder = tempfile::tempdir()?;
    let mut command = Command::new("git");
    command.current_dir(&folder).args(["merge-file", "--stdout"]);
    for (name, text) in [("current", current), ("from", from), ("to", to)] {
        // A file whose line ends were changed since would conflict in every line.
        let text: Vec<u8> = text.iter().copied().filter(|&byte| byte != b'\r').collect();
        fs::write(folder.path().join(name), text)?;
        command.arg(name);
    }
    let output = command.output().context("cannot start git")?;
    Ok(output.status.success().then_some(output.stdout))
}

#[cfg(test)]
mod tests {
    use super::merge;

    #[test]
    fn a_fix_is_taken_back_past_later_edits_and_line_ends() {
        let merged = merge(b"new\r\nb\r\nfixed\r\n", b"old\nb\nfixed\n", b"old\nb\nbroken\n");
        assert_eq!(merged.unwrap().unwrap(), b"new\nb\nbroken\n");
    }

    #[test]
    fn a_fix_that_was_rewritten_conflicts() {
        assert_eq!(merge(b"rewritten\n", b"fixed\n", b"broken\n").unwrap(), None);
    }
}
