//! The histories to replay, each with what its runs changed.

use std::path::PathBuf;

use anyhow::Result;
use prio_console::inputs::{distinct_names, read_history};
use prio_core::History;

use crate::failure::{bad_input, explain_format};
use crate::output;
use crate::store_args::{StoreArgs, explain_repo};

/// Each of `paths` under a name of its own. `changes` has a file for each, or none.
pub(super) fn files(paths: &[PathBuf], changes: &[PathBuf]) -> Result<Vec<(String, History)>> {
    if !changes.is_empty() && changes.len() != paths.len() {
        return Err(bad_input(format_args!(
            "the histories number {}, and their files of changes {}\n  give `--changes` once for \
             each history, or name folders that hold history.csv and changes.csv",
            paths.len(),
            changes.len()
        )));
    }
    let names = match paths {
        // A pipe has no full path, and one history needs no folder.
        [only] => vec![only.file_stem().unwrap_or_default().to_string_lossy().into()],
        _ => distinct_names(paths)?,
    };
    let histories = paths.iter().enumerate().map(|(at, path)| {
        let read =
            read_history(path, changes.get(at).map(PathBuf::as_path)).map_err(explain_format);
        read.map(|it| it.warn(output::warn))
    });
    names.into_iter().zip(histories).map(|(name, history)| Ok((name, history?))).collect()
}

pub(super) fn store(args: &StoreArgs) -> Result<(String, History)> {
    let opened = args.open()?;
    let found = opened.repo.history_with_changes(&opened.store, &opened.scope);
    let (history, note) = found.map_err(explain_repo)?;
    if history.runs.is_empty() {
        return Err(bad_input(opened.nothing_recorded()));
    }
    note.iter().for_each(|note| output::say(format_args!("note: {note}")));
    Ok((opened.repo.root().file_name().unwrap_or_default().to_string_lossy().into(), history))
}
