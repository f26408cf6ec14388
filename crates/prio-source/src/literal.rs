//! What stands for the text of a literal, which may be a secret, while traces are stored and shared.
//!
//! A string may still name something, as `getattr(shop, "RATE")` does. So names are compared by
//! their digests, and a digest matches the name that it was made from.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

/// What a digest starts with when it is spelled. No identifier has it.
const MARK: char = '"';
/// Each digit holds six bits, counted from `0`. So none is a dot, a slash or a tab.
const DIGITS: usize = 11;
/// A number of so few digits is no secret, and helps a reader.
const SHORT_NUMBER: usize = 3;

/// An identifier, or the digest of a text that may be one.
#[derive(Debug, Clone, Copy)]
pub struct Name<'a> {
    digest: u64,
    spelling: &'a str,
}

impl<'a> Name<'a> {
    /// From an identifier, or from what [`digested`] gave.
    pub fn new(spelling: &'a str) -> Self {
        Self { digest: read_digest(spelling).unwrap_or_else(|| hash(spelling)), spelling }
    }

    /// The names of `a.b.c`.
    pub(crate) fn all_in(dotted: &'a str) -> Vec<Self> {
        dotted.split('.').map(Self::new).collect()
    }

    /// What it is compared by.
    pub fn digest(self) -> u64 {
        self.digest
    }

    /// What it was made from.
    pub fn spelling(self) -> &'a str {
        self.spelling
    }

    /// The same as `self == Name::new(other)`, but it seldom has to hash.
    pub fn is(self, other: &str) -> bool {
        if is_digest(self.spelling) || is_digest(other) {
            return self == Name::new(other);
        }
        self.spelling == other
    }
}

impl PartialEq for Name<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for Name<'_> {}

impl Hash for Name<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.digest);
    }
}

/// How some names start.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Prefix {
    length: usize,
    digest: u64,
}

impl Prefix {
    pub(crate) fn new(text: &str) -> Self {
        Self { length: text.len(), digest: hash(text) }
    }

    pub(crate) fn starts(&self, name: &str) -> bool {
        name.get(..self.length).is_some_and(|start| hash(start) == self.digest)
    }
}

fn hash(text: &str) -> u64 {
    XxHash64::oneshot(0, text.as_bytes())
}

/// Whether `spelling` is what [`digested`] gives.
pub fn is_digest(spelling: &str) -> bool {
    spelling.starts_with(MARK)
}

fn read_digest(spelling: &str) -> Option<u64> {
    let digits = spelling.strip_prefix(MARK)?;
    if digits.len() != DIGITS {
        return None;
    }
    let mut digest = 0;
    for digit in digits.bytes() {
        digest = digest << 6 | u64::from(digit.checked_sub(b'0')?);
    }
    Some(digest)
}

/// The digest of `text`, spelled so that it can stand where a name does.
pub fn digested(text: &str) -> String {
    let mut spelling = String::with_capacity(1 + DIGITS);
    push_digest(&mut spelling, text);
    spelling
}

fn push_digest(spelling: &mut String, text: &str) {
    let digest = hash(text);
    spelling.push(MARK);
    for place in (0..DIGITS).rev() {
        spelling.push(char::from(b'0' + (digest >> (6 * place) & 63) as u8));
    }
}

/// `a.b.c` with a digest for each name.
pub(crate) fn digested_names(dotted: &str) -> String {
    digested_words(dotted, |c| c == '.', |_| false)
}

/// `text` with a digest for each word between separators, but for the words that are kept.
pub(crate) fn digested_words(
    text: &str,
    is_separator: impl Fn(char) -> bool,
    is_kept: impl Fn(&str) -> bool,
) -> String {
    let mut spelling = String::new();
    for piece in text.split_inclusive(&is_separator) {
        let word = piece.trim_end_matches(&is_separator);
        if word.is_empty() || is_kept(word) {
            spelling.push_str(word);
        } else {
            push_digest(&mut spelling, word);
        }
        spelling.push_str(&piece[word.len()..]);
    }
    spelling
}

/// A piece of code that serves as a name. Its long numbers become digests, and so does all from the
/// first of the `openers`, with which the language starts a string or a comment.
pub(crate) fn without_literals(code: &str, openers: &[char]) -> String {
    let (plain, rest) = code.split_at(code.find(openers).unwrap_or(code.len()));
    let mut name = digested_words(plain, |c| !c.is_alphanumeric() && c != '_', is_no_long_number);
    if !rest.is_empty() {
        push_digest(&mut name, rest);
    }
    name
}

fn is_no_long_number(word: &str) -> bool {
    word.len() <= SHORT_NUMBER || !word.starts_with(|c: char| c.is_ascii_digit())
}

/// `name` for a reader, with an ellipsis for each digest in it.
pub fn shown(name: &str) -> Cow<'_, str> {
    let Some((start, rest)) = name.split_once(MARK) else { return name.into() };
    let mut shown = start.to_string();
    for piece in rest.split(MARK) {
        shown.push('…');
        shown.push_str(piece.get(DIGITS..).unwrap_or_default());
    }
    shown.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_is_the_name_that_it_was_made_from_and_no_other() {
        for name in ["", "RATE", "größe", "a name of more than thirty-two bytes"] {
            let digest = digested(name);
            assert_eq!(Name::new(&digest), Name::new(name));
            assert!(Name::new(&digest).is(name) && Name::new(name).is(&digest));
            assert!(!Name::new(&digest).is("other"));
        }
    }

    fn name(code: &str) -> String {
        without_literals(code, &['"', '#'])
    }

    #[test]
    fn code_keeps_its_identifiers_and_stays_apart_from_code_with_other_literals() {
        assert_eq!(shown(&name("version >= (3, 11)")), "version >= (3, 11)");
        assert_eq!(shown(&name("pin2000 == 48151623 or key == \"k\"")), "pin2000 == … or key == …");
        assert_ne!(name("key == \"a\""), name("key == \"b\""));
    }
}
