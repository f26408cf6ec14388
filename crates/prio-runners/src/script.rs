//! Reads the script that a command starts, to see which programs it names.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::command::program_name;
use crate::make::{MakeCommand, recipes_of_goals};

const SHELLS: &[&str] = &["bash", "dash", "sh", "zsh"];
const BUILD_TOOLS: &[&str] = &["gmake", "just", "mage", "make", "task"];
/// How much of a script is searched for a runner's name.
const SCRIPT_BYTES: u64 = 1 << 20;

/// What can be read of a command that names no runner. Each word is taken as a program's name.
#[derive(Debug)]
pub struct Script {
    /// Where the command's program lies.
    program: PathBuf,
    /// The words of the script's `#!` line.
    interpreter: Vec<String>,
    /// Those of each line that is no comment.
    lines: Vec<Vec<String>>,
    /// Under `make`, those of the recipes that its goals lead to.
    recipes: Option<Vec<Vec<String>>>,
}

impl Script {
    pub(crate) fn of(command: &[OsString]) -> Self {
        let text = script(command).unwrap_or_default();
        let first_line = text.lines().next().and_then(|line| line.strip_prefix("#!"));
        Self {
            program: command.first().map(|word| place_of(word.as_ref())).unwrap_or_default(),
            interpreter: words_of(first_line.unwrap_or_default()),
            lines: lines_of(&text),
            recipes: MakeCommand::parse(command).map(|make| lines_of(&recipes_of_goals(&make))),
        }
    }

    pub(crate) fn program(&self) -> &Path {
        &self.program
    }

    pub(crate) fn lines(&self) -> &[Vec<String>] {
        &self.lines
    }

    /// The lines that this command may come to, as far as that is known.
    pub(crate) fn lines_that_run(&self) -> &[Vec<String>] {
        self.recipes.as_deref().unwrap_or(&self.lines)
    }

    /// Whether `program` is the command's own, or runs its script, or is named in that.
    pub(crate) fn mentions(&self, program: &str) -> bool {
        let mut words = self.interpreter.iter().chain(self.lines_that_run().iter().flatten());
        program_name(self.program.as_ref()) == program || words.any(|word| word == program)
    }

    /// Whether it has another tool work through a project's tasks.
    pub(crate) fn starts_a_build(&self) -> bool {
        BUILD_TOOLS.iter().any(|tool| self.mentions(tool))
    }
}

/// A bare name is looked up on the `PATH`.
fn place_of(program: &Path) -> PathBuf {
    if program.components().count() > 1 {
        return program.into();
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let mut places = env::split_paths(&path).map(|folder| folder.join(program));
    places.find(|place| place.is_file()).unwrap_or_else(|| program.into())
}

fn lines_of(text: &str) -> Vec<Vec<String>> {
    text.lines().filter(|line| !line.trim_start().starts_with('#')).map(words_of).collect()
}

fn words_of(line: &str) -> Vec<String> {
    line.split(separates_words).map(|word| program_name(word.as_ref()).to_owned()).collect()
}

fn separates_words(character: char) -> bool {
    character.is_whitespace() || ";&|()\"'@=".contains(character)
}

fn script(command: &[OsString]) -> Option<String> {
    let (program, arguments) = command.split_first()?;
    let name = program_name(program);
    if SHELLS.contains(&name) {
        // It names a file, or is the script itself.
        let operand = arguments.iter().find(|word| !word.as_encoded_bytes().starts_with(b"-"))?;
        return head_of(operand.as_ref()).or_else(|| operand.to_str().map(String::from));
    }
    if let Some(make) = MakeCommand::parse(command) {
        return head_of(&make.file()?);
    }
    if name == "just" {
        return head_of("justfile".as_ref());
    }
    head_of(program.as_ref()).filter(|text| text.starts_with("#!"))
}

fn head_of(path: &Path) -> Option<String> {
    // Reading a pipe would take the script away from the shell.
    if !path.is_file() {
        return None;
    }
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(SCRIPT_BYTES).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into())
}
