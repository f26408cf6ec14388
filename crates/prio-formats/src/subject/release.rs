//! The tables of one release, in the order in which they refer to each other.

use prio_core::{Evidence, Release, Version};

use super::folder::Folder;
use super::labels::Labels;
use super::reading::Reading;
use crate::{Error, Result};

impl Reading {
    pub(super) fn release(
        &mut self,
        name: &str,
        folder: &Folder,
        series_labels: &Labels,
    ) -> Result<(Release, Vec<Version>)> {
        let (tests, costs) = self.tests(folder)?;
        let mut labels = self.labels(folder);
        let mut code = self.code(folder, &tests, &mut labels.functions)?;
        let mut found = self.faults(folder, &tests, &mut code)?;
        let mut versions = self.versions(folder, &mut code, &mut found)?;
        self.proneness(folder, &mut code, &mut versions)?;
        let release = code.finish(Evidence::new(costs)).and_then(|(mut evidence, functions)| {
            if let Some(names) = labels.names(series_labels, &tests, &functions) {
                evidence = evidence.with_names(names)?;
            }
            found.finish(Release::new(name, tests, evidence)?.with_functions(functions))
        });
        let release = release.map_err(|cause| Error::invalid(&folder.path, None, cause))?;
        self.check_labels(folder, &labels, std::slice::from_ref(&release));
        Ok((release, versions.list))
    }
}
