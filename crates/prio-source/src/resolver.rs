//! What references depend on, from file to file.

use std::collections::{BTreeMap, BTreeSet};

use crate::definition::Reference;
use crate::literal::Name;
use crate::module::Module;

/// The files that each file was seen to import, where its text may not tell.
pub type Links = BTreeMap<String, BTreeSet<String>>;

/// A file's number among those that are looked at together.
pub type FileId = usize;

/// A file's path and definitions.
pub type File<'a> = (&'a str, &'a Module);

/// What a reference depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target<'a> {
    /// A name at the top of a file.
    Name(FileId, Name<'a>),
    /// This name, wherever it is defined.
    Member(Name<'a>),
    /// Any name of a file.
    AnyName(FileId),
    /// All that importing a file does.
    Module(FileId),
}

/// Where the object is defined that a reference starts from.
#[derive(Debug, Clone, Copy)]
pub struct Origin<'a> {
    /// The file that defines it.
    pub file: FileId,
    /// Its name there.
    pub name: Name<'a>,
    /// Whether the reference goes on to one of its attributes.
    pub has_attribute: bool,
}

/// Follows references from file to file.
pub trait Resolver<'a>: Sync {
    /// Adds all that `reference`, which stands in `file`, depends on.
    fn targets(&self, file: FileId, reference: &'a Reference, found: &mut Vec<Target<'a>>);

    /// Whether those include each import on the way, so that an import need not mention anything.
    fn sees_through_imports(&self) -> bool {
        false
    }

    /// Adds what `file` was seen to import, though it does not say so. All of it may depend on that.
    fn unspelled_imports(&self, _file: FileId, _found: &mut Vec<Target<'a>>) {}

    /// `None` if the object is not the project's.
    fn origin(&self, _file: FileId, _reference: &'a Reference) -> Option<Origin<'a>> {
        None
    }
}
