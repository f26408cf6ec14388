//! A script may make a report of the runner's output, which a trial would replace. prio cannot
//! stop that write, so it puts back the reports that the run before the trial has written.

use std::io;
use std::path::Path;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use walkdir::{DirEntry, WalkDir};

use crate::preserved::Preserved;
use crate::reports::written;
use crate::request::Request;
use crate::script::Script;

const NOT_SEARCHED: [&str; 4] = [".git", ".prio", "node_modules", "testdata"];
const OF_OUTPUT: [&str; 3] = ["log", "out", "tap"];
/// The user may be editing a file of one of these kinds, so its name must tell too.
const OF_ANY_DATA: [&str; 5] = ["html", "json", "jsonl", "txt", "xml"];
const TELLING_WORDS: [&str; 5] = ["cover", "report", "result", "test", "unit"];
/// A file's time may lag behind the clock.
const FILE_CLOCK_LAG: Duration = Duration::from_millis(20);

static FIRST_START: LazyLock<SystemTime> = LazyLock::new(|| SystemTime::now() - FILE_CLOCK_LAG);

/// Only what is written after the first call can be a report of this run.
pub(crate) fn note_start() {
    LazyLock::force(&FIRST_START);
}

/// Keeps every report below `root`, for a wrapper that may choose their names itself.
#[cfg(unix)]
pub(crate) fn preserve_all(root: &Path) -> io::Result<Preserved> {
    preserve(root, is_report)
}

/// Keeps the reports that the command's script names, as in `> tests.log`. Another file of such a
/// name may be the user's own work, or the log of a server that is running.
pub(crate) fn preserve_named(request: &Request) -> io::Result<Preserved> {
    let script = Script::of(&request.command);
    let mut names = Vec::new();
    for word in script.lines().iter().flatten() {
        names.extend(word.split('>').filter(|name| is_report(name)));
    }
    if names.is_empty() {
        return Ok(Preserved::default());
    }
    preserve(&request.root, |name| names.contains(&name))
}

fn preserve(root: &Path, is_wanted: impl Fn(&str) -> bool) -> io::Result<Preserved> {
    let mut preserved = Preserved::default();
    for entry in WalkDir::new(root).into_iter().filter_entry(is_searched).flatten() {
        let path = entry.path();
        if is_wanted(&entry.file_name().to_string_lossy())
            && written(path).is_some_and(|time| time >= *FIRST_START)
        {
            preserved.add(path)?;
        }
    }
    Ok(preserved)
}

fn is_searched(entry: &DirEntry) -> bool {
    NOT_SEARCHED.iter().all(|name| entry.file_name() != *name)
}

fn is_report(name: &str) -> bool {
    let name = name.to_lowercase();
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    OF_OUTPUT.contains(&extension)
        || OF_ANY_DATA.contains(&extension) && TELLING_WORDS.iter().any(|word| stem.contains(word))
}
