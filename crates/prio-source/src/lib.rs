//! Splits source files into definitions, for the prio command. Not a stable interface.
//!
//! One parse turns a file into a [`Module`], and [`difference`] compares two. Each [`Language`]
//! has a folder with all that is particular to it. The crate does no I/O.
//!
//! ```
//! use prio_source::{Module, difference};
//!
//! let old = Module::parse("cart.py", b"class Cart:\n    def total(self):\n        return 1\n");
//! let new = Module::parse("cart.py", b"class Cart:\n    def total(self):\n        return 2\n");
//! assert_eq!(difference(&old, &new).edited, ["Cart.total"]);
//! ```

mod builder;
pub mod class_file;
mod conventions;
mod definition;
mod difference;
mod digest;
mod function;
mod javascript;
mod language;
mod languages;
mod literal;
mod module;
mod modules;
mod moves;
mod python;
mod resolver;
mod rust;
mod tree;

pub use conventions::Conventions;
pub use definition::{
    Assumption, AtLoad, Base, Definition, Effect, Reference, Role, ShortText, description_key,
    header_key, name_in,
};
pub use difference::{Changed, Difference, difference};
pub use digest::{content_digest, content_digest_of_reader};
pub use function::{Function, METRICS, Statement};
pub use javascript::JavaScript;
pub use language::{Language, Pass};
pub use languages::{LANGUAGES, MAX_SOURCE_BYTES, conventions_of, language_of};
pub use literal::{Name, Prefix, digested, is_digest, shown};
pub use module::{Branch, Module};
pub use modules::Modules;
pub use moves::Moved;
pub use python::Python;
pub use resolver::{File, FileId, Links, Origin, Resolver, Target};
pub use rust::Rust;
