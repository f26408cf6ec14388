//! The ways to a `go test` that the command does not spell: gotestsum, and any script.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, iter};

use super::arguments::Arguments;
use super::error::GoError;
use crate::command::program_name;
use crate::stand_in::{Call, StandIns, Treatment};

pub(super) const GOTESTSUM: &str = "gotestsum";
pub(super) const STAND_INS: StandIns =
    StandIns { title: "go test", programs: &["go", GOTESTSUM], treat };

/// With these, `go test` builds or lists tests and runs none.
const NO_RUN: [&str; 5] = ["c", "h", "help", "list", "n"];
/// The flags of gotestsum that leave something behind. Each has a value.
const WRITING_FLAGS: [&str; 5] = [
    "--jsonfile",
    "--jsonfile-timing-events",
    "--junitfile",
    "--post-run-command",
    "--rerun-fails-report",
];
const WRITING_VARIABLES: [&str; 3] =
    ["GOTESTSUM_JSONFILE", "GOTESTSUM_JSONFILE_TIMING_EVENTS", "GOTESTSUM_JUNITFILE"];

/// Whether `command` is a `go test`, perhaps behind a launcher.
pub(super) fn is_go_test(command: &[OsString]) -> bool {
    for (position, word) in command.iter().enumerate() {
        let rest = &command[position..];
        match program_name(word) {
            GOTESTSUM => return false,
            "go" if position_of_verb(rest).is_some_and(|verb| rest[verb] == "test") => return true,
            _ => {}
        }
    }
    false
}

/// `words` start with `go`, which takes only `-C` before its verb.
fn position_of_verb(words: &[OsString]) -> Option<usize> {
    let position = match words.get(1)?.to_str()? {
        "-C" | "--C" => 3,
        flag if flag.starts_with('-') => 2,
        _ => 1,
    };
    if position < words.len() { Some(position) } else { None }
}

fn treat(call: &Call) -> Treatment {
    let words = call.words;
    if program_name(&words[0]) == GOTESTSUM {
        return treat_gotestsum(call);
    }
    let Some(verb) = position_of_verb(words) else { return Treatment::Pass };
    if words[verb] == "test" {
        return match Arguments::parse(words) {
            Err(GoError::RunsNoTests { flag }) if NO_RUN.contains(&flag) => Treatment::Pass,
            _ => Treatment::Steer,
        };
    }
    // `go run` and `go tool` put Go's own folder first on the `PATH` of what they start.
    let Some(tool) = words.iter().position(|word| program_name(word) == GOTESTSUM) else {
        return Treatment::Pass;
    };
    if words[verb] == "run" {
        return Treatment::Follow(run_through_launcher(call, verb));
    }
    if words[verb] != "tool" || words.iter().take(tool).any(|word| word == "-n") {
        return Treatment::Pass;
    }
    match tool_through_launcher(call, verb, tool) {
        Some(command) => Treatment::Follow(command),
        None => Treatment::Refuse(GoError::ToolNotFound.into()),
    }
}

fn treat_gotestsum(call: &Call) -> Treatment {
    let end = call.words.iter().position(|word| word == "--").unwrap_or(call.words.len());
    let (own, for_go) = call.words[1..].split_at(end - 1);
    if own.iter().any(|word| word == "--watch") {
        return Treatment::Refuse(GoError::Watches.into());
    }
    let mut command = Command::new(&call.words[0]);
    if call.is_trial {
        command.args(without_writing_flags(own));
        for name in WRITING_VARIABLES {
            command.env_remove(name);
        }
    } else {
        command.args(own);
    }
    command.args(for_go);
    Treatment::Follow(command)
}

fn without_writing_flags(words: &[OsString]) -> Vec<&OsString> {
    let mut kept = Vec::new();
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        if WRITING_FLAGS.contains(&&*text) {
            words.next();
        } else if !text.split_once('=').is_some_and(|(flag, _)| WRITING_FLAGS.contains(&flag)) {
            kept.push(word);
        }
    }
    kept
}

