//! Readers and writers for test subjects, histories, and JUnit, coverage and mutation reports.

mod coverage;
mod error;
mod report;

pub use coverage::{Branch, CoverageReport, Files, Hits};
pub use error::{Error, Parsed, Result};
pub use report::{Case, Report};
