//! What git prints, as values.

use std::collections::{BTreeSet, HashSet};
use std::io::BufRead;

/// A local branch, or one of a remote.
#[derive(Debug, PartialEq)]
pub(crate) struct Branch {
    pub(crate) name: String,
    pub(crate) remote: Option<String>,
    pub(crate) commit: String,
    /// For a remote's `HEAD`, the branch that it stands for.
    pub(crate) target: Option<String>,
}

/// The branches, and what is checked out.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Heads {
    pub(crate) branches: Vec<Branch>,
    /// `None` before the first commit.
    pub(crate) commit: Option<String>,
    /// `None` if `HEAD` is detached.
    pub(crate) branch: Option<String>,
}

/// A commit that has a parent.
#[derive(Debug, Clone, PartialEq)]
pub struct Commit {
    /// Its full name.
    pub id: String,
    /// That of its first parent.
    pub parent: String,
    /// The first line of its message.
    pub subject: String,
}

/// A file that differs between two states, by its paths from the root.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Edit {
    pub(crate) path: String,
    /// `None` if the file was added.
    pub(crate) old: Option<Committed>,
}

/// A file in a commit.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Committed {
    pub(crate) path: String,
    /// The name of its content.
    pub(crate) object: String,
}

/// How the work tree differs from `HEAD`.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Status {
    /// The tracked files that differ.
    pub(crate) edits: Vec<Edit>,
    /// The files that are neither tracked nor ignored. A nested repository ends in a slash.
    pub(crate) untracked: BTreeSet<String>,
    /// The ignored files and folders. What lies in such a folder is not listed.
    pub(crate) ignored: HashSet<String>,
}

impl Edit {
    pub(crate) fn added(path: &str) -> Self {
        Self { path: path.into(), old: None }
    }

    /// Its path today, and the one before if that is another.
    pub(crate) fn paths(&self) -> Vec<&str> {
        match &self.old {
            Some(old) if old.path != self.path => vec![&old.path, &self.path],
            _ => vec![&self.path],
        }
    }
}

pub(super) const HEADS_FORMAT: &str =
    "--format=%(HEAD)%00%(refname)%00%(objectname)%00%(symref:lstrip=3)";
pub(super) const COMMITS_FORMAT: &str = "--format=%H%x00%P%x00%s";
pub(super) const OBJECTS_FORMAT: &str = "--batch=%(objecttype) %(objectsize)";
/// The mode of a file where there is none.
const ABSENT: &str = "000000";

pub(super) fn heads(text: &str) -> Heads {
    let mut heads = Heads::default();
    for line in text.lines() {
        let fields: Vec<&str> = line.split('\0').collect();
        let [mark, reference, commit, target] = fields[..] else { continue };
        // A detached `HEAD` has a line too, with words in place of a reference.
        let branch = branch(reference, commit, target);
        if mark == "*" {
            heads.commit = Some(commit.into());
            heads.branch = branch.as_ref().map(|branch| branch.name.clone());
        }
        heads.branches.extend(branch);
    }
    heads
}

fn branch(reference: &str, commit: &str, target: &str) -> Option<Branch> {
    let commit = commit.to_string();
    if let Some(name) = reference.strip_prefix("refs/heads/") {
        return Some(Branch { name: name.into(), remote: None, commit, target: None });
    }
    let (remote, name) = reference.strip_prefix("refs/remotes/")?.split_once('/')?;
    let target = if target.is_empty() { None } else { Some(target.into()) };
    Some(Branch { name: name.into(), remote: Some(remote.into()), commit, target })
}

pub(super) fn commits(text: &str) -> Vec<Commit> {
    let mut commits = Vec::new();
    for line in text.lines() {
        let fields: Vec<&str> = line.split('\0').collect();
        let [id, parents, subject] = fields[..] else { continue };
        if let Some(parent) = parents.split_whitespace().next() {
            commits.push(Commit { id: id.into(), parent: parent.into(), subject: subject.into() });
        }
    }
    commits
}

/// Reads `git diff --raw -z`: a header, a path, and for a rename a second path.
pub(super) fn edits(text: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut records = text.split_terminator('\0');
    while let Some(header) = records.next() {
        let fields: Vec<&str> = header.split(' ').collect();
        let [_, _, object, _, kind] = fields[..] else { break };
        let Some(old_path) = records.next() else { break };
        let has_two_paths = kind.starts_with(['R', 'C']);
        let path = if has_two_paths { records.next().unwrap_or(old_path) } else { old_path };
        if kind.starts_with(['A', 'C']) {
            edits.push(Edit::added(path));
        } else {
            edits.push(changed(path, old_path, object));
        }
    }
    edits
}

