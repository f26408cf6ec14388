//! The parts of a source file, in terms that fit every language.
//!
//! They are stored, so the only text in them is identifiers. Whatever comes from a literal or a
//! comment is a digest, which [`digested`](crate::digested) makes.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::literal::Prefix;

/// A name or a key. A large project has millions, and most are short enough to need no allocation.
pub type ShortText = compact_str::CompactString;

/// A part of a file that changes on its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// Its name, and after a tab whatever else makes it unique in the file.
    pub key: ShortText,
    /// What kind of part it is.
    pub role: Role,
    /// What it does as its module loads.
    pub at_load: AtLoad,
    /// A hash of what it says, without comments or layout.
    pub fingerprint: u64,
    /// Its lines, counted from 1.
    pub lines: RangeInclusive<u32>,
    /// What it mentions, sorted.
    pub references: Vec<Reference>,
    /// What else is reached once it is.
    pub effects: Vec<Effect>,
}

/// What a definition does as its module loads, the least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum AtLoad {
    /// It binds names, or does nothing.
    Binds,
    /// It binds names, and on the way runs something that is not known to be harmless.
    MayAct,
    /// It is there for its effect.
    Acts,
}

/// When a definition takes effect.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// What takes effect only when a function is called.
    Body {
        /// The first of its lines that does not run when the function is merely defined.
        first_line: u32,
        /// The objects outside it that it alters.
        writes: Vec<Reference>,
        /// Whether it looks at descriptions.
        is_reader: bool,
    },
    /// What defining a function or a class does.
    Header,
    /// Docstrings, annotations and parameters, as code that inspects a definition sees them.
    Description,
    /// One name that an import binds.
    Import,
    /// Any other code that runs when the file is loaded.
    Statement,
    /// What only a type checker sees of a declaration.
    Types,
    /// A part of another definition that this framework sets aside until a request needs it, such as
    /// a URL's view. If the tracer does not know the framework, it counts for that definition.
    Route(ShortText),
}

/// Something that a definition mentions.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Reference {
    /// A name of its own file, perhaps with attributes, such as `app.RATE`.
    Local(ShortText),
    /// The same from the top of the project.
    Absolute(ShortText),
    /// An attribute of any object.
    Member(ShortText),
    /// A name that the test runner looks up, as it does a fixture's.
    Injected(ShortText),
    /// A module that is imported.
    Import(ShortText),
    /// Any name of its own file.
    OwnNames,
    /// Any name of any module whose own name starts like this.
    ModulesFrom(Prefix),
    /// A name, or with `*` all names, of the module that is spelled like this. It may be computed,
    /// and is then empty.
    Imported(ShortText, ShortText),
}

/// What is reached once a definition is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// A name at the top of its file.
    Binds(ShortText),
    /// This name, wherever it is mentioned.
    BindsMember(ShortText),
    /// The definition with this key.
    Reaches(ShortText),
    /// An object. If that is not the project's, then perhaps the whole module.
    Alters {
        /// What is altered.
        object: Reference,
        /// Whether the whole module is reached if the object is not the project's.
        or_module: bool,
    },
    /// The object whose method this is, or what this function alters, or else the same.
    Calls {
        /// What is called.
        callee: Reference,
        /// Whether the whole module is reached if the object is not the project's.
        or_module: bool,
    },
    /// What the module that is imported for nothing else does to other modules.
    Loads(Reference),
    /// Nothing by itself: it is a class, and this base or metaclass may take note of it.
    Inherits(Base),
    /// Nothing by itself: it has this loaded, which may act.
    Imports {
        /// What is loaded.
        module: Reference,
        /// Whether it is a part of a framework, and only binds names in the versions that are known.
        is_inert_if_known: bool,
    },
    /// All that depends on its file.
    WholeModule,
    /// Nothing by itself: a part of it does this much as it loads, unless the assumption holds. Where a
    /// definition has any of these, they cover all its parts.
    Unless(Assumption, AtLoad),
    /// Nothing by itself: it makes an object, such as a list or a router, whose methods alter no other.
    MakesHolder,
    /// Nothing by itself: it makes a decorator that only marks a test.
    MakesMark,
    /// Nothing by itself: it makes a base class that keeps a note of its subclasses, in itself alone.
    MakesRegistry,
}

/// A base class or a metaclass.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Base {
    /// One of the project's, or of a library of which nothing is known.
    Named(Reference),
    /// The class of classes, which makes its subclass a metaclass.
    Metaclass,
    /// One of this framework's that keeps no note of its subclasses.
    Plain(ShortText),
    /// One of this framework's that makes its subclass a registry of those below.
    Registry(ShortText),
}

/// What one file cannot tell.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Assumption {
    /// The tests run on a known version of this framework.
    Knows(ShortText),
    /// This is a variable of the project's that has a holder.
    IsHolder(Reference),
    /// This is a variable of the project's that has a mark.
    IsMark(Reference),
    /// No class of the project's has a method of this name.
    LacksMethod(ShortText),
    /// It never holds.
    Impossible,
}

impl Reference {
    /// Empty if it is a whole module that is meant.
    fn dotted_name(&self) -> &str {
        match self {
            Self::Local(name) | Self::Absolute(name) => name,
            Self::Member(name) | Self::Injected(name) | Self::Imported(_, name) => name,
            Self::Import(_) | Self::OwnNames | Self::ModulesFrom(_) => "",
        }
    }
}

impl Definition {
    /// The identifiers in its references.
    pub(crate) fn mentioned_names(&self) -> impl Iterator<Item = &str> {
        self.references.iter().flat_map(|reference| reference.dotted_name().split('.'))
    }

    /// The objects outside it that it alters, if it is a body.
    pub fn writes(&self) -> &[Reference] {
        match &self.role {
            Role::Body { writes, .. } => writes,
            _ => &[],
        }
    }

    /// What would show it to do less as it loads than its own text does, and what it does otherwise.
    pub fn assumptions(&self) -> impl Iterator<Item = (&Assumption, AtLoad)> {
        self.effects.iter().filter_map(|effect| match effect {
            Effect::Unless(assumption, at_load) => Some((assumption, *at_load)),
            _ => None,
        })
    }

    /// Whether it takes effect only when a function is called.
    pub fn is_body(&self) -> bool {
        matches!(self.role, Role::Body { .. })
    }
}

/// The name that a definition's key starts with.
pub fn name_in(key: &str) -> &str {
    key.split('\t').next().unwrap_or(key)
}

/// The key of the header of the function whose body has the key `body`.
pub fn header_key(body: &str) -> String {
    format!("{body}\theader")
}

/// The same for its description.
pub fn description_key(body: &str) -> String {
    format!("{body}\tdescription")
}
