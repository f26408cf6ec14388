//! Leaves out single tests. One `-skip` would hit every package that has a test of the same name,
//! so a script between Go and each test binary gives it its own.

use std::fmt::Write;

use super::arguments::Arguments;
use super::listing::Skipped;
use crate::exchange::Exchange;
use crate::{Obstacle, process};

/// Linux takes no longer argument.
const MAX_PATTERN: usize = 130_000;

/// The flags for `go test`. They turn its cache off, so there are none unless a test is skipped.
pub(super) fn flags(
    skipped: &Skipped,
    arguments: &Arguments,
    exchange: &Exchange,
) -> Result<Vec<String>, Obstacle> {
    if skipped.is_empty() {
        return Ok(Vec::new());
    }
    if !cfg!(unix) {
        return Err(Obstacle::Steering(
            "leaving out a part of a package takes a POSIX shell".into(),
        ));
    }
    let users = quoted(arguments.value("skip").unwrap_or_default());
    let mut script = format!("#!/bin/sh\nbinary=$1\nshift\nskip={users}\n");
    for (folder, names) in skipped {
        let own = format!("^({})$", names.join("|"));
        let pattern = arguments.value("skip").map_or(own.clone(), |users| format!("{own}|{users}"));
        if pattern.len() > MAX_PATTERN {
            return Err(Obstacle::Steering(
                "the tests to leave out overflow a command line".into(),
            ));
        }
        let (folder, pattern) = (quoted(&folder.to_string_lossy()), quoted(&pattern));
        let _ = writeln!(script, "[ . -ef {folder} ] && skip={pattern}");
    }
    let runner = arguments.value("exec").unwrap_or_default();
    let _ = writeln!(script, "exec {runner} \"$binary\" \"-test.skip=$skip\" \"$@\"");
    let path = exchange.file("skip.sh");
    process::install_script(&path, &script)?;
    Ok(vec![format!("-exec='{}'", path.display())])
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
