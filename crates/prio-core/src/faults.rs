use crate::error::check_length;
use crate::{Error, Matrix, Weights};

/// What testing finds: which test detects which fault, and how severe each fault is.
#[derive(Debug, Clone, PartialEq)]
pub struct Faults {
    detections: Matrix,
    severities: Weights,
}

impl Faults {
    /// `detections` has a row for each test and a column for each severity.
    pub fn new(detections: Matrix, severities: Weights) -> Result<Self, Error> {
        check_length("severities", detections.columns(), severities.len())?;
        Ok(Self { detections, severities })
    }

    /// Faults of severity 1.
    pub fn equally_severe(detections: Matrix) -> Self {
        Self { severities: Weights::unit(detections.columns()), detections }
    }

    /// The faults that each test detects.
    pub fn detections(&self) -> &Matrix {
        &self.detections
    }

    /// Each fault's severity (*f* in 2001).
    pub fn severities(&self) -> &Weights {
        &self.severities
    }

    /// The number of faults, detected or not.
    pub fn count(&self) -> usize {
        self.severities.len()
    }

    /// The faults that no test detects. Every metric leaves them out.
    pub fn undetected(&self) -> Vec<usize> {
        let detectors = self.detections.column_counts();
        (0..self.count()).filter(|&fault| detectors[fault] == 0).collect()
    }

    /// The faults that the suite detects and `tests` do not: *F(T) \ F(T′)* in 2002.
    pub fn missed_by(&self, tests: &[usize]) -> Vec<usize> {
        let by_suite = self.detections.column_counts();
        let by_tests = self.detections.select_rows(tests).column_counts();
        (0..self.count()).filter(|&fault| by_suite[fault] > 0 && by_tests[fault] == 0).collect()
    }

    /// The same faults for a suite of the given tests, in that order.
    pub fn select_tests(&self, tests: &[usize]) -> Self {
        Self { detections: self.detections.select_rows(tests), severities: self.severities.clone() }
    }

    pub(crate) fn select_faults(&self, faults: &[usize]) -> Self {
        Self {
            detections: self.detections.select_columns(faults),
            severities: self.severities.select(faults),
        }
    }
}
