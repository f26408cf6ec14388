//! How an import names its module. That may be a URL with a password in it, so its words are digests.

use super::extensions::{TYPED, UNTYPED, is_untyped};
use crate::literal::digested_words;

/// What the specifiers of Node's own modules start with.
pub(super) const BUILT_IN: &str = "node:";
/// What stands for all the names of a module.
pub(super) const STAR: &str = "*";

/// A specifier or a file's path, with no more left to read than it takes to join the two.
pub(super) fn digested_path(path: &str) -> String {
    match path.strip_prefix(BUILT_IN) {
        Some(name) => format!("{BUILT_IN}{}", digested_words(name, is_separator, is_implied)),
        None => digested_words(path, is_separator, is_implied),
    }
}

fn is_separator(c: char) -> bool {
    matches!(c, '/' | '.')
}

/// Whether the resolver may add the word to a specifier, or put another in its place.
fn is_implied(word: &str) -> bool {
    matches!(word, "index" | "d") || TYPED.contains(&word) || UNTYPED.contains(&word)
}

/// The paths that `source` may mean in the file at `importer`. None unless it is relative.
pub(super) fn candidates(importer: &str, source: &str) -> Vec<String> {
    if !source.starts_with('.') {
        return Vec::new();
    }
    let folder = importer.rsplit_once('/').map_or("", |(folder, _)| folder);
    let mut parts = Vec::new();
    for part in folder.split('/').chain(source.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    let path = parts.join("/");
    // TypeScript spells its own files as what they are compiled to.
    let bare = match path.rsplit_once('.') {
        Some((bare, _)) if is_untyped(&path) => bare,
        _ => &path,
    };
    parts.push("index");
    let mut paths = vec![path.clone()];
    for stem in [bare, &parts.join("/")] {
        for extension in TYPED.iter().chain(&UNTYPED).chain(&["d.ts"]) {
            paths.push(format!("{stem}.{extension}"));
        }
    }
    paths
}

/// Whether the last word of `source` is the name of the file at `path`, or of its folder.
pub(super) fn ends_in_name_of(source: &str, path: &str) -> bool {
    let last = stem(source.rsplit('/').next().unwrap_or(source));
    path.rsplit('/').take(2).any(|part| stem(part) == last)
}

fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}
