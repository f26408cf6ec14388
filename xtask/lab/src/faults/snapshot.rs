//! The clone as it was when its tests passed, ignored files too, so that nothing that one run leaves
//! behind reaches the next.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::fault::Contents;

pub struct Snapshot {
    tree: PathBuf,
    entries: BTreeMap<PathBuf, Entry>,
    /// Whether a file that is put back gets its old time too.
    restores_times: bool,
}

struct Entry {
    metadata: Metadata,
    /// Empty unless it is a file.
    bytes: Vec<u8>,
}

impl Snapshot {
    pub fn take(tree: &Path, restores_times: bool) -> Result<Self> {
        let mut entries = BTreeMap::new();
        for (path, metadata) in walk(tree)? {
            let bytes = if metadata.is_file() { fs::read(&path)? } else { Vec::new() };
            entries.insert(path, Entry { metadata, bytes });
        }
        Ok(Self { tree: tree.into(), entries, restores_times })
    }

    /// `None` unless it is a plain file.
    pub fn file(&self, path: &str) -> Option<&[u8]> {
        let entry = self.entries.get(&self.tree.join(path))?;
        entry.metadata.is_file().then_some(&entry.bytes)
    }

    /// Makes the clone what it was, but for the files of `contents`. It writes only what differs, so
    /// that a compiler does not build the same fault twice.
    pub fn restore_with(&self, contents: &Contents) -> Result<()> {
        let changed = BTreeSet::from_iter(contents.keys().map(|path| self.tree.join(path)));
        // A folder's files come before it in this order.
        for (path, now) in walk(&self.tree)?.into_iter().rev() {
            let was = self.entries.get(&path).map(|entry| entry.metadata.file_type());
            if was != Some(now.file_type()) && !(now.is_file() && changed.contains(&path)) {
                remove(&path, &now).with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        for (path, entry) in &self.entries {
            if !changed.contains(path) {
                self.put_back(path, entry)
                    .with_context(|| format!("cannot put back {}", path.display()))?;
            }
        }
        for (path, content) in contents {
            self.write(&self.tree.join(path), content.as_deref())?;
        }
        self.restore_times_of_folders(contents)
    }

    fn put_back(&self, path: &Path, entry: &Entry) -> Result<()> {
        let was = &entry.metadata;
        if was.is_dir() {
            return Ok(fs::create_dir_all(path)?);
        }
        if !was.is_file() || fs::metadata(path).is_ok_and(|now| is_untouched(was, &now)) {
            return Ok(());
        }
        self.write(path, Some(&entry.bytes))?;
        fs::set_permissions(path, was.permissions())?;
        if self.restores_times {
            File::open(path)?.set_modified(was.modified()?)?;
        }
        Ok(())
    }

    fn write(&self, path: &Path, content: Option<&[u8]>) -> Result<()> {
        if fs::read(path).ok().as_deref() == content {
            return Ok(());
        }
        // A test may have left it read-only.
        if path.exists() {
            fs::remove_file(path)?;
        }
        let Some(bytes) = content else { return Ok(()) };
        fs::write(path, bytes)?;
        if let Some(entry) = self.entries.get(path) {
            fs::set_permissions(path, entry.metadata.permissions())?;
        }
        Ok(())
    }

    /// Go's cache goes by them. A folder in which a file comes or goes keeps its new time.
    fn restore_times_of_folders(&self, contents: &Contents) -> Result<()> {
        let mut altered = BTreeSet::new();
        for (path, content) in contents {
            if content.is_none() || self.file(path).is_none() {
                altered.extend(self.tree.join(path).parent().map(Path::to_path_buf));
            }
        }
        for (path, entry) in &self.entries {
            if self.restores_times && entry.metadata.is_dir() && !altered.contains(path) {
                File::open(path)?.set_modified(entry.metadata.modified()?)?;
            }
        }
        Ok(())
    }
}

fn is_untouched(was: &Metadata, now: &Metadata) -> bool {
    was.len() == now.len()
        && was.modified().ok() == now.modified().ok()
        && was.permissions() == now.permissions()
}

fn remove(path: &Path, metadata: &Metadata) -> std::io::Result<()> {
    if metadata.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

fn walk(tree: &Path) -> Result<BTreeMap<PathBuf, Metadata>> {
    let mut found = BTreeMap::from([(tree.to_path_buf(), fs::metadata(tree)?)]);
    let mut folders = vec![tree.to_path_buf()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let metadata = entry.metadata()?;
            if metadata.is_dir() && !is_left_alone(&entry.path()) {
                folders.push(entry.path());
            }
            found.insert(entry.path(), metadata);
        }
    }
    Ok(found)
}

/// What is within git's folder, installed packages and Cargo's builds is too much to keep.
fn is_left_alone(folder: &Path) -> bool {
    folder.ends_with(".git")
        || folder.ends_with("node_modules")
        || folder.join("pyvenv.cfg").exists()
        || (folder.ends_with("target") && folder.join("CACHEDIR.TAG").exists())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn neither_a_fault_nor_what_its_run_left_reaches_the_next() {
        let folder = tempfile::tempdir().unwrap();
        let tree = folder.path();
        fs::create_dir(tree.join("data")).unwrap();
        for path in ["edited", "deleted", "data/base"] {
            fs::write(tree.join(path), "old").unwrap();
        }
        let snapshot = Snapshot::take(tree, true).unwrap();

        let new = Some(b"new".to_vec());
        let fault = [("edited", new.clone()), ("deleted", None), ("added", new)];
        snapshot.restore_with(&fault.map(|(path, bytes)| (path.into(), bytes)).into()).unwrap();
        assert_eq!(fs::read(tree.join("edited")).unwrap(), b"new");
        assert!(tree.join("added").exists() && !tree.join("deleted").exists());
        fs::rename(tree.join("data"), tree.join("litter")).unwrap();

        snapshot.restore_with(&Contents::new()).unwrap();
        let after = Snapshot::take(tree, true).unwrap();
        assert!(after.entries.keys().eq(snapshot.entries.keys()));
        for (path, was) in &snapshot.entries {
            let now = &after.entries[path];
            assert_eq!(now.bytes, was.bytes);
            assert_eq!(now.metadata.modified().unwrap(), was.metadata.modified().unwrap());
        }
    }
}
