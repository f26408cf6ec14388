//! A script may make a report of the runner's output, which a trial would leave empty. prio cannot
//! stop that write, so it puts back the reports that the run before the trial has written.

use std::io;
use std::path::Path;
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

use crate::preserved::Preserved;
use crate::reports::written;

const NOT_SEARCHED: [&str; 4] = [".git", ".prio", "node_modules", "testdata"];
const OF_OUTPUT: [&str; 3] = ["log", "out", "tap"];
/// The user may be editing a file of one of these kinds, so its name must tell too.
const OF_ANY_DATA: [&str; 5] = ["html", "json", "jsonl", "txt", "xml"];
const TELLING_WORDS: [&str; 5] = ["cover", "report", "result", "test", "unit"];

/// Keeps the reports below `root` that were written after `since`.
pub(super) fn preserve(root: &Path, since: SystemTime) -> io::Result<Preserved> {
    let mut preserved = Preserved::default();
    for entry in WalkDir::new(root).into_iter().filter_entry(is_searched).flatten() {
        let path = entry.path();
        if is_report(path) && written(path).is_some_and(|time| time >= since) {
            preserved.add(path)?;
        }
    }
    Ok(preserved)
}

fn is_searched(entry: &DirEntry) -> bool {
    NOT_SEARCHED.iter().all(|name| entry.file_name() != *name)
}

fn is_report(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    OF_OUTPUT.contains(&extension)
        || OF_ANY_DATA.contains(&extension) && TELLING_WORDS.iter().any(|word| stem.contains(word))
}
