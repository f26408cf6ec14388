//! Undoes what a runner does to files that must stay as they are.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::reports::written;

/// Files that are put back as they were when this is dropped, whatever a runner did to them.
#[derive(Default)]
pub(crate) struct Preserved(Vec<(PathBuf, Option<Content>)>);

struct Content {
    bytes: Vec<u8>,
    written: SystemTime,
}

impl Preserved {
    pub(crate) fn add(&mut self, path: &Path) -> io::Result<()> {
        let content = match written(path) {
            Some(written) => Some(Content { bytes: fs::read(path)?, written }),
            // A device or a pipe holds nothing, and must not be removed.
            None if path.exists() => return Ok(()),
            None => None,
        };
        self.0.push((path.into(), content));
        Ok(())
    }
}

impl Drop for Preserved {
    fn drop(&mut self) {
        for (path, content) in self.0.iter().rev() {
            // The verdict does not rest on these files, so a failure is passed over.
            let _ = match content {
                Some(content) if written(path) != Some(content.written) => content.write_to(path),
                None if path.is_file() => fs::remove_file(path),
                _ => Ok(()),
            };
        }
    }
}

impl Content {
    fn write_to(&self, path: &Path) -> io::Result<()> {
        let mut file = fs::File::create(path)?;
        file.write_all(&self.bytes)?;
        file.set_modified(self.written)
    }
}
