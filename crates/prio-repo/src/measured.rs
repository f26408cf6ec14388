//! The files that coverage was measured on, to and from the store.

use std::sync::Arc;

use prio_source::{Module, Modules, language_of};
use prio_store::{MeasuredText, Snapshot, Untracked};

use crate::repository::Repository;
use crate::text;

/// A text with its module, so that no plan has to parse it again.
pub(crate) fn measured_text(modules: &Modules, path: &str, text: String) -> MeasuredText {
    MeasuredText { module: packed_module(modules, path, &text), text }
}

/// A file whose text is not stored, with the names and digests of what it defines.
pub(crate) fn untracked_with_module(modules: &Modules, path: &str, text: &str) -> Untracked {
    Untracked { module: packed_module(modules, path, text), ..Untracked::of(text) }
}

fn packed_module(modules: &Modules, path: &str, text: &str) -> Vec<u8> {
    if language_of(path).is_none() {
        return Vec::new();
    }
    modules.get_with_statements(path, text.as_bytes()).to_bytes()
}

/// Whether the file at `path` held `text` when `snapshot` was measured.
pub(crate) fn was_measured_on(snapshot: &Snapshot, path: &str, text: &str) -> bool {
    match snapshot.sources.get(path) {
        Some(measured) => measured.text == text,
        None => snapshot.untracked.get(path).is_some_and(|file| file.was(text)),
    }
}

/// The module that the file at `path` was when `snapshot` was measured, with its statements.
pub fn measured_module(repo: &Repository, snapshot: &Snapshot, path: &str) -> Option<Arc<Module>> {
    language_of(path)?;
    if let Some(measured) = snapshot.sources.get(path) {
        return match repo.modules().unpack(&measured.module) {
            Some(module) => Some(module),
            None => Some(repo.modules().get_with_statements(path, measured.text.as_bytes())),
        };
    }
    let file = snapshot.untracked.get(path)?;
    if let Some(module) = repo.modules().unpack(&file.module) {
        return Some(module);
    }
    // With neither stored, the work tree has it for as long as the file stays the same.
    let today = text::read(&repo.root().join(path))?;
    if !file.was(&today) {
        return None;
    }
    Some(repo.modules().get_with_statements(path, today.as_bytes()))
}
