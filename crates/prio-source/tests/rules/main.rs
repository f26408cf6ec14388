//! The rules of each language, as tables: source text in, and what is read from it out.

mod javascript;
mod modules;
mod python;
mod rust;
mod table;
