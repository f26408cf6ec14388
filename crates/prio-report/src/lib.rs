//! The figures and pages of the prio command. Not a stable interface.
//!
//! Everything here returns text or bytes, and writes no file.

mod curves;
mod index;
mod page;
mod plot;
mod replay;
mod study;
mod words;

pub use curves::{Curve, curves_svg};
pub use index::{IndexEntry, index_page};
pub use replay::replay_files;
pub use study::StudyReport;
pub use words::{amount, pays};

/// A relative path with its content.
pub type File = (String, Vec<u8>);
