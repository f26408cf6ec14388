//! Results that outlast an interruption.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The value kept in the file at `path`, which `measure` gives if it is not there yet.
pub fn remembered<T: Serialize + DeserializeOwned>(
    path: &Path,
    measure: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if !path.exists() {
        // Renamed into place, so that an interruption leaves no half of a file.
        let draft = path.with_extension("draft");
        fs::write(&draft, serde_json::to_vec(&measure()?)?)?;
        fs::rename(draft, path)?;
    }
    serde_json::from_slice(&fs::read(path)?).with_context(|| format!("in {}", path.display()))
}
