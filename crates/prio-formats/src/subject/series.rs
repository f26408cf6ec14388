//! A folder with `releases.tsv` and a subject folder for each release.

use prio_core::{Ids, Subject, Version};

use super::error::SubjectError;
use super::folder::Folder;
use super::names::declare;
use super::reading::Reading;
use crate::limits::NAMES;
use crate::table::{Table, id};
use crate::{Error, Result};

impl Reading {
    pub(super) fn series(&mut self, name: &str, folder: &Folder, table: Table) -> Result<Subject> {
        let mut subject: Option<Subject> = None;
        let labels = self.labels(folder);
        let file = table.name().to_owned();
        for (number, release_name) in self.release_names(folder, table)?.iter().enumerate() {
            let folder = Folder::open(&folder.path.join(release_name))?;
            if let Some(suites) = folder.find("suites")? {
                self.warn(
                    suites,
                    None,
                    "it is ignored; a series has its suites beside releases.tsv",
                );
            }
            let (release, mut versions) = self.release(release_name, &folder, &labels)?;
            if versions.is_empty() {
                versions.push(Version::new("", 0, (0..release.fault_ids().len()).collect()));
            }
            let subject = match &mut subject {
                Some(subject) => {
                    subject.push_release(release);
                    subject
                }
                None => subject.insert(Subject::new(name, release)),
            };
            let several = versions.len() > 1;
            for mut version in versions {
                version.release = number;
                version.name = if several {
                    format!("{release_name}/{}", version.name)
                } else {
                    release_name.into()
                };
                let pushed = subject.push_version(version);
                pushed.map_err(|cause| Error::invalid(&folder.path, None, cause))?;
            }
        }
        let subject =
            subject.ok_or_else(|| Error::invalid(file, None, "the table has no release"))?;
        self.check_labels(folder, &labels, subject.releases());
        Ok(subject)
    }

    fn release_names(&mut self, folder: &Folder, mut table: Table) -> Result<Ids> {
        let column = table.column("release")?;
        let mut names = Ids::new();
        table.each_row(|_, row| {
            let name = id(row, column, "release")?;
            if !is_folder_name(name) || !folder.path.join(name).is_dir() {
                return Err(SubjectError::NoFolder(name.into()));
            }
            declare(&mut names, name, "release", NAMES).map(drop)
        })?;
        self.finish(table)?;
        Ok(names)
    }
}

/// Whether `name` can only mean a folder directly inside another.
pub(super) fn is_folder_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(['/', '\\', ':', '\0'])
}
