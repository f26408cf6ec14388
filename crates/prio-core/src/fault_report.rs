use crate::{Error, check_amount};

/// A fault that was reported and fixed in a subject's program, whether or not a version has it.
#[derive(Debug, Clone, PartialEq)]
pub struct FaultReport {
    fault: String,
    fixed: i64,
    severity: f64,
    files: Vec<String>,
}

impl FaultReport {
    /// The report of `fault`, whose fix edited `files` at `fixed` milliseconds since the Unix epoch.
    pub fn new(
        fault: impl Into<String>,
        fixed: i64,
        severity: f64,
        files: Vec<String>,
    ) -> Result<Self, Error> {
        Ok(Self { fault: fault.into(), fixed, severity: check_amount(severity)?, files })
    }

    /// The fault's id, which is the same in a release that has the fault.
    pub fn fault(&self) -> &str {
        &self.fault
    }

    /// When it was fixed, in milliseconds since the Unix epoch.
    pub fn fixed(&self) -> i64 {
        self.fixed
    }

    /// The severity that the report gives it.
    pub fn severity(&self) -> f64 {
        self.severity
    }

    /// The source files that the fix edited, each by its name or by the end of its path.
    pub fn files(&self) -> &[String] {
        &self.files
    }
}
