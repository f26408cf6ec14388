//! Leaves out single tests. One `-skip` would hit every package that has a test of the same name,
//! so a script between Go and each test binary gives it its own.

use std::path::Path;

use super::arguments::Arguments;
use super::error::GoError;
use super::flags::fields;
use super::order::SkippedTests;
use super::packages::Packages;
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
    skipped: &SkippedTests,
    packages: &Packages,
    arguments: &mut Arguments,
    path: &Path,
) -> Result<(), CannotControl> {
    if !cfg!(unix) {
        return Err(GoError::NoShell.into());
    }
    let users_pattern = arguments.value("skip");
    let mut script = format!("{START}skip={}\n", quoted(users_pattern.unwrap_or_default()));
    // Go starts each test binary in its package's folder.
    for (folder, tests) in skipped {
        let folder = quoted(&folder.to_string_lossy());
        let pattern = quoted(&pattern(tests, users_pattern)?);
        script += &format!("[ . -ef {folder} ] && skip={pattern}\n");
    }
    let launcher = launcher(arguments, packages);
    script += &format!("exec {launcher} \"$binary\" \"-test.skip=$skip\" \"$@\"\n");
    process::install_script(path, &script)?;
    arguments.set("exec", &format!("'{}'", path.display()));
    Ok(())
}

fn pattern(tests: &[&str], users_pattern: Option<&str>) -> Result<String, GoError> {
    let mut pattern = format!("^({})$", tests.join("|"));
    if let Some(users_pattern) = users_pattern {
        pattern = format!("{pattern}|{users_pattern}");
    }
    if pattern.len() > MAX_PATTERN {
        return Err(GoError::TooManyToSkip);
    }
    Ok(pattern)
}

/// What Go would have started each test binary with, had the script not taken its place.
fn launcher(arguments: &Arguments, packages: &Packages) -> String {
    if let Some(exec) = arguments.value("exec") {
        let words: Vec<String> = fields(exec).into_iter().map(quoted).collect();
        return words.join(" ");
    }
    match packages.settings.cross_runner() {
        Some(name) => format!("$(command -v {name} > /dev/null && echo {name})"),
        None => String::new(),
    }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
