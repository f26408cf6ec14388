//! The packages that are installed on Python's path.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use prio_source::content_digest;

/// A folder that tells of something that is installed.
#[derive(PartialEq)]
struct Distribution {
    /// It has the version in it.
    name: String,
    folder: PathBuf,
}

/// For each name that can be imported, the distributions that have files under it, and a digest of
/// those files. A package from a branch or a folder keeps its version while its code changes.
pub(super) fn installed_in(path: &[PathBuf]) -> BTreeMap<String, String> {
    let mut distributions: Vec<Distribution> =
        path.iter().flat_map(|folder| distributions_in(folder)).collect();
    distributions.sort_by(|one, other| one.name.cmp(&other.name));
    distributions.dedup();
    let mut versions: BTreeMap<String, String> = BTreeMap::new();
    for distribution in distributions {
        for (package, digest) in packages_of(&distribution.folder) {
            let version = format!("{} {digest:x} ", distribution.name);
            versions.entry(package).or_default().push_str(&version);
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

/// The names under which a distribution's files are imported, each with a digest of their records.
fn packages_of(distribution: &Path) -> BTreeMap<String, u64> {
    let files = fs::read_to_string(distribution.join("RECORD"))
        .or_else(|_| fs::read_to_string(distribution.join("top_level.txt")))
        .unwrap_or_default();
    let mut digests: BTreeMap<&str, u64> = BTreeMap::new();
    for line in files.lines() {
        let name = line.split(['/', '.', ',']).next().unwrap_or(line);
        // Installers differ in whether they compile, and in the order of their lines.
        if !name.is_empty() && !name.contains('-') && !line.contains(".pyc,") {
            let digest = digests.entry(name).or_default();
            *digest = digest.wrapping_add(content_digest(line.as_bytes()));
        }
    }
    digests.into_iter().map(|(name, digest)| (name.to_owned(), digest)).collect()
}

/// The distributions in a version that [`installed_in`] gave.
pub(super) fn named_in(version: &str) -> Vec<String> {
    let folders = version.split(' ').filter_map(|word| word.split_once('-'));
    folders.map(|(name, _)| normalized(name)).collect()
}

/// A distribution's name, however it is spelled.
pub(super) fn normalized(name: &str) -> String {
    name.to_lowercase().replace(['-', '.'], "_")
}
