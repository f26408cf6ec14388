use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use crate::LANGUAGES;
use crate::literal::Name;
use crate::module::{Module, Reference};
use crate::outline::Builder;

/// The files that each file was seen to import, where its text may not tell.
pub type Links = BTreeMap<String, BTreeSet<String>>;

/// A programming language: how its files split into definitions, and what their names refer to.
pub trait Language: Sync {
    /// Whether the file at `path` is written in it.
    fn claims(&self, path: &str) -> bool;

    /// The grammar of the file at `path`.
    fn grammar(&self, path: &str) -> tree_sitter::Language;

    /// The definitions of the file at `path`, whose syntax tree is `root`.
    fn definitions(&self, path: &str, text: &str, root: Node<'_>) -> Module;

    /// Adds the functions and statements that line coverage counts.
    fn outline<'a>(&self, builder: &mut Builder<'a>, root: Node<'a>);

    /// What follows references among `files`, which may be of any language.
    fn resolver<'a>(&self, files: &[File<'a>], links: &'a Links) -> Box<dyn Resolver<'a> + 'a>;

    /// The files that apply to the tests at `path` without being imported, whether they exist or not.
    fn surroundings(&self, _path: &str) -> Vec<String> {
        Vec::new()
    }

    /// Whether the file has types, which matter only where the tests are type-checked.
    fn has_types(&self, _path: &str) -> bool {
        false
    }

    /// Whether a branch's arm is the line that it leads to, and not a mere number.
    fn has_arcs(&self) -> bool {
        false
    }

    /// The syntax tree of `text`. What cannot be parsed becomes error nodes.
    fn syntax_tree(&self, path: &str, text: &str) -> tree_sitter::Tree {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&self.grammar(path)).expect("the grammar fits this tree-sitter");
        parser.parse(text, None).expect("the parser has a language, and nothing cancels it")
    }
}

/// The language of the file at `path`.
pub fn language_of(path: &str) -> Option<&'static dyn Language> {
    LANGUAGES.iter().copied().find(|language| language.claims(path))
}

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
