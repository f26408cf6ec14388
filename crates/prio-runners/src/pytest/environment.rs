//! The interpreter, the options and the installed packages.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use prio_suite::Environment;
use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Described {
    interpreter: String,
    settings: BTreeMap<String, String>,
    /// Python's path.
    path: Vec<PathBuf>,
}

impl Described {
    pub(super) fn into_environment(self) -> Environment {
        let mut settings = self.settings;
        let mut installed: Vec<PathBuf> =
            self.path.iter().flat_map(|it| distributions(it)).collect();
        installed.sort_by_key(|folder| folder.file_name().map(ToOwned::to_owned));
        installed.dedup();
        for folder in installed {
            for package in packages(&folder) {
                let versions = settings.entry(package_key(&package)).or_default();
                *versions += &folder.file_name().unwrap_or_default().to_string_lossy();
            }
        }
        Environment { interpreter: self.interpreter, settings }
    }
}

const PACKAGE: &str = "the version of the package ";

pub(super) fn package_key(name: &str) -> String {
    format!("{PACKAGE}`{name}`")
}

pub(super) fn is_package_key(key: &str) -> bool {
    key.starts_with(PACKAGE)
}

/// The folders that tell what is installed in `folder`. Each has its version in its name.
fn distributions(folder: &Path) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    // An egg with no version in its name is a project that is being worked on.
    let is_installed = |name: &str| {
        name.ends_with(".dist-info") || name.ends_with(".egg-info") && name.contains('-')
    };
    all.filter(|path| is_installed(&path.file_name().unwrap_or_default().to_string_lossy()))
        .collect()
}

/// The names under which a distribution's files are imported.
fn packages(distribution: &Path) -> BTreeSet<String> {
    let read = |name| fs::read_to_string(distribution.join(name));
    let files = read("RECORD").or_else(|_| read("top_level.txt")).unwrap_or_default();
    let mut names: Vec<&str> =
        files.lines().filter_map(|line| line.split(['/', '.', ',']).next()).collect();
    names.dedup();
    names
        .into_iter()
        .filter(|name| !name.is_empty() && !name.contains('-'))
        .map(String::from)
        .collect()
}
