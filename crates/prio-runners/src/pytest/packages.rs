//! The packages that are installed on Python's path.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// A folder that tells of something that is installed.
#[derive(PartialEq)]
struct Distribution {
    /// It has the version in it.
    name: String,
    folder: PathBuf,
}

/// For each name that can be imported, the distributions that have files under it.
pub(super) fn installed_in(path: &[PathBuf]) -> BTreeMap<String, String> {
    let mut distributions: Vec<Distribution> =
        path.iter().flat_map(|folder| distributions_in(folder)).collect();
    distributions.sort_by(|one, other| one.name.cmp(&other.name));
    distributions.dedup();
    let mut versions: BTreeMap<String, String> = BTreeMap::new();
    for distribution in distributions {
        for package in packages_of(&distribution.folder) {
            versions.entry(package).or_default().push_str(&distribution.name);
        }
    }
    versions
}

fn distributions_in(folder: &Path) -> Vec<Distribution> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let mut distributions = Vec::new();
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        // An egg with no version in its name is a project that is being worked on.
        let is_installed_egg = name.ends_with(".egg-info") && name.contains('-');
        if name.ends_with(".dist-info") || is_installed_egg {
            distributions.push(Distribution { name, folder: entry.path() });
        }
    }
    distributions
}

/// The names under which a distribution's files are imported.
fn packages_of(distribution: &Path) -> BTreeSet<String> {
    let files = fs::read_to_string(distribution.join("RECORD"))
        .or_else(|_| fs::read_to_string(distribution.join("top_level.txt")))
        .unwrap_or_default();
    let mut names = BTreeSet::new();
    for line in files.lines() {
        let name = line.split(['/', '.', ',']).next().unwrap_or(line);
        if !names.contains(name) && !name.is_empty() && !name.contains('-') {
            names.insert(name.to_owned());
        }
    }
    names
}
