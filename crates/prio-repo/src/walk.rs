//! Lists the files of the work tree, given what git ignores.
//!
//! A run looks at them several times, since a script or a test may make more. Walking the folders
//! takes no process, and git is only asked again about files that it has not seen.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::path::Path;
use std::time::SystemTime;

use crate::file_times::is_entry_newer;
use crate::rules::OwnFiles;

/// Where git does not say what to ignore, these are taken to be other people's or a tool's.
const FOREIGN_NAMES: [&str; 1] = ["node_modules"];
const FOREIGN_MARKS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];

pub(crate) struct Walk<'a> {
    pub(crate) root: &'a Path,
    pub(crate) own_files: &'a OwnFiles,
    /// `None` without git.
    pub(crate) ignored: Option<&'a HashSet<String>>,
}

/// A file or folder is newer than git's answer, and git may ignore it.
pub(crate) struct NewEntry;

struct Folder {
    /// From the root, with a slash at its end. That of the root is empty.
    prefix: String,
    /// Git says nothing of the inside of a submodule.
    is_known_to_git: bool,
}

impl Walk<'_> {
    /// The files, sorted.
    pub(crate) fn files(&self) -> Vec<String> {
        self.files_unless_newer(None).unwrap_or_default()
    }

    /// The same, unless something was added after `moment`.
    pub(crate) fn files_unless_newer(
        &self,
        moment: Option<SystemTime>,
    ) -> Result<Vec<String>, NewEntry> {
        let mut files = Vec::new();
        let mut folders =
            vec![Folder { prefix: String::new(), is_known_to_git: self.ignored.is_some() }];
        while let Some(folder) = folders.pop() {
            let place = self.root.join(&folder.prefix);
            let may_have_new_entries = folder.is_known_to_git && is_newer(&place, moment);
            for entry in fs::read_dir(&place).into_iter().flatten().flatten() {
                let path = format!("{}{}", folder.prefix, entry.file_name().to_string_lossy());
                if self.leaves_out(&path, &entry, &folder) {
                    continue;
                }
                if may_have_new_entries && is_newer(&entry.path(), moment) {
                    return Err(NewEntry);
                }
                let Ok(kind) = entry.file_type() else { continue };
                if kind.is_dir() {
                    let is_known_to_git =
                        folder.is_known_to_git && !entry.path().join(".git").exists();
                    folders.push(Folder { prefix: path + "/", is_known_to_git });
                } else if kind.is_file() || kind.is_symlink() {
                    files.push(path);
                }
            }
        }
        files.sort_unstable();
        Ok(files)
    }

    fn leaves_out(&self, path: &str, entry: &DirEntry, folder: &Folder) -> bool {
        if entry.file_name() == ".git" || self.own_files.contains(path) {
            return true;
        }
        match self.ignored {
            Some(ignored) if folder.is_known_to_git => ignored.contains(path),
            _ => is_foreign(entry),
        }
    }
}

fn is_newer(path: &Path, moment: Option<SystemTime>) -> bool {
    moment.is_some_and(|moment| is_entry_newer(path, moment))
}

fn is_foreign(entry: &DirEntry) -> bool {
    if FOREIGN_NAMES.iter().any(|name| entry.file_name() == *name) {
        return true;
    }
    let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
    is_folder && FOREIGN_MARKS.iter().any(|mark| entry.path().join(mark).exists())
}
