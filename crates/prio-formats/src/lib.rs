//! Readers and writers for test subjects, histories, and JUnit, coverage and mutation reports.
//!
//! A reader gives the same value for a file as people save it (semicolons, UTF-16, a title above
//! the header) as for a clean one. What it cannot be sure of is an [`Error`] with the file and the
//! line, or a warning in [`Parsed`]. Each `read_` function takes a path, and each `parse_` function
//! a stream. All keep to the [`limits`].
//!
//! ```
//! let grid = "test;cost;crash;typo\nlogin;0,5;x;\nsearch;2;;x\nseverity;;10;1\n";
//! let parsed = prio_formats::parse_subject("grid.csv", grid.as_bytes())?;
//! let subject = parsed.warn(|warning| eprintln!("warning: {warning}"));
//!
//! let step = subject.step(None, None);
//! assert_eq!(step.tests, ["login", "search"]);
//! assert_eq!(step.evidence.costs().total(), 2.5);
//! assert_eq!(step.faults.map(|faults| faults.severities().total()), Some(11.0));
//! # Ok::<(), prio_formats::Error>(())
//! ```

mod changes;
mod coverage;
mod error;
mod file;
mod history;
mod input;
mod json;
mod junit;
mod lcov;
pub mod limits;
mod mutation;
mod numbers;
mod report;
mod subject;
mod table;
mod test_list;
mod text;
mod time;
mod xml;

pub use changes::{parse_changes, read_changes};
pub use coverage::{Branch, CoverageReport, Files, Hits};
pub use error::{Error, Parsed, Result};
pub use history::{parse_history, read_history, write_history};
pub use junit::{parse_junit, read_junit};
pub use lcov::{parse_lcov, read_lcov};
pub use report::{Case, Report};
pub use subject::{parse_subject, read_subject, write_subject};
pub use test_list::{read_order, read_test_list};
// What follows serves the `prio` binary, and is no stable interface.
#[doc(hidden)]
pub use {
    error::printable,
    input::Syntax,
    json::read_json,
    junit::{is_other_xml, join_reports, split_qualifier},
    table::CsvWriter,
    text::read_text,
    time::parse_time,
};
