//! A fault: where it lies, and what it changes.

use std::collections::BTreeMap;
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, clap::ValueEnum)]
pub enum Place {
    /// The bodies of functions
    Bodies,
    /// Statements at the top of a file or a class
    Statements,
    /// The tests' code, outside the tests themselves
    SharedCode,
    /// Files that are neither code nor settings
    Data,
    /// The settings of the project and its tools
    Settings,
    /// Files that come and go
    Files,
    /// Options and variables
    Environment,
}

impl Place {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bodies => "bodies",
            Self::Statements => "statements",
            Self::SharedCode => "shared-code",
            Self::Data => "data",
            Self::Settings => "settings",
            Self::Files => "files",
            Self::Environment => "environment",
        }
    }
}

/// The new content of each file, or `None` for one that is gone.
pub type Contents = BTreeMap<String, Option<Vec<u8>>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Edit {
    Delete,
    Repeat,
    Swap,
    ChangeToken,
    TakeBack,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Fault {
    /// `line` counts from 1, and `text` is the whole file afterwards.
    Edited {
        path: String,
        line: usize,
        edit: Edit,
        text: String,
    },
    Deleted {
        path: String,
    },
    Renamed {
        from: String,
        to: String,
        bytes: Vec<u8>,
    },
    Copied {
        from: String,
        to: String,
        bytes: Vec<u8>,
    },
    Variable {
        name: String,
        value: String,
    },
    Option(String),
}

impl Fault {
    pub fn contents(&self) -> Contents {
        match self.clone() {
            Self::Edited { path, text, .. } => [(path, Some(text.into_bytes()))].into(),
            Self::Deleted { path } => [(path, None)].into(),
            Self::Renamed { from, to, bytes } => [(from, None), (to, Some(bytes))].into(),
            Self::Copied { to, bytes, .. } => [(to, Some(bytes))].into(),
            Self::Variable { .. } | Self::Option(_) => Contents::new(),
        }
    }

    /// Whether both change the same file, variable or option, and so cannot be made together.
    pub fn clashes_with(&self, other: &Self) -> bool {
        self.subjects().iter().any(|subject| other.subjects().contains(subject))
    }

    fn subjects(&self) -> Vec<&str> {
        match self {
            Self::Edited { path, .. } | Self::Deleted { path } => vec![path],
            Self::Renamed { from, to, .. } | Self::Copied { from, to, .. } => vec![from, to],
            Self::Variable { name, .. } => vec![name],
            Self::Option(option) => option.split('=').take(1).collect(),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Edited { path, line, edit, .. } => {
                let verb = match edit {
                    Edit::Delete => "delete",
                    Edit::Repeat => "repeat",
                    Edit::Swap => "swap",
                    Edit::ChangeToken => "change a token of",
                    Edit::TakeBack => "take back a hunk at",
                };
                write!(f, "{verb} {path}:{line}")
            }
            Self::Deleted { path } => write!(f, "delete {path}"),
            Self::Renamed { from, to, .. } => write!(f, "rename {from} to {to}"),
            Self::Copied { from, to, .. } => write!(f, "copy {from} to {to}"),
            Self::Variable { name, value } => write!(f, "set {name}='{value}'"),
            Self::Option(option) => write!(f, "add the option {option}"),
        }
    }
}
