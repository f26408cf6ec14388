//! The figures and pages of the prio command. Not a stable interface.
//!
//! Everything here returns text or bytes, and writes no file.

mod contest;
mod curves;
mod data;
mod index;
mod latex;
mod leads;
mod markdown;
mod page;
mod plot;
mod real;
mod replay;
mod statement;
mod study;
mod subjects;
mod table;
mod text;
pub mod verdict;
mod words;

pub use curves::{Curve, curves_svg};
pub use data::Sheet;
pub use index::{IndexComparison, IndexEntry, IndexRealFaults, index_page};
pub use markdown::as_markdown_text;
pub use real::{RealReport, RealSubject, Unreal};
pub use replay::{HistoriesReport, ReplayReport};
pub use statement::{Part, StatementReport};
pub use study::{StudyReport, StudySettings};
pub use subjects::SubjectsReport;
pub use table::Table;
pub use words::{amount, pays};

/// A relative path with its content.
pub type File = (String, Vec<u8>);
