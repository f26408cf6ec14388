//! What is broken, and how.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Body,
    Default,
    Constant,
    ClassAttribute,
    /// One is taken away.
    Decorator,
    /// An imported name stands for something else.
    Import,
    /// One of its letters changes.
    DataFile,
    /// A special method, or one that hides another of the file's.
    MethodAdded,
    MethodRemoved,
}

pub struct Fault {
    pub kind: Kind,
    pub path: String,
    pub line: usize,
    /// The file with the fault in it.
    pub bytes: Vec<u8>,
}

pub(super) struct Edit {
    pub(super) kind: Kind,
    pub(super) bytes: Range<usize>,
    pub(super) replacement: String,
}
