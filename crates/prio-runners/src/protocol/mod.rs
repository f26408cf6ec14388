//! prio's end of the protocol that every plugin speaks. `README.md` in this folder specifies it.
//!
//! It is all files in one temporary folder. Files, unlike pipes, reach through `uv run`, `npx` and
//! a runner's workers, and outlast a process that dies.

mod events;
mod exchange;
mod listing;
mod logging;
mod particulars;
mod questions;
mod reader;
mod settings;
mod stopped;
mod suite;
mod tally;
mod trace_part;
mod traces;

#[cfg(any(test, feature = "fuzzing"))]
mod samples;
#[cfg(test)]
mod tests;

pub(crate) use exchange::Exchange;
pub(crate) use particulars::Particulars;
#[cfg(feature = "fuzzing")]
pub(crate) use samples::read_sample;
pub(crate) use suite::{files_with_extension, messages_in};
