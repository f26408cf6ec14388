//! Paths as listings and traces spell them.

use std::path::{self, Component, Path, PathBuf};

/// The way from `root` to `path` with `/` between the parts, if it lies below `root`.
pub fn path_from(root: &Path, path: &Path) -> Option<String> {
    let is_plain = !path.components().any(|part| part == Component::ParentDir);
    let resolved;
    let below = match path.strip_prefix(root) {
        Ok(below) if is_plain => below,
        _ => {
            resolved = resolve(path);
            resolved.strip_prefix(root).ok()?
        }
    };
    let parts: Vec<_> = below.iter().map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}

/// `path` as an absolute one, without links if it exists. On Windows it has no `\\?\` before it,
/// which the runners' own paths lack.
pub fn resolve(path: &Path) -> PathBuf {
    dunce::canonicalize(path).or_else(|_| path::absolute(path)).unwrap_or_else(|_| path.into())
}

/// How a listing spells `file`.
pub(crate) fn listed_file(root: &Path, file: &Path) -> String {
    path_from(root, file).unwrap_or_else(|| file.display().to_string())
}
