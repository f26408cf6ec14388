//! A short suite of quick tests, on which prio's own work shows most.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use xtask::source_package::{download, unpack};

use super::suite::Suite;

pub(super) const RELEASE: &str = "4.4.0";
const REQUIREMENTS: [&str; 3] = ["pytest==9.2.0", "simplejson==4.3.0", "tzdata==2026.6"];

/// A copy of its own for each `name`, with `more` installed in an environment of `python`.
pub(super) fn prepare(name: &str, python: &str, more: &[&str]) -> Result<Suite> {
    Suite::prepare(name, python, &[&REQUIREMENTS, more].concat(), |_, tree| {
        unpack(&download("python3", "marshmallow", RELEASE, &tree.with_file_name(""))?, tree)
    })
}

/// pytest, behind the words in `before`.
pub(super) fn pytest(suite: &Suite, before: &[&Path]) -> Command {
    let words = [before, &[&suite.python]].concat();
    let mut command = suite.command(words[0]);
    command.args(&words[1..]).args(["-m", "pytest"]).env("PYTHONPATH", suite.tree.join("src"));
    command.env("PYTHONHASHSEED", "0").env_remove("PYTHONDONTWRITEBYTECODE");
    command
}

/// Puts a statement that changes no result before `line`. Each `number` makes another edit.
pub(super) fn edit(suite: &Suite, (file, line): (&str, &str), number: usize) -> Result<()> {
    suite.git(&["checkout", "--", file])?;
    let text = fs::read_to_string(suite.tree.join(file))?;
    ensure!(text.contains(line), "{file} lacks the line to edit");
    // Of another length each time, or Python may take its cached bytecode for the new file's.
    let edited = format!("_ = \"{}\"; {line}", "x".repeat(number));
    Ok(fs::write(suite.tree.join(file), text.replacen(line, &edited, 1))?)
}
