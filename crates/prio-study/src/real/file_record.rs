//! How severe the faults of each file have been so far.

use std::collections::HashMap;

#[derive(Clone, Copy, Default)]
struct Sum {
    severity: f64,
    faults: f64,
}

impl Sum {
    fn add(&mut self, severity: f64) {
        self.severity += severity;
        self.faults += 1.0;
    }
}

/// The faults that were added, over the whole program and by the files of their fixes.
#[derive(Default)]
pub(super) struct FileRecord<'a> {
    program: Sum,
    files: HashMap<&'a str, Sum>,
}

impl<'a> FileRecord<'a> {
    pub(super) fn add(&mut self, files: &'a [String], severity: f64) {
        self.program.add(severity);
        for file in files {
            self.files.entry(file).or_default().add(severity);
        }
    }

    /// The mean severity of all faults, or 1 before the first.
    pub(super) fn mean(&self) -> f64 {
        if self.program.faults == 0.0 { 1.0 } else { self.program.severity / self.program.faults }
    }

    pub(super) fn knows(&self, file: &str) -> bool {
        self.files.contains_key(file)
    }

    /// The mean severity of the faults of `file`, or that of all faults if it has had none.
    pub(super) fn mean_of(&self, file: &str) -> f64 {
        self.files.get(file).map_or(self.mean(), |sum| sum.severity / sum.faults)
    }

    /// The severity to expect of the next fault of `file`. The program's mean counts as one more of
    /// its faults, since most files have had too few to go by.
    pub(super) fn expected_of(&self, file: &str) -> f64 {
        let sum = self.files.get(file).copied().unwrap_or_default();
        (sum.severity + self.mean()) / (sum.faults + 1.0)
    }
}
