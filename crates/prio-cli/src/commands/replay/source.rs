//! The histories to replay, each with what its runs changed.

use std::path::PathBuf;

use anyhow::Result;
use prio_console::inputs::{distinct_names, read_history};
use prio_core::History;
use prio_session::Depth;

use crate::failure::{bad_input, explain_format};
use crate::output;
use crate::store_args::StoreArgs;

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
    let mut histories = Vec::new();
    for (position, (name, path)) in names.into_iter().zip(paths).enumerate() {
        let changes = changes.get(position).map(PathBuf::as_path);
        let history = read_history(path, changes).map_err(explain_format)?.warn(output::warn);
        histories.push((name, history));
    }
    Ok(histories)
}

pub(super) fn store(args: &StoreArgs) -> Result<(String, History)> {
    let opened = args.open_with(Depth::Whole)?;
    let (history, note) = opened.ask(prio_session::history_with_changes)?;
    if history.runs.is_empty() {
        return Err(bad_input(opened.nothing_recorded()));
    }
    if let Some(note) = note {
        output::say(format_args!("note: {note}"));
    }
    let name = opened.repo.root().file_name().unwrap_or_default().to_string_lossy();
    Ok((name.into(), history))
}
