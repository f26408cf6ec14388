//! What a test can read, other than code.

use std::collections::BTreeMap;
use std::fmt;

use prio_source::{Name, is_digest};
use serde::{Deserialize, Serialize};

use crate::class_path::ClassPath;
use crate::content::Content;
use crate::fact::Fact;
use crate::settings;
use crate::tree::Stat;

/// What tests run in, such as each package's version. A key reads as a part of a sentence.
pub type Environment = BTreeMap<String, String>;

/// What a test can read, other than code. A path starts at the root, and may leave it by `..`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// A file's content.
    File(String),
    /// The names in a folder.
    Folder(String),
    /// Whether a file or a folder is there.
    Exists(String),
    /// That, a file's size, and whether it can be executed.
    Stat(String),
    /// The tables of a TOML file, or the sections of an INI file, whose names have this word.
    Section(String, String),
    /// These keys of a JSON object.
    Keys(String, Vec<String>),
    /// A key of the [`Environment`]. Traces have only the digest of one that was absent.
    Setting(String),
    /// Something about the project's compiled classes.
    Compiled(Fact),
}

impl Input {
    /// The file or folder that it is about.
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::File(path) | Self::Folder(path) => Some(path),
            Self::Exists(path) | Self::Stat(path) => Some(path),
            Self::Section(path, _) | Self::Keys(path, _) => Some(path),
            Self::Setting(_) | Self::Compiled(_) => None,
        }
    }

    pub(crate) fn content(&self, classes: &ClassPath, environment: &Environment) -> Content {
        let tree = classes.tree();
        match self {
            Self::Compiled(fact) => fact.content(classes),
            Self::File(path) => tree.content(path),
            Self::Folder(path) => Content::of(tree.names_in(path).join("/").as_bytes()),
            Self::Exists(path) => match tree.stat(path) {
                Some(Stat::Folder) => Content::of(b"folder"),
                Some(Stat::File { .. }) => Content::of(b"file"),
                None => Content::Absent,
            },
            Self::Stat(path) => match tree.stat(path) {
                Some(Stat::Folder) => Content::of(b"folder"),
                Some(Stat::File { size, is_executable }) => {
                    Content::of(format!("{size} {is_executable}").as_bytes())
                }
                None => Content::Absent,
            },
            Self::Section(path, _) | Self::Keys(path, _) => {
                self.part_of(tree.bytes(path).as_deref())
            }
            Self::Setting(key) => match key_in(environment, key) {
                Some(key) => Content::of(environment[key].as_bytes()),
                None => Content::Absent,
            },
        }
    }

    /// What a part of a file holds, given the whole.
    pub(crate) fn part_of(&self, bytes: Option<&[u8]>) -> Content {
        let bytes = bytes.unwrap_or_default();
        match self {
            Self::Section(path, word) => settings::section(path, bytes, word),
            Self::Keys(_, keys) => settings::json_values(bytes, keys),
            _ => Content::of(bytes),
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => write!(f, "`{path}`"),
            Self::Folder(path) => write!(f, "the list of files in `{path}/`"),
            Self::Exists(path) => write!(f, "whether `{path}` exists"),
            Self::Stat(path) => write!(f, "the size and mode of `{path}`"),
            Self::Section(path, word) => write!(f, "the settings for {word} in `{path}`"),
            Self::Keys(path, _) => write!(f, "the settings in `{path}`"),
            Self::Setting(key) => write!(f, "{key}"),
            Self::Compiled(fact) => write!(f, "{fact}"),
        }
    }
}

/// The key of `environment` that is `key`, or of which that is the digest.
pub(crate) fn key_in<'a>(environment: &'a Environment, key: &str) -> Option<&'a String> {
    if !is_digest(key) {
        return environment.get_key_value(key).map(|(known, _)| known);
    }
    let key = Name::new(key);
    environment.keys().find(|known| key == Name::new(known))
}
