//! The `.d` file in which rustc lists the files and variables that it read for a crate.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::artifacts::Artifact;

#[derive(Debug, Default, PartialEq)]
pub(super) struct DepInfo {
    /// Absolute, or from the workspace's root.
    pub(super) files: BTreeSet<PathBuf>,
    pub(super) variables: BTreeSet<String>,
}

impl DepInfo {
    pub(super) fn of(artifact: &Artifact) -> Self {
        let mut info = Self::default();
        let crate_name = artifact.target.name.replace('-', "_");
        for built in &artifact.filenames {
            for file in files_for(built, &crate_name) {
                info.add(&fs::read_to_string(file).unwrap_or_default());
            }
        }
        info
    }

    /// Each file that was read has a rule of its own, with nothing after the colon.
    fn add(&mut self, text: &str) {
        for line in text.lines() {
            if let Some(variable) = line.strip_prefix("# env-dep:") {
                let name = variable.split_once('=').map_or(variable, |(name, _)| name);
                self.variables.insert(name.into());
            } else if let Some(file) = line.strip_suffix(':') {
                self.files.insert(file.replace("\\ ", " ").into());
            }
        }
    }
}

/// rustc writes `NAME-HASH.d` beside what it builds. Cargo may name a copy of that without the
/// hash, and then the original is the one of the same size.
fn files_for(built: &Path, crate_name: &str) -> Vec<PathBuf> {
    let Some(folder) = built.parent() else { return Vec::new() };
    let start = format!("{crate_name}-");
    if let Some(file) = beside(built, &start) {
        return vec![file];
    }
    let mut files = Vec::new();
    for folder in [folder.into(), folder.join("deps")] {
        for entry in fs::read_dir::<PathBuf>(folder).into_iter().flatten().flatten() {
            if let Some(file) = beside(&entry.path(), &start)
                && size(&entry.path()) == size(built)
            {
                files.push(file);
            }
        }
    }
    files
}

/// The `.d` file of `built`, if that is named `start` and a hash.
fn beside(built: &Path, start: &str) -> Option<PathBuf> {
    let stem = built.file_stem()?.to_str()?;
    let hash =
        stem.strip_prefix(start).or_else(|| stem.strip_prefix("lib")?.strip_prefix(start))?;
    let file = built.with_file_name(format!("{start}{hash}.d"));
    if file.is_file() { Some(file) } else { None }
}

fn size(path: &Path) -> Option<u64> {
    Some(fs::metadata(path).ok()?.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_are_the_empty_rules_and_a_variable_loses_its_value() {
        let mut info = DepInfo::default();
        info.add("a.d: src/lib.rs my\\ data\n\nsrc/lib.rs:\nmy\\ data:\n\n# env-dep:KEY=a:\n");
        assert_eq!(info.files, ["src/lib.rs", "my data"].map(PathBuf::from).into());
        assert_eq!(Vec::from_iter(info.variables), ["KEY"]);
    }
}
