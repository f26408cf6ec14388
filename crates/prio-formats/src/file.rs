//! Opens a file, unless it is too large.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::{Error, Result};

/// Opens a file of at most `limit` bytes.
pub(crate) fn open(path: &Path, limit: u64) -> Result<File> {
    let file = File::open(path).map_err(|cause| Error::io(path, &cause))?;
    let metadata = file.metadata().map_err(|cause| Error::io(path, &cause))?;
    if metadata.len() > limit {
        return Err(Error::io(path, &too_large("the file", limit)));
    }
    Ok(file)
}

pub(crate) fn too_large(what: &str, limit: u64) -> io::Error {
    let cause = format!("{what} is larger than {} MiB, which is the limit", limit >> 20);
    io::Error::new(io::ErrorKind::InvalidData, cause)
}
