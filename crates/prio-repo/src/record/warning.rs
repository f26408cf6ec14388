//! What was doubtful in the reports.

use std::fmt;
use std::path::PathBuf;

use prio_formats::Parsed;

/// Something doubtful in reports that were recorded all the same.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum RecordWarning {
    /// What the reader of a format had to say, in its own words.
    FromReader(String),
    /// An XML file in a folder of reports is something else.
    NotJunit(PathBuf),
    /// The file at this path from the root was written after its coverage.
    NewerThanCoverage(String),
    /// The shard that wrote this report has run again since.
    RunAgain(PathBuf),
}

impl fmt::Display for RecordWarning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FromReader(message) => formatter.write_str(message),
            Self::NotJunit(path) => {
                write!(formatter, "{} is no JUnit report, and is passed over", path.display())
            }
            Self::RunAgain(path) => {
                write!(formatter, "{} is passed over, as its shard has run again", path.display())
            }
            Self::NewerThanCoverage(path) => write!(
                formatter,
                "`{path}` is newer than its coverage, so no test will be left out on the word of \
                 that coverage\n  measure it again, or name the commit that it is of with `--commit`"
            ),
        }
    }
}

/// The value that a reader gave. Its warnings go to `warnings`.
pub(super) fn keep_warnings<T>(parsed: Parsed<T>, warnings: &mut Vec<RecordWarning>) -> T {
    parsed.warn(|message| warnings.push(RecordWarning::FromReader(message)))
}
