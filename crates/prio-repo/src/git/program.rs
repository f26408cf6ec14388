//! Every call of the `git` program.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::thread;
use std::time::Instant;

use super::error::GitError;
use super::output::{self, Commit, Edit, Heads, Status};

/// Git, in one repository. Each method starts at most one process.
#[derive(Clone, Copy)]
pub(crate) struct Git<'a> {
    pub(crate) root: &'a Path,
}

impl Git<'_> {
    /// Unlike `for-each-ref`, `git branch` also tells of a detached `HEAD`.
    pub(crate) fn heads(self) -> Result<Heads, GitError> {
        let args = ["branch", "--list", "--all", "--no-color", "--no-column", output::HEADS_FORMAT];
        Ok(output::heads(&self.text(&args)?))
    }

    /// The full name of the commit that `revision` stands for.
    pub(crate) fn commit(self, revision: &str) -> Result<String, GitError> {
        let commit = format!("{revision}^{{commit}}");
        self.text(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit])
    }

    /// When `HEAD` was committed, in milliseconds since the Unix epoch.
    pub(crate) fn commit_time(self) -> Option<i64> {
        let seconds = self.text(&["log", "-1", "--no-show-signature", "--format=%ct"]).ok()?;
        seconds.parse::<i64>().ok()?.checked_mul(1000)
    }

    pub(crate) fn merge_base(self, one: &str, other: &str) -> Result<String, GitError> {
        self.text(&["merge-base", "--end-of-options", one, other])
    }

    pub(crate) fn origin(self) -> Result<String, GitError> {
        self.text(&["remote", "get-url", "origin"])
    }

    pub(crate) fn is_shallow(self) -> bool {
        self.text(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true")
    }

    pub(crate) fn status(self) -> Result<Status, GitError> {
        let text = self.text(&[
            "status",
            "--porcelain=v2",
            "-z",
            "--find-renames",
            "--untracked-files=all",
            "--ignored=matching",
            "--ignore-submodules=none",
        ])?;
        Ok(output::status(&text))
    }

    /// The files that git tracks, those of submodules too.
    pub(crate) fn tracked_files(self) -> Result<Vec<String>, GitError> {
        let text = self.text(&["ls-files", "-z", "--cached", "--recurse-submodules"])?;
        Ok(text.split_terminator('\0').map(String::from).collect())
    }

    /// The last commits of this branch that have a parent, newest first.
    pub(crate) fn last_commits(self, count: usize) -> Result<Vec<Commit>, GitError> {
        let count = format!("-{count}");
        let args = ["log", "--first-parent", "--no-show-signature", &count, output::COMMITS_FORMAT];
        Ok(output::commits(&self.text(&args)?))
    }

    /// How the tracked files of the work tree differ from `revision`.
    pub(crate) fn edits_since(self, revision: &str) -> Result<Vec<Edit>, GitError> {
        self.diff(&["--end-of-options", &format!("{revision}^{{commit}}")])
    }

    /// The same from the merge base of `HEAD` and `commit`.
    pub(crate) fn edits_since_fork(self, commit: &str) -> Result<Vec<Edit>, GitError> {
        self.diff(&["--merge-base", "--end-of-options", commit])
    }

    pub(crate) fn edits_between(self, old: &str, new: &str) -> Result<Vec<Edit>, GitError> {
        self.diff(&["--end-of-options", old, new])
    }

    fn diff(self, sides: &[&str]) -> Result<Vec<Edit>, GitError> {
        let mut args = vec![
            "diff",
            "--raw",
            "-z",
            "--no-abbrev",
            "--find-renames",
            "--ignore-submodules=none",
        ];
        args.extend(sides);
        args.push("--");
        Ok(output::edits(&self.text(&args)?))
    }

    /// The content at `commit` of each of `paths` that is a file there.
    pub(crate) fn contents(
        self,
        commit: &str,
        paths: &[&str],
    ) -> Result<Vec<Option<Vec<u8>>>, GitError> {
        let mut objects = Vec::new();
        for path in paths {
            // A line break would make two requests of one. Such a file counts as unreadable.
            objects.push(format!("{commit}:{}", path.replace('\n', "//")));
        }
        self.objects(&objects.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// The content of each of `objects` that is a file's.
    pub(crate) fn objects(self, objects: &[&str]) -> Result<Vec<Option<Vec<u8>>>, GitError> {
        let mut contents = Vec::new();
        if objects.is_empty() {
            return Ok(contents);
        }
        let requests = objects.join("\n") + "\n";
        let answers = self.run(&["cat-file", output::OBJECTS_FORMAT], &requests)?;
        let mut unread = answers.as_slice();
        for _ in objects {
            contents.push(output::next_content(&mut unread));
        }
        Ok(contents)
    }

    fn text(self, args: &[&str]) -> Result<String, GitError> {
        let bytes = self.run(args, "")?;
        Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\n').into())
    }

    fn run(self, args: &[&str], input: &str) -> Result<Vec<u8>, GitError> {
        if !self.root.join(".git").exists() {
            return Err(GitError::NotARepository);
        }
        let started = Instant::now();
        let output =
            self.output(args, input).map_err(|cause| GitError::CannotRun(cause.to_string()))?;
        tracing::debug!(command = args[0], took = ?started.elapsed(), "ran git");
        if !output.status.success() {
            return Err(GitError::from_stderr(&output.stderr));
        }
        Ok(output.stdout)
    }

    fn output(self, args: &[&str], input: &str) -> io::Result<Output> {
        let mut child = Command::new("git")
            .arg("--no-optional-locks")
            .args(args)
            .current_dir(self.root)
            .stdin(if input.is_empty() { Stdio::null() } else { Stdio::piped() })
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        thread::scope(|threads| {
            // Git answers while it reads, and would block on a full pipe.
            if let Some(mut stdin) = child.stdin.take() {
                threads.spawn(move || stdin.write_all(input.as_bytes()));
            }
            child.wait_with_output()
        })
    }
}
