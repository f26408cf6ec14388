//! The tables that a folder holds.

use std::fs;
use std::path::{Path, PathBuf};

use crate::table::{Columns, Table, is_named};
use crate::{Error, Result};

#[derive(Debug, Default)]
pub(super) struct Folder {
    pub(super) path: PathBuf,
    entries: Vec<PathBuf>,
}

impl Folder {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let listing = fs::read_dir(path).and_then(|all| all.map(|it| Ok(it?.path())).collect());
        let mut entries: Vec<PathBuf> = listing.map_err(|cause| Error::io(path, &cause))?;
        entries.sort();
        Ok(Self { path: path.into(), entries })
    }

    /// The folder called `name` in this one, or else an empty one.
    pub(super) fn subfolder(&self, name: &str) -> Result<Self> {
        for path in &self.entries {
            let is_named = path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
            if is_named && path.is_dir() {
                return Self::open(path);
            }
        }
        Ok(Self::default())
    }

    /// The file of the table `name`, as `.tsv` or `.csv` and spelled as a header may be.
    pub(super) fn find(&self, name: &str) -> Result<Option<&Path>> {
        let mut found = self.entries.iter().filter(|path| {
            let extension = path.extension().unwrap_or_default();
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            // Neither `._tests.tsv` nor `tests (1).tsv` is the table.
            let plain =
                stem.starts_with(char::is_alphabetic) && stem.ends_with(char::is_alphabetic);
            ["tsv", "csv"].iter().any(|it| extension.eq_ignore_ascii_case(it))
                && plain
                && is_named(&stem, name)
        });
        match (found.next(), found.next()) {
            (Some(one), Some(other)) => {
                let cause = format!("{} is the same table; keep one of them", other.display());
                Err(Error::invalid(one, None, cause))
            }
            (one, _) => Ok(one.map(PathBuf::as_path)),
        }
    }

    pub(super) fn table(&self, name: &str, columns: Columns) -> Result<Option<Table<'static>>> {
        self.find(name)?.map(|path| Table::open(path, columns)).transpose()
    }
}
