//! A `make` command line, in its parts.

use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::command::program_name;

const USUAL_FILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const FOLDER_FLAGS: [&str; 2] = ["-C", "--directory"];
const FILE_FLAGS: [&str; 3] = ["-f", "--file", "--makefile"];

pub(crate) struct MakeCommand<'a> {
    words: &'a [OsString],
    /// Where it works.
    pub(super) folder: PathBuf,
    /// The last file that it names, and the words that do so.
    named_file: Option<(PathBuf, Range<usize>)>,
    pub(super) goals: Vec<&'a str>,
}

impl<'a> MakeCommand<'a> {
    /// `None` if `words` are no `make`.
    pub(crate) fn parse(words: &'a [OsString]) -> Option<Self> {
        if !matches!(program_name(words.first()?), "make" | "gmake") {
            return None;
        }
        let mut make = Self { words, folder: PathBuf::new(), named_file: None, goals: Vec::new() };
        let mut position = 1;
        while position < words.len() {
            let mut end = position + 1;
            if let Some((folder, length)) = value_of(&FOLDER_FLAGS, &words[position..]) {
                make.folder.push(folder);
                end = position + length;
            } else if let Some((file, length)) = value_of(&FILE_FLAGS, &words[position..]) {
                end = position + length;
                make.named_file = Some((file.into(), position..end));
            } else if let Some(word) = words[position].to_str()
                && is_goal(word)
            {
                make.goals.push(word);
            }
            position = end;
        }
        Some(make)
    }

    /// The Makefile that it reads, unless that is no plain file.
    pub(crate) fn file(&self) -> Option<PathBuf> {
        let mut candidates = Vec::from(USUAL_FILES.map(Path::new));
        if let Some((named, _)) = &self.named_file {
            candidates = vec![named];
        }
        candidates.into_iter().map(|name| self.folder.join(name)).find(|file| file.is_file())
    }

    /// The command, with `file` in the place of that one.
    pub(crate) fn with_file(&self, file: &Path) -> Vec<OsString> {
        let place = self.named_file.as_ref().map_or(1..1, |(_, place)| place.clone());
        let mut words = self.words.to_vec();
        words.splice(place, ["-f".into(), file.into()]);
        words
    }
}

/// A number is the value of `-j` or `-l`.
fn is_goal(word: &str) -> bool {
    !word.starts_with('-') && !word.contains('=') && word.parse::<f64>().is_err()
}

/// The value of any of `flags` at the start of `words`, and how many words the two take.
fn value_of<'a>(flags: &[&str], words: &'a [OsString]) -> Option<(&'a str, usize)> {
    let word = words[0].to_str()?;
    for flag in flags {
        let Some(rest) = word.strip_prefix(flag) else { continue };
        if rest.is_empty() {
            return Some((words.get(1)?.to_str()?, 2));
        }
        let value = if flag.starts_with("--") { rest.strip_prefix('=')? } else { rest };
        return Some((value, 1));
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folder_the_file_and_the_goals_are_told_apart() {
        for (line, folder, goals, with_file) in [
            ("make -j 4 V=1 all test", "", "all test", "make -f new -j 4 V=1 all test"),
            ("make -C a -Cb --file=old test", "a/b", "test", "make -C a -Cb -f new test"),
            ("gmake --directory a -f old", "a", "", "gmake --directory a -f new"),
        ] {
            let words = Vec::from_iter(line.split(' ').map(OsString::from));
            let make = MakeCommand::parse(&words).unwrap();
            assert_eq!(make.folder, Path::new(folder));
            assert_eq!(make.goals.join(" "), goals);
            assert_eq!(make.with_file("new".as_ref()).join(" ".as_ref()), with_file);
        }
    }
}
