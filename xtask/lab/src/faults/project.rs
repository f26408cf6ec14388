//! What faults are made of: a repository's tracked files, and their past.

use std::collections::BTreeMap;

use super::fault::Place;
use super::hunks::Hunk;
use super::places;

/// A longer file is only deleted, renamed or copied.
const LONGEST_TEXT: usize = 1 << 20;

pub struct File {
    pub path: String,
    pub bytes: Vec<u8>,
    /// It ends with a line break, or is empty if the file is no text.
    pub text: String,
    /// Of each line.
    pub places: Vec<Option<Place>>,
    pub hunks: Vec<Hunk>,
    /// Its chance to be drawn, against the others'.
    pub weight: f64,
}

impl File {
    pub fn lines(&self) -> Vec<&str> {
        self.text.split_inclusive('\n').collect()
    }
}

pub fn files(
    tracked: BTreeMap<String, Vec<u8>>,
    mut hunks: BTreeMap<String, Vec<Hunk>>,
) -> Vec<File> {
    let mut sizes: BTreeMap<String, u32> = BTreeMap::new();
    for path in tracked.keys() {
        *sizes.entry(family(path)).or_default() += 1;
    }
    let mut files = Vec::new();
    for (path, bytes) in tracked {
        let text = text_of(&bytes);
        let places = places::of_lines(&path, &Vec::from_iter(text.split_inclusive('\n')));
        let hunks = hunks.remove(&path).unwrap_or_default();
        // So that hundreds of pages or translations do not drown a few templates.
        let weight = 1.0 / f64::from(sizes[&family(&path)]).sqrt();
        files.push(File { path, bytes, text, places, hunks, weight });
    }
    files
}

/// The top folder and the extension.
fn family(path: &str) -> String {
    let top = path.split_once('/').map_or("", |(top, _)| top);
    format!("{top}/{}", places::extension(path))
}

fn text_of(bytes: &[u8]) -> String {
    if bytes.is_empty() || bytes.len() > LONGEST_TEXT || bytes.contains(&0) {
        return String::new();
    }
    let Ok(text) = str::from_utf8(bytes) else { return String::new() };
    if text.ends_with('\n') { text.into() } else { format!("{text}\n") }
}
