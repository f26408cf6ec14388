//! Makes sure that a run's verdict is the plain command's.
//!
//! A failure stands if its test ran in its own place, or if it repeats with its file alone and an
//! edit explains it. Otherwise the command runs again, each time more like the plain one.

mod alone;
mod doubts;
mod learning;
mod progress;
mod recoveries;
mod repairs;
mod state;
mod verdict;

pub use progress::{Doubt, Progress};
pub(crate) use verdict::{Confirmed, confirm};
