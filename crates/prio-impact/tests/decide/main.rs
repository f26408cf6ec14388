//! `decide` on small projects in memory: their files, what was observed, an edit, and the verdict.

mod exposure;
mod keep_all;
mod project;
mod reasons;
mod selections;
mod settings;
mod unloaded;
