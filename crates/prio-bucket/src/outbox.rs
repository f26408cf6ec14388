//! The objects that are still to be sent, as files under their own names.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::packed::Packed;

/// A folder of objects. Any number of processes may use one at once.
#[derive(Debug)]
pub struct Outbox {
    folder: PathBuf,
}

impl Outbox {
    /// The folder is made when the first object comes.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Keeps `object`, whole or not at all, in place of any of that name.
    pub fn put(&self, name: &str, object: &Packed) -> io::Result<()> {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
        fs::write(self.folder.join(".gitignore"), "*\n")?;
        // Made in the usual way, since a temporary file would be readable by its owner alone.
        let mut draft =
            tempfile::Builder::new().make_in(&self.folder, |at| File::create_new(at))?;
        draft.write_all(&object.0)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    }

    /// The names of all that waits, sorted.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        // Every object lies in a folder, and the drafts do not.
        let entries = WalkDir::new(&self.folder).min_depth(2).sort_by_file_name();
        for entry in entries.into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            if let Ok(path) = entry.path().strip_prefix(&self.folder) {
                names.push(path.to_string_lossy().replace('\\', "/"));
            }
        }
        names
    }

    /// `None` if another process has sent it.
    pub fn get(&self, name: &str) -> io::Result<Option<Packed>> {
        match fs::read(self.folder.join(name)) {
            Ok(bytes) => Ok(Some(Packed(bytes))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Forgets an object that has arrived. If that fails, it is sent again, which does no harm.
    pub fn remove(&self, name: &str) {
        let _ = fs::remove_file(self.folder.join(name));
    }
}
