//! What each build of a history changed, as CSV: a row for each changed file.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use prio_core::History;

use crate::error::quoted;
use crate::input::Input;
use crate::limits::{self, OverLimit, PATH_BYTES};
use crate::table::{Columns, RowError, Table, id};
use crate::{Parsed, Result};

#[derive(Debug, thiserror::Error)]
enum ChangeError {
    #[error("the history has no build {}", quoted(.0))]
    UnknownBuild(String),
    #[error(transparent)]
    Row(#[from] RowError),
    #[error(transparent)]
    Limit(#[from] OverLimit),
}

/// Reads a table with the columns `build` and `path`, and gives the changed paths for each run of
/// `history`. A build with no row changed nothing, and one that `history` lacks is refused.
pub fn read_changes(path: impl AsRef<Path>, history: &History) -> Result<Parsed<Vec<Vec<String>>>> {
    changes(Input::open(path.as_ref())?, history)
}

/// The same from a stream. `name` stands for its file in messages.
pub fn parse_changes(
    name: impl AsRef<Path>,
    bytes: impl Read,
    history: &History,
) -> Result<Parsed<Vec<Vec<String>>>> {
    changes(Input::new(name.as_ref(), bytes)?, history)
}

fn changes(input: Input, history: &History) -> Result<Parsed<Vec<Vec<String>>>> {
    let mut table = Table::new(input, Columns::new(&["build", "path"], &[]))?;
    let build_column = table.column("build")?;
    let path_column = table.column("path")?;
    let runs: HashMap<&str, usize> =
        history.runs.iter().enumerate().map(|(at, run)| (run.id.as_str(), at)).collect();
    let mut changes = vec![Vec::new(); history.runs.len()];
    table.each_row(|_, row| {
        let build = id(row, build_column, "build")?;
        let Some(&run) = runs.get(build) else {
            return Err(ChangeError::UnknownBuild(build.into()));
        };
        let path = row.get(path_column).trim().replace('\\', "/");
        limits::ensure(path.len(), PATH_BYTES, "bytes in a path")?;
        let path = path.trim_start_matches("./");
        if !path.is_empty() {
            changes[run].push(path.to_owned());
        }
        Ok(())
    })?;
    Ok(Parsed::new(changes, table.finish()?.warnings))
}
