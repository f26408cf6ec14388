//! Reads the script that a command starts, to see which programs it names.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::command::program_name;

const SHELLS: &[&str] = &["bash", "dash", "sh", "zsh"];
/// Programs whose scripts are in a file of a fixed name.
const SCRIPT_FILES: &[(&str, &str)] = &[("make", "Makefile"), ("just", "justfile")];
/// How much of a script is searched for a runner's name.
const SCRIPT_BYTES: u64 = 1 << 20;

/// The words outside the comments of the script that `command` starts, as names of programs.
pub(crate) fn words_of_script(command: &[OsString]) -> Vec<String> {
    let script = script(command).unwrap_or_default();
    let mut words = Vec::new();
    for line in script.lines() {
        if line.trim_start().starts_with('#') {
            continue;
        }
        for word in line.split(separates_words) {
            words.push(program_name(word.as_ref()).to_owned());
        }
    }
    words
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
    if let Some((_, file)) = SCRIPT_FILES.iter().find(|(known, _)| *known == name) {
        return head_of(file.as_ref());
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
