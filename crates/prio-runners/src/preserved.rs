//! Undoes what a runner does to files that must stay as they are.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::reports::written;

/// Files that are put back as they were when this is dropped, whatever a runner did to them.
#[derive(Default)]
pub(crate) struct Preserved(Vec<Original>);

struct Original {
    path: PathBuf,
    /// `None` if the file did not exist.
    content: Option<Content>,
}

struct Content {
    bytes: Vec<u8>,
    written: SystemTime,
}

impl Preserved {
    /// Keeps the file at `path` as it is now.
    pub(crate) fn add(&mut self, path: &Path) -> io::Result<()> {
        self.add_copy(path, path)
    }

    /// Keeps the file at `path` as `copy` has it. With no copy there, it is to be removed.
    pub(crate) fn add_copy(&mut self, path: &Path, copy: &Path) -> io::Result<()> {
        let content = match written(copy) {
            Some(written) => Some(Content { bytes: fs::read(copy)?, written }),
            // A device or a pipe holds nothing, and must not be removed.
            None if copy.exists() => return Ok(()),
            None => None,
        };
        self.0.push(Original { path: path.into(), content });
        Ok(())
    }

    /// Puts back all that it can, and tells of the first failure.
    pub(crate) fn put_back(&mut self) -> io::Result<()> {
        let mut outcome = Ok(());
        while let Some(original) = self.0.pop() {
            outcome = outcome.and(original.put_back());
        }
        outcome
    }
}

impl Drop for Preserved {
    fn drop(&mut self) {
        // The verdict does not rest on these files, so a failure is passed over.
        let _ = self.put_back();
    }
}

impl Original {
    fn put_back(&self) -> io::Result<()> {
        match &self.content {
            Some(content) if written(&self.path) != Some(content.written) => {
                content.write_to(&self.path)
            }
            None if self.path.is_file() => fs::remove_file(&self.path),
            _ => Ok(()),
        }
    }
}

impl Content {
    fn write_to(&self, path: &Path) -> io::Result<()> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let mut file = fs::File::create(path)?;
        file.write_all(&self.bytes)?;
        file.set_modified(self.written)
    }
}
