//! The part of the prio command that needs no repository: its output, its failures, and
//! `prio study`. Not a stable interface.
//!
//! It stands apart so that `cargo xtask study` builds no SQLite, code parser or runner.

pub mod failure;
pub mod inputs;
pub mod names;
pub mod out_dir;
pub mod output;
pub mod study;
