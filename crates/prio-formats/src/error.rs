//! What goes wrong with a file, and what is merely doubtful in it.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// A file that could not be read or written. It prints as `tests.tsv, line 12: the cause`.
#[derive(Debug, thiserror::Error)]
#[error("{}", located(.file, *.line, .cause))]
pub struct Error {
    file: PathBuf,
    line: Option<u64>,
    cause: String,
    bad_input: bool,
}

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Something in `file` that its author can mend. Lines count from 1.
    pub fn invalid(file: impl Into<PathBuf>, line: Option<u64>, cause: impl Display) -> Self {
        Self { file: file.into(), line, cause: cause.to_string(), bad_input: true }
    }

    /// A failure to reach `file`. A wrong path or unreadable content counts as bad input.
    pub fn io(file: impl Into<PathBuf>, cause: &io::Error) -> Self {
        use ErrorKind::{InvalidData, IsADirectory, NotADirectory, NotFound};
        let bad_input =
            [NotFound, IsADirectory, NotADirectory, InvalidData].contains(&cause.kind());
        Self { bad_input, ..Self::invalid(file, None, cause) }
    }

    /// The file or folder, as it was named.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line, counted from 1, where one is to blame.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// What is wrong, without the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// Whether the path or the content is at fault, and not the system, as with a full disk.
    pub fn is_bad_input(&self) -> bool {
        self.bad_input
    }
}

/// A value that was read, with what its reader wants the user to know.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Parsed<T> {
    /// What the input holds.
    pub value: T,
    /// Sentences that each begin with the file and, where there is one, the line.
    pub warnings: Vec<String>,
}

impl<T> Parsed<T> {
    /// `value` with `warnings`.
    pub fn new(value: T, warnings: Vec<String>) -> Self {
        Self { value, warnings }
    }

    /// Hands each warning to `warn`, and returns the value.
    pub fn warn(self, warn: impl FnMut(String)) -> T {
        self.warnings.into_iter().for_each(warn);
        self.value
    }
}

pub(crate) fn located(file: &Path, line: Option<u64>, message: impl Display) -> String {
    match line {
        Some(line) => format!("{}, line {line}: {message}", file.display()),
        None => format!("{}: {message}", file.display()),
    }
}

/// Users' text for a message: in backticks, on one line, and cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    let end = text.floor_char_boundary(300);
    format!("`{}{}`", text[..end].replace('\n', "\\n"), if end < text.len() { "…" } else { "" })
}

/// The warnings about one file. Of each kind it keeps the first, and counts the rest.
#[derive(Debug, Default)]
pub(crate) struct Warnings(Vec<Warning>);

#[derive(Debug)]
struct Warning {
    kind: &'static str,
    line: Option<u64>,
    message: String,
    repeats: usize,
}

impl Warnings {
    pub(crate) fn add(&mut self, kind: &'static str, line: Option<u64>, message: impl Display) {
        match self.0.iter_mut().find(|warning| warning.kind == kind) {
            Some(first) => first.repeats += 1,
            None => self.0.push(Warning { kind, line, message: message.to_string(), repeats: 0 }),
        }
    }

    pub(crate) fn about(self, file: &Path) -> Vec<String> {
        let mut sentences = Vec::new();
        for Warning { line, mut message, repeats, .. } in self.0 {
            if repeats > 0 {
                message += &format!(" (and {repeats} more like it)");
            }
            sentences.push(located(file, line, message));
        }
        sentences
    }
}

/// `text` with its control characters spelled out, such as `\u{1b}`.
pub fn printable(text: &str) -> std::borrow::Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let mut spelled = String::new();
    for character in text.chars() {
        if character.is_control() {
            spelled.extend(character.escape_default());
        } else {
            spelled.push(character);
        }
    }
    spelled.into()
}
