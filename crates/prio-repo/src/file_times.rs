use std::fs::{self, Metadata};
use std::path::Path;
use std::time::SystemTime;

/// Whether there is a file at `path` that has changed after `moment`.
pub fn has_changed_since(path: &Path, moment: SystemTime) -> bool {
    let Ok(metadata) = fs::metadata(path) else { return false };
    metadata.is_file() && is_newer(&metadata, moment)
}

/// The same for a folder or a link too.
pub(crate) fn is_entry_newer(path: &Path, moment: SystemTime) -> bool {
    fs::symlink_metadata(path).is_ok_and(|metadata| is_newer(&metadata, moment))
}

fn is_newer(metadata: &Metadata, moment: SystemTime) -> bool {
    last_change(metadata).is_none_or(|changed| changed > moment)
}

/// The time of its last change of any kind, which no tool can set.
#[cfg(unix)]
pub(crate) fn last_change(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    use std::time::{Duration, UNIX_EPOCH};

    UNIX_EPOCH.checked_add(Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32))
}

#[cfg(not(unix))]
pub(crate) fn last_change(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}
