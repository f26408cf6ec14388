//! The list of languages, and parsing a file by the one that claims it.

use crate::conventions::Conventions;
use crate::javascript::JavaScript;
use crate::language::{Language, Pass};
use crate::module::Module;
use crate::python::Python;
use crate::rust::Rust;

/// Every language.
pub const LANGUAGES: &[&dyn Language] = &[&Python, &Rust, &JavaScript];

/// A larger file is taken to be generated, and is not parsed.
pub const MAX_SOURCE_BYTES: usize = 4 << 20;

/// The language of the file at `path`.
pub fn language_of(path: &str) -> Option<&'static dyn Language> {
    LANGUAGES.iter().copied().find(|language| language.claims(path))
}

/// Those of the language of the file at `path`, if it has one.
pub fn conventions_of(path: &str) -> &'static Conventions {
    language_of(path).map_or(&Conventions::COMMON, Language::conventions)
}

impl Module {
    /// The module that `bytes` are, as the file at `path`. It is opaque if they cannot be parsed.
    pub fn parse(path: &str, bytes: &[u8]) -> Self {
        parse(path, bytes, Pass::Definitions)
    }

    /// The same, with the statements and the metrics of each function.
    pub fn parse_with_statements(path: &str, bytes: &[u8]) -> Self {
        parse(path, bytes, Pass::Statements)
    }
}

pub(crate) fn parse(path: &str, bytes: &[u8], pass: Pass) -> Module {
    let Some(language) = language_of(path) else { return Module::opaque() };
    if bytes.len() > MAX_SOURCE_BYTES {
        return Module::opaque();
    }
    let Ok(text) = str::from_utf8(bytes) else { return Module::opaque() };
    // Git may keep other line ends than the work tree has.
    language.parse(path, &text.replace("\r\n", "\n"), pass)
}
