//! The text of source files, and their outlines.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use prio_source::Module;
use prio_source::language_of;
use prio_store::{MeasuredText, Untracked};

/// A larger file is taken to be generated, and is not read.
const MAX_BYTES: u64 = 4 << 20;

/// `bytes` as text with Unix line ends, since git may keep other ones than the work tree has.
pub(crate) fn decode(bytes: Vec<u8>) -> Option<String> {
    let text = String::from_utf8(bytes).ok().filter(|text| text.len() as u64 <= MAX_BYTES)?;
    Some(if text.contains('\r') { text.replace("\r\n", "\n") } else { text })
}

pub(crate) fn read(path: &Path) -> Option<String> {
    fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= MAX_BYTES)?;
    decode(fs::read(path).ok()?)
}

/// A source for the store, with its outline so that no plan has to parse it again.
pub(crate) fn with_outline(path: &str, text: String) -> MeasuredText {
    let outline = language_of(path).map(|_| parse(path, &text).to_bytes());
    MeasuredText { module: outline.unwrap_or_default(), text }
}

/// The names and digests of what `text` defines, for a file whose text is not stored.
pub(crate) fn outline_alone(path: &str, text: &str) -> Untracked {
    let mut file = Untracked::of(text);
    if language_of(path).is_some() {
        file.module = parse(path, text).to_bytes();
    }
    file
}

fn parse(path: &str, text: &str) -> Module {
    Module::parse_with_statements(path, text.as_bytes())
}

/// Outlines by their text, so that no text is parsed twice.
#[derive(Default)]
pub(crate) struct Outlines(RefCell<HashMap<String, Rc<Module>>>);

impl Outlines {
    pub(crate) fn of_text(&self, path: &str, text: &str) -> Option<Rc<Module>> {
        self.get(path, text, &[])
    }

    pub(crate) fn of_source(&self, path: &str, source: &MeasuredText) -> Option<Rc<Module>> {
        self.get(path, &source.text, &source.module)
    }

    /// The outline that a file had when it was measured. If none was stored, the file in the work
    /// tree at `root` has it for as long as it stays the same.
    pub(crate) fn of_untracked(
        &self,
        root: &Path,
        path: &str,
        file: &Untracked,
    ) -> Option<Rc<Module>> {
        if let Some(outline) = Module::from_bytes(&file.module) {
            return Some(outline.into());
        }
        let text = read(&root.join(path)).filter(|text| file.was(text))?;
        language_of(path).map(|_| parse(path, &text).into())
    }

    fn get(&self, path: &str, text: &str, stored: &[u8]) -> Option<Rc<Module>> {
        language_of(path)?;
        let make = || Module::from_bytes(stored).unwrap_or_else(|| parse(path, text));
        Some(self.0.borrow_mut().entry(text.into()).or_insert_with(|| make().into()).clone())
    }
}