/// Reads `git status --porcelain=v2 -z`, whose page in git's manual names the fields.
pub(super) fn status(text: &str) -> Status {
    let mut status = Status::default();
    let mut records = text.split_terminator('\0');
    while let Some(record) = records.next() {
        let Some((kind, rest)) = record.split_once(' ') else { continue };
        match kind {
            "1" => status.edits.extend(ordinary_entry(rest)),
            "2" => status.edits.extend(renamed_entry(rest, records.next().unwrap_or_default())),
            "u" => status.edits.extend(unmerged_entry(rest)),
            "?" => _ = status.untracked.insert(rest.into()),
            "!" => _ = status.ignored.insert(rest.trim_end_matches('/').into()),
            _ => {}
        }
    }
    status
}

fn ordinary_entry(entry: &str) -> Option<Edit> {
    let fields: Vec<&str> = entry.splitn(8, ' ').collect();
    let [_, _, old_mode, _, mode, object, _, path] = fields[..] else { return None };
    match (old_mode, mode) {
        // It was staged and then deleted.
        (ABSENT, ABSENT) => None,
        (ABSENT, _) => Some(Edit::added(path)),
        _ => Some(changed(path, path, object)),
    }
}

fn renamed_entry(entry: &str, old_path: &str) -> Option<Edit> {
    let fields: Vec<&str> = entry.splitn(9, ' ').collect();
    let [_, _, _, _, _, object, _, likeness, path] = fields[..] else { return None };
    if likeness.starts_with('C') {
        return Some(Edit::added(path));
    }
    Some(changed(path, old_path, object))
}

/// Of the three sides of a conflict, the second is that of `HEAD`.
fn unmerged_entry(entry: &str) -> Option<Edit> {
    let fields: Vec<&str> = entry.splitn(10, ' ').collect();
    let [_, _, _, our_mode, _, _, _, our_object, _, path] = fields[..] else { return None };
    if our_mode == ABSENT {
        return Some(Edit::added(path));
    }
    Some(changed(path, path, our_object))
}

fn changed(path: &str, old_path: &str, object: &str) -> Edit {
    let old = Committed { path: old_path.into(), object: object.into() };
    Edit { path: path.into(), old: Some(old) }
}

/// Takes the next answer of `git cat-file` off `output`. `None` if the object is not a file's content.
pub(super) fn next_content(output: &mut &[u8]) -> Option<Vec<u8>> {
    let mut header = String::new();
    output.read_line(&mut header).ok()?;
    let (kind, size) = header.trim_end().split_once(' ')?;
    let size: usize = size.parse().ok()?;
    let with_line_break = output.split_off(..=size)?;
    if kind == "blob" { Some(with_line_break[..size].to_vec()) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_detached_head_has_a_commit_and_no_branch() {
        let found =
            heads("*\0(HEAD detached at a1)\0a1\0\n \0refs/remotes/origin/HEAD\0b2\0main\n");
        assert_eq!(found.commit.as_deref(), Some("a1"));
        assert_eq!(found.branch, None);
        assert_eq!(found.branches.len(), 1);
        assert_eq!(found.branches[0].target.as_deref(), Some("main"));
    }

    #[test]
    fn a_status_has_the_edits_since_head_whatever_is_staged() {
        let records = [
            "1 .M N... 100644 100644 100644 a1 a1 with space.py",
            "1 A. N... 000000 100644 100644 00 b2 new.py",
            "1 AD N... 000000 100644 000000 00 c3 gone.py",
            "2 R. N... 100644 100644 100644 d4 d4 R100 to.py",
            "from.py",
            "u UU N... 100644 100644 100644 100644 e5 f6 a7 both.py",
            "? notes.txt",
            "! build/",
        ];
        let found = status(&records.join("\0"));
        let edits = [
            changed("with space.py", "with space.py", "a1"),
            Edit::added("new.py"),
            changed("to.py", "from.py", "d4"),
            changed("both.py", "both.py", "f6"),
        ];
        assert_eq!(found.edits, edits);
        assert!(found.untracked.contains("notes.txt"));
        assert!(found.ignored.contains("build"));
    }

    #[test]
    fn a_missing_object_takes_no_content_from_the_next() {
        let mut output: &[u8] = b"a1 missing\ntree 1\nx\nblob 2\nhi\n";
        assert_eq!(next_content(&mut output), None);
        assert_eq!(next_content(&mut output), None);
        assert_eq!(next_content(&mut output), Some(b"hi".to_vec()));
    }
}
