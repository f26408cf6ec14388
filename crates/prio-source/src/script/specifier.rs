//! How an import names its module. That may be a URL with a password in it, so its words are digests.

use super::{TYPED, UNTYPED};
use crate::literal::digested_words;

/// What the specifiers of Node's own modules start with.
pub(super) const BUILT_IN: &str = "node:";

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
