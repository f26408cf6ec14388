//! Finds the packages of a workspace by its globs.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

/// The folders below `root` that have a `manifest` and match one of `patterns`, but none of those
/// that start with `!`.
pub(crate) fn members(root: &Path, patterns: &[String], manifest: &str) -> Vec<PathBuf> {
    let mut wanted = Vec::new();
    let mut unwanted = Vec::new();
    for pattern in patterns {
        match pattern.strip_prefix('!') {
            Some(negated) => unwanted.push(tidy(negated)),
            None => wanted.push(tidy(pattern)),
        }
    }
    let depth = wanted.iter().map(|pattern| depth_of(pattern)).max().unwrap_or(0);
    let wanted = manifest_globs(&wanted, manifest);
    let unwanted = manifest_globs(&unwanted, manifest);

    let mut members = Vec::new();
    let walk = WalkDir::new(root).max_depth(depth).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| !is_passed_over(entry)).flatten() {
        let path = entry.path().join(manifest);
        let Ok(relative) = path.strip_prefix(root) else { continue };
        let is_named = wanted.is_match(relative) && !unwanted.is_match(relative);
        if entry.depth() > 0 && is_named && path.is_file() {
            members.push(entry.into_path());
        }
    }
    members
}

/// Whether it is hidden, or holds other projects' packages.
pub(crate) fn is_passed_over(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0 && (name.starts_with('.') || name == "node_modules")
}

/// The strings in a manifest's list.
pub(crate) fn texts_in(list: &Value) -> Vec<String> {
    let items = list.as_array().into_iter().flatten();
    items.filter_map(Value::as_str).map(String::from).collect()
}

fn tidy(pattern: &str) -> &str {
    pattern.trim_start_matches("./").trim_matches('/')
}

fn depth_of(pattern: &str) -> usize {
    if pattern.contains("**") { usize::MAX } else { pattern.split('/').count() }
}

/// They match manifests and not folders, so that `a/**` takes in `a` too, as in package managers.
fn manifest_globs(patterns: &[&str], manifest: &str) -> GlobSet {
    let mut globs = GlobSetBuilder::new();
    for pattern in patterns {
        let glob =
            GlobBuilder::new(&format!("{pattern}/{manifest}")).literal_separator(true).build();
        if let Ok(glob) = glob {
            globs.add(glob);
        }
    }
    globs.build().unwrap_or_default()
}
