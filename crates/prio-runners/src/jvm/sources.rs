//! Finds the file that a test class was compiled from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use prio_source::class_file::is_compiled_to_classes;
use walkdir::{DirEntry, WalkDir};

/// A module's source files, by their names.
pub(super) struct Sources(HashMap<String, Vec<PathBuf>>);

impl Sources {
    pub(super) fn of_module(folder: &Path) -> Self {
        let usual = folder.join("src");
        let start = if usual.is_dir() { &usual } else { folder };
        let mut by_name: HashMap<String, Vec<PathBuf>> = HashMap::new();
        let walk = WalkDir::new(start).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| !is_hidden(entry)).flatten() {
            let name = entry.file_name().to_string_lossy();
            if is_compiled_to_classes(&name) {
                by_name.entry(name.into()).or_default().push(entry.into_path());
            }
        }
        Self(by_name)
    }

    /// The file of this `name` whose folders are most like the package of `class`. In Kotlin they
    /// need not match.
    pub(super) fn find(&self, class: &str, name: &str) -> Option<&PathBuf> {
        self.0.get(name)?.iter().rev().max_by_key(|path| {
            let pairs = path.iter().rev().zip(class.rsplit('.')).skip(1);
            pairs.take_while(|(folder, package)| folder == package).count()
        })
    }
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}