fn run_through_launcher(call: &Call, verb: usize) -> Command {
    let mut command = Command::new(&call.words[0]);
    command.args(&call.words[1..=verb]);
    // Go takes `-C` only as the first flag.
    let mut rest = &call.words[verb + 1..];
    let folder_flag = position_of_verb(&call.words[verb..]).map_or(0, |after| after - 1);
    if rest[0].to_string_lossy().trim_start_matches('-').split('=').next() == Some("C") {
        command.args(&rest[..folder_flag]);
        rest = &rest[folder_flag..];
    }
    command.arg(format!("-exec='{}'", call.launcher.display())).args(rest);
    command
}

/// `go tool` has no `-exec`, but says what it would start.
fn tool_through_launcher(call: &Call, verb: usize, tool: usize) -> Option<Command> {
    let words = call.words;
    if words[..tool].iter().any(|word| word.to_string_lossy().starts_with("-C")) {
        return None;
    }
    let question = [&words[..=verb], &["-n".into()], &words[verb + 1..=tool]].concat();
    // The first answer after a build may name a temporary file, and the second names its cache.
    let binary = (0..2).filter_map(|_| path_printed_by(&question)).find(|file| file.is_file())?;
    let root = path_printed_by(&[words[0].clone(), "env".into(), "GOROOT".into()])?;
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(iter::once(root.join("bin")).chain(env::split_paths(&path))).ok()?;

    let mut command = Command::new(call.launcher);
    command.arg(binary).args(&words[tool + 1..]).env("PATH", path);
    Some(command)
}

fn path_printed_by(words: &[OsString]) -> Option<PathBuf> {
    let output = Command::new(&words[0]).args(&words[1..]).stdin(Stdio::null()).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    if output.status.success() { Some(Path::new(text.trim()).into()) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<OsString> {
        line.split(' ').map(OsString::from).collect()
    }

    /// What runs in the place of `line`, or how else it is treated.
    fn treated(line: &str, is_trial: bool) -> String {
        let call =
            Call { words: &words(line), is_trial, launcher: "L".as_ref(), scratch: "".as_ref() };
        match treat(&call) {
            Treatment::Steer => "steered".into(),
            Treatment::Pass => "passed".into(),
            Treatment::Refuse(_) => "refused".into(),
            Treatment::Follow(command) => {
                Vec::from_iter(command.get_args()).join(" ".as_ref()).to_string_lossy().into()
            }
        }
    }

    #[test]
    fn only_a_call_that_runs_tests_or_leads_to_one_is_touched() {
        for (line, expected) in [
            ("go -C api test ./...", "steered"),
            ("go test -c ./a", "passed"),
            ("go build -tags test", "passed"),
            ("go install gotest.tools/gotestsum@latest", "passed"),
            ("go run ./gen test", "passed"),
            (
                "go run gotest.tools/gotestsum@v1 -- .",
                "run -exec='L' gotest.tools/gotestsum@v1 -- .",
            ),
            ("go run -C a gotest.tools/gotestsum", "run -C a -exec='L' gotest.tools/gotestsum"),
            ("gotestsum --junitfile a -- -v", "--junitfile a -- -v"),
            ("gotestsum --watch", "refused"),
        ] {
            assert_eq!(treated(line, false), expected, "{line}");
        }
    }

    #[test]
    fn a_trial_of_gotestsum_writes_no_file() {
        let line = "gotestsum --junitfile a -f dots --jsonfile=b -- . -args --junitfile c";
        assert_eq!(treated(line, true), "-f dots -- . -args --junitfile c");
    }

    #[test]
    fn a_go_test_within_gotestsums_arguments_is_not_the_command() {
        assert!(is_go_test(&words("env A=1 go -C=api test")));
        assert!(!is_go_test(&words("gotestsum --raw-command -- go test -json")));
        assert!(!is_go_test(&words("go tool gotestsum -- -tags test")));
    }
}
