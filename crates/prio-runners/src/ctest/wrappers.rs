//! The ways to a `ctest` that the command does not spell: CMake's own Makefiles, and any script.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::command::program_name;
use crate::make::MakeCommand;
use crate::stand_in::{Call, StandIns, Treatment};

/// CMake is among them so that it finds the real `make`, whose path it keeps in the build.
pub(super) const STAND_INS: StandIns =
    StandIns { title: "ctest", programs: &["ctest", "make", "gmake", "cmake"], treat };

/// With these, CTest only answers a question.
const QUESTIONS: [&str; 7] =
    ["-N", "--show-only", "--print-labels", "--list-presets", "--help", "-h", "--version"];
const GENERATED: &str = "# CMAKE generated file";

/// The start of a recipe's line up to a `ctest` with its whole path, and then that.
static RECIPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^(\t(?:.*&& )?)((?:"/[^"\n]*/ctest"|/\S*/ctest)(?: |$))"#)
        .expect("it is valid")
});

/// Whether `command` is a `ctest`, perhaps behind a launcher. A target may have that name too.
pub(super) fn is_ctest(command: &[OsString]) -> bool {
    MakeCommand::parse(command).is_none() && command.iter().any(|it| program_name(it) == "ctest")
}

fn treat(call: &Call) -> Treatment {
    if let Some(make) = MakeCommand::parse(call.words) {
        return match make_with_launcher(&make, call) {
            Ok(command) => Treatment::Follow(command),
            Err(error) => Treatment::Refuse(error.into()),
        };
    }
    if program_name(&call.words[0]) != "ctest" || call.words.iter().any(is_question) {
        return Treatment::Pass;
    }
    Treatment::Steer
}

fn is_question(word: &OsString) -> bool {
    word.to_string_lossy().split('=').next().is_some_and(|flag| QUESTIONS.contains(&flag))
}

/// CMake's Makefiles name CTest by its path, so `make` gets a copy that names the stand-in. Unlike
/// a variable on the command line, `-f` reaches no other `make`.
fn make_with_launcher(make: &MakeCommand, call: &Call) -> io::Result<Command> {
    let text = make.file().and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
    let mut words = call.words.to_vec();
    if text.starts_with(GENERATED) && RECIPE.is_match(&text) {
        let mut copy = tempfile::Builder::new().prefix("Makefile-").tempfile_in(call.scratch)?;
        copy.write_all(with_launcher(&text, call.launcher).as_bytes())?;
        let (_, path) = copy.keep()?;
        words = make.with_file(&path);
    }
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    Ok(command)
}

fn with_launcher(makefile: &str, launcher: &Path) -> String {
    let quoted = launcher.to_string_lossy().replace('\'', r"'\''").replace('$', "$$");
    let insert = |found: &Captures| format!("{}'{quoted}' {}", &found[1], &found[2]);
    RECIPE.replace_all(makefile, insert).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_ctest_that_a_recipe_starts_gets_the_launcher() {
        for (line, expected) in [
            ("\t/usr/bin/ctest $(ARGS)\n", "\t'/$$L' /usr/bin/ctest $(ARGS)\n"),
            ("\tcd /b && \"/a b/ctest\"\n", "\tcd /b && '/$$L' \"/a b/ctest\"\n"),
            ("\techo /usr/bin/ctest\n", "\techo /usr/bin/ctest\n"),
            ("\t/usr/bin/ctest-like\n", "\t/usr/bin/ctest-like\n"),
        ] {
            assert_eq!(with_launcher(line, "/$L".as_ref()), expected);
        }
    }
}
