//! A script between Go and each test binary, which gives the binary flags of its own. One `-skip`
//! would hit every package that has a test of the same name, and one log would be written by all.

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
const WITHOUT_SKIP: &str = r#"for prio_word; do
    shift
    case $prio_word in -test.skip=*) ;; *) set -- "$@" "$prio_word" ;; esac
done
"#;

/// Its lines put flags before the binary's arguments. Go starts each binary in its package's folder.
#[derive(Default)]
pub(super) struct Script {
    lines: String,
}

impl Script {
    pub(super) fn skip(
        &mut self,
        skipped: &SkippedTests,
        users_pattern: Option<&str>,
    ) -> Result<(), GoError> {
        if !cfg!(unix) {
            return Err(GoError::NoShell);
        }
        self.lines += WITHOUT_SKIP;
        self.lines += &format!("prio_skip={}\n", quoted(users_pattern.unwrap_or_default()));
        for (folder, tests) in skipped {
            let pattern = quoted(&pattern(tests, users_pattern)?);
            self.add_for(folder, &format!("prio_skip={pattern}"));
        }
        self.lines += "set -- \"-test.skip=$prio_skip\" \"$@\"\n";
        Ok(())
    }

    /// Has the tests of the package in `folder` write Go's test log to `file`.
    pub(super) fn log(&mut self, folder: &Path, file: &Path) {
        let flag = quoted(&format!("-test.testlogfile={}", file.display()));
        self.add_for(folder, &format!("set -- {flag} \"$@\""));
    }

    fn add_for(&mut self, folder: &Path, command: &str) {
        self.lines += &format!("[ . -ef {} ] && {command}\n", quoted(&folder.to_string_lossy()));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Writes it to `path`, and has the command use it. That turns Go's cache off.
    pub(super) fn install(
        self,
        packages: &Packages,
        arguments: &mut Arguments,
        path: &Path,
    ) -> Result<(), CannotControl> {
        let launcher = launcher(arguments, packages);
        let lines = self.lines;
        let text = format!("prio_tests=$1\nshift\n{lines}exec {launcher} \"$prio_tests\" \"$@\"\n");
        process::install_script(path, &text)?;
        let shell = process::faithful_shell().unwrap_or("/bin/sh");
        arguments.set("exec", &format!("{shell} '{}'", path.display()));
        Ok(())
    }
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
