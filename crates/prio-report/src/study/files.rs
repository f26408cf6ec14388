//! The files of a study's folder.

use super::report::StudyReport;
use super::sections;
use crate::{File, Sheet};

impl StudyReport {
    /// The page, its figures, the tables and the summary.
    pub fn files(&self) -> Vec<File> {
        let mut files = sections::page(self).files();
        files.push(crate::data::summary(self.summary()));
        files.extend(self.sheets().into_iter().map(Sheet::file));
        files
    }
}
