//! The files from which classes are read.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use prio_impact::Tree;

/// It only opens files, by their paths from this folder.
pub(super) struct Disk<'a>(pub(super) &'a Path);

impl Tree for Disk<'_> {
    fn files(&self) -> &[String] {
        &[]
    }

    fn open(&self, path: &str) -> Option<Box<dyn Read + '_>> {
        let path = self.0.join(path);
        if !path.is_file() {
            return None;
        }
        Some(Box::new(File::open(path).ok()?))
    }
}
