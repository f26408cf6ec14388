//! A source file as definitions, in terms that fit every language.
//!
//! A module is stored, so the only text in it is identifiers. Whatever comes from a literal or a
//! comment is a digest, which [`digested`](crate::digested) makes.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::language_of;
use crate::literal::Prefix;

/// A larger file is taken to be generated, and is not parsed.
const MAX_BYTES: usize = 4 << 20;

/// A source file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Module {
    /// Each has a key of its own.
    pub definitions: Vec<Definition>,
    /// What it imports while it is itself imported.
    pub imports: Vec<Reference>,
    /// Whether it could not be parsed, so that it only changes as a whole.
    pub is_opaque: bool,
}

/// A part of a file that changes on its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// Its name, and after a tab whatever else makes it unique in the file.
    pub key: String,
    /// What kind of part it is.
    pub role: Role,
    /// A hash of what it says, without comments or layout.
    pub fingerprint: u64,
    /// Its lines, counted from 1.
    pub lines: RangeInclusive<u32>,
    /// What it mentions, sorted.
    pub references: Vec<Reference>,
    /// What else is reached once it is.
    pub effects: Vec<Effect>,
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
}

/// Something that a definition mentions.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Reference {
    /// A name of its own file, perhaps with attributes, such as `app.RATE`.
    Local(String),
    /// The same from the top of the project.
    Absolute(String),
    /// An attribute of any object.
    Member(String),
    /// A name that the test runner looks up, as it does a fixture's.
    Injected(String),
    /// A module that is imported.
    Import(String),
    /// Any name of its own file.
    OwnNames,
    /// Any name of any module whose own name starts like this.
    ModulesFrom(Prefix),
    /// A name, or with `*` all names, of the module that is spelled like this. It may be computed,
    /// and is then empty.
    Imported(String, String),
}

/// What is reached once a definition is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// A name at the top of its file.
    Binds(String),
    /// This name, wherever it is mentioned.
    BindsMember(String),
    /// The definition with this key.
    Reaches(String),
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
    /// All that depends on its file.
    WholeModule,
}

impl Module {
    /// A file that only changes as a whole.
    pub fn opaque() -> Self {
        Self { is_opaque: true, ..Self::default() }
    }

    /// Adds a definition that as yet mentions and affects nothing.
    pub(crate) fn add(
        &mut self,
        key: String,
        role: Role,
        fingerprint: u64,
        lines: RangeInclusive<u32>,
    ) -> &mut Definition {
        let (references, effects) = (Vec::new(), Vec::new());
        self.definitions.push_mut(Definition { key, role, fingerprint, lines, references, effects })
    }

    /// The module that `bytes` are, as the file at `path`. It is opaque if they cannot be parsed.
    pub fn parse(path: &str, bytes: &[u8]) -> Self {
        let text = str::from_utf8(bytes).ok().filter(|text| text.len() <= MAX_BYTES);
        let Some((language, text)) = language_of(path).zip(text) else { return Self::opaque() };
        let text = text.replace("\r\n", "\n");
        let tree = language.syntax_tree(path, &text);
        if tree.root_node().has_error() {
            return Self::opaque();
        }
        let mut module = language.definitions(path, &text, tree.root_node());
        for definition in &mut module.definitions {
            definition.references.sort_unstable();
            definition.references.dedup();
        }
        module
    }

    /// Whether it may import a module that its text does not name.
    pub fn has_computed_import(&self) -> bool {
        let mut references = self.definitions.iter().flat_map(|it| &it.references);
        self.is_opaque
            || references
                .any(|it| matches!(it, Reference::Imported(source, _) if source.is_empty()))
    }

    /// For each line, the innermost of the definitions that are `wanted` and span it.
    pub fn by_line(&self, wanted: impl Fn(&Role) -> bool) -> Vec<Option<&Definition>> {
        let mut definitions: Vec<_> =
            self.definitions.iter().filter(|it| wanted(&it.role)).collect();
        definitions.sort_by_key(|it| (Reverse(it.lines.end() - it.lines.start()), it.is_body()));
        let last = definitions.iter().map(|it| *it.lines.end()).max().unwrap_or(0);
        let mut lines = vec![None; last as usize + 1];
        for definition in definitions {
            let span = *definition.lines.start() as usize..=*definition.lines.end() as usize;
            lines[span].fill(Some(definition));
        }
        lines
    }
}

impl Definition {
    /// The objects outside it that it alters, if it is a body.
    pub fn writes(&self) -> &[Reference] {
        match &self.role {
            Role::Body { writes, .. } => writes,
            _ => &[],
        }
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

/// Makes keys unique by counting.
#[derive(Default)]
pub(crate) struct Keys(HashMap<String, usize>);

impl Keys {
    pub(crate) fn next(&mut self, key: String) -> String {
        match self.0.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => key,
            count => format!("{key}\t{count}"),
        }
    }
}
