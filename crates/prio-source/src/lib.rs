//! Splits source files into definitions, for the prio command. Not a stable interface.
//!
//! The crate does no I/O.

mod digest;
mod language;
mod literal;
mod module;
mod modules;
pub mod outline;
mod python;
mod rust;
mod script;
pub mod syntax;

pub use digest::{content_digest, content_digest_of_reader};
pub use language::{File, FileId, Language, Links, Origin, Resolver, Target, language_of};
pub use literal::{Name, Prefix, digested, is_digest, shown};
pub use module::{
    Definition, Effect, Module, Reference, Role, description_key, header_key, name_in,
};
pub use modules::Modules;
pub use python::Python;
pub use rust::Rust;
pub use script::Script;

/// Every language.
pub const LANGUAGES: &[&dyn Language] = &[&Python, &Rust, &Script];
