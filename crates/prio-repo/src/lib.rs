//! A repository as evidence for the prio command. Not a stable interface.

pub mod code;
mod digest;
pub mod session;
