//! Remembers the digests of large files, so that one which stands still is read once.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use prio_source::{content_digest, content_digest_of_reader};

use crate::worktrees::default_store;

use crate::file_times::last_change;

/// A smaller file is read as quickly as a note about it.
const LEAST_BYTES: u64 = 8 << 20;
/// A file that is changed twice within one tick of the file system's clock keeps its time.
const LONGEST_TICK: Duration = Duration::from_secs(2);

/// The digest of the file at `path` in the repository at `root`.
pub(crate) fn digest(root: &Path, path: &Path, metadata: &Metadata) -> io::Result<u64> {
    let stamp = if metadata.len() < LEAST_BYTES { None } else { stamp_of(metadata) };
    let Some(stamp) = stamp else { return content_digest_of_reader(File::open(path)?) };
    let note = note_about(root, path);
    if let Ok(text) = fs::read_to_string(&note)
        && let Some(digest) = text.strip_prefix(&stamp).and_then(|rest| rest.strip_suffix('\n'))
        && let Ok(digest) = digest.parse()
    {
        return Ok(digest);
    }
    let digest = content_digest_of_reader(File::open(path)?)?;
    // Only a run that has made prio's folder leaves notes there. Without one, the file is read again.
    if default_store(root).exists()
        && let Some(folder) = note.parent()
    {
        let _ = fs::create_dir_all(folder)
            .and_then(|()| fs::write(&note, format!("{stamp}{digest}\n")));
    }
    Ok(digest)
}

/// What differs after any write to the file. `None` if the last one is too recent for that to hold.
fn stamp_of(metadata: &Metadata) -> Option<String> {
    let changed = last_change(metadata)?;
    if SystemTime::now().duration_since(changed).ok()? < LONGEST_TICK {
        return None;
    }
    Some(format!("{} {} ", metadata.len(), changed.duration_since(UNIX_EPOCH).ok()?.as_nanos()))
}

fn note_about(root: &Path, path: &Path) -> PathBuf {
    let name = content_digest(path.as_os_str().as_encoded_bytes());
    default_store(root).with_file_name(format!("cache/digests/{name:016x}"))
}
