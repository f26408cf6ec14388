//! The files that outlast a run, since a daemon may still name them or they take long to make.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::NamedTempFile;

/// Has `fill` fill the folder `name` in the user's cache, or failing that in `fallback`, and gives
/// that folder.
pub(crate) fn install<E>(
    name: &str,
    fallback: &Path,
    fill: impl Fn(&Path) -> Result<(), E>,
) -> Result<PathBuf, E> {
    if let Some(cache) = location() {
        let folder = cache.join("prio").join(name);
        if fill(&folder).is_ok() {
            return Ok(folder);
        }
    }
    let folder = fallback.join(name);
    fill(&folder)?;
    Ok(folder)
}

fn location() -> Option<PathBuf> {
    let variable = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" };
    let named = env::var_os(variable).map(PathBuf::from);
    let usual = env::home_dir().map(|home| home.join(".cache"));
    named.into_iter().chain(usual).find(|folder| folder.is_absolute())
}

/// Another run may be reading the file, so it appears whole.
pub(crate) fn put(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    let file = folder.join(name);
    if fs::read(&file).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    let mut draft = NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    #[cfg(unix)]
    fs::set_permissions(&draft, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    // A script that is open for writing cannot be started.
    draft.into_temp_path().persist(file).map_err(|error| error.error)
}
