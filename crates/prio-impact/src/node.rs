//! The things that a change can reach.

use prio_source::{FileId, Name, Target};

use crate::input::Input;

/// Something that a change can reach.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Node<'a> {
    Definition(FileId, &'a str),
    Target(Target<'a>),
    /// A file's text, which may fail to load after any edit.
    Loading(FileId),
    Input(&'a Input),
    /// The input that is a setting. Its key is a digest where it was absent.
    Setting(Name<'a>),
    /// Any docstring or annotation, as a library reads them.
    Descriptions,
    Unseen(&'a str),
    Context(u32),
}

impl<'a> Node<'a> {
    pub(crate) fn of_input(input: &'a Input) -> Self {
        match input {
            Input::Setting(key) => Self::Setting(Name::new(key)),
            _ => Self::Input(input),
        }
    }

    pub(crate) fn of_name(file: FileId, name: &'a str) -> Self {
        Self::Target(Target::Name(file, Name::new(name)))
    }

    pub(crate) fn of_module(file: FileId) -> Self {
        Self::Target(Target::Module(file))
    }
}
