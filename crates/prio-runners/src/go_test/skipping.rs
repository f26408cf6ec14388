//! Leaves out single tests. One `-skip` would hit every package that has a test of the same name,
//! so a script between Go and each test binary gives it its own.

use std::fmt::Write;
use std::path::Path;

use super::arguments::{Arguments, fields};
use super::listing::{Packages, Skipped};
use crate::{CannotControl, process};

/// Linux takes no longer argument.
const MAX_PATTERN: usize = 130_000;

/// Takes the user's `-skip` out of the arguments, since it would overrule prio's, which holds it.
const START: &str = r#"#!/bin/sh
binary=$1
shift
for word; do
    shift
    case $word in -test.skip=*) ;; *) set -- "$@" "$word" ;; esac
done
"#;

/// Writes the script to `path`, and has the command use it. That turns Go's cache off.
pub(super) fn install(
    skipped: &Skipped,
    packages: &Packages,
    arguments: &mut Arguments,
    path: &Path,
) -> Result<(), CannotControl> {
    if !cfg!(unix) {
        return Err(CannotControl::particular(
            "leaving out a part of a package takes a POSIX shell",
        ));
    }
    let users = quoted(arguments.value("skip").unwrap_or_default());
    let mut script = format!("{START}skip={users}\n");
    for (folder, names) in skipped {
        let own = format!("^({})$", names.join("|"));
        let pattern = arguments.value("skip").map_or(own.clone(), |users| format!("{own}|{users}"));
        if pattern.len() > MAX_PATTERN {
            return Err(CannotControl::particular(
                "the tests to leave out overflow a command line",
            ));
        }
        let (folder, pattern) = (quoted(&folder.to_string_lossy()), quoted(&pattern));
        let _ = writeln!(script, "[ . -ef {folder} ] && skip={pattern}");
    }
    let runner = match (arguments.value("exec"), packages.cross_runner()) {
        (Some(users), _) => Vec::from_iter(fields(users).into_iter().map(quoted)).join(" "),
        (None, Some(name)) => format!("$(command -v {name} > /dev/null && echo {name})"),
        (None, None) => String::new(),
    };
    let _ = writeln!(script, "exec {runner} \"$binary\" \"-test.skip=$skip\" \"$@\"");
    process::install_script(path, &script)?;
    arguments.set("exec", &format!("'{}'", path.display()));
    Ok(())
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
