//! Gets the plugin into pytest, through the environment alone.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::process::Command;
use std::{env, io};

use serde::Serialize;

use super::embedded;
use crate::command::{Commands, is_python, program_name};
use crate::process;
use crate::protocol::Exchange;
use crate::request::Request;

pub(super) const COMMANDS: Commands = Commands {
    programs: &["pytest", "py.test", "pytest-3", "-mpytest"],
    task_runners: &["tox", "nox"],
    ..Commands::DEFAULT
};

/// Launchers that may set `PYTHONPATH` anew from a project's configuration.
const SETTING_VARIABLES: [&str; 6] = ["conda", "hatch", "micromamba", "pdm", "pipenv", "pixi"];

/// Variables that name files which a CI service reads after the step, and to which anything in the
/// command may append.
const CI_REPORTS: [&str; 2] = ["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"];
const COVERAGE_FILE: &str = "COVERAGE_FILE";

/// Why a command would not load the plugin.
#[derive(Debug, thiserror::Error)]
pub(super) enum Unreachable {
    #[error("Python's -I and -E keep prio's plugin out")]
    IgnoresEnvironment,
    #[error("prio's plugin may not reach the workers of --tx")]
    RemoteWorkers,
}

/// What `PRIO_PYTEST` holds. The plugin puts the variables back as they were, so that a pytest
/// which a test starts knows nothing of prio.
#[derive(Serialize)]
struct Handover {
    folder: String,
    /// What prio has put at the start of each of these variables.
    added: BTreeMap<&'static str, String>,
    /// The value that each of these variables had, if any.
    replaced: BTreeMap<&'static str, Option<String>>,
}

/// An entry that goes at the start of a variable which holds a list.
struct Addition {
    variable: &'static str,
    entry: OsString,
    separator: &'static str,
}

pub(super) fn check(words: &[OsString]) -> Result<(), Unreachable> {
    if ignores_the_environment(&words[..launcher_length(words)]) {
        return Err(Unreachable::IgnoresEnvironment);
    }
    if words.iter().any(|word| word.as_encoded_bytes().starts_with(b"--tx")) {
        return Err(Unreachable::RemoteWorkers);
    }
    Ok(())
}

/// Installs the plugin in `exchange`, and gives the user's command with the variables that load it.
pub(super) fn command_with_plugin(request: &Request, exchange: &Exchange) -> io::Result<Command> {
    embedded::install(exchange, request.cache.as_deref())?;
    let mut additions = vec![Addition {
        variable: "PYTHONPATH",
        entry: exchange.file("python").into_os_string(),
        separator: if cfg!(windows) { ";" } else { ":" },
    }];
    // `-p` loads the plugin first, and pytest stops if it is not found. An entry point that a
    // script has taken off the path is merely not loaded.
    let is_direct = starts_pytest_directly(&request.command);
    if !is_direct {
        exchange.install(&embedded::ENTRY_POINTS)?;
    }
    if is_direct || env::var_os("PYTEST_DISABLE_PLUGIN_AUTOLOAD").is_some() {
        let entry = "-p prio_pytest.entry".into();
        additions.push(Addition { variable: "PYTEST_ADDOPTS", entry, separator: " " });
    }

    let mut words = request.command.clone();
    for word in &mut words[..launcher_length(&request.command)] {
        for addition in &additions {
            addition.extend_assignment(word);
        }
    }
    let mut command = process::command(&words, request);
    let mut handover = Handover {
        folder: exchange.folder().to_string_lossy().into_owned(),
        added: BTreeMap::new(),
        replaced: BTreeMap::new(),
    };
    for addition in additions {
        command.env(addition.variable, addition.value());
        handover.added.insert(addition.variable, addition.entry.to_string_lossy().into_owned());
    }
    if request.is_trial {
        divert_reports(&mut command, exchange);
        handover.replaced.insert(COVERAGE_FILE, env::var(COVERAGE_FILE).ok());
    }
    command.env("PRIO_PYTEST", serde_json::to_string(&handover)?);
    Ok(command)
}

impl Addition {
    /// What the variable is to hold.
    fn value(&self) -> OsString {
        match env::var_os(self.variable) {
            Some(users) if !users.is_empty() => self.before(&users),
            _ => self.entry.clone(),
        }
    }

    /// `env NAME=VALUE pytest` would overwrite what prio sets.
    fn extend_assignment(&self, word: &mut OsString) {
        let Some((name, users)) = word.to_str().and_then(|word| word.split_once('=')) else {
            return;
        };
        if name == self.variable {
            *word = [OsStr::new(name), &self.before(users.as_ref())].join(OsStr::new("="));
        }
    }

    fn before(&self, rest: &OsStr) -> OsString {
        [self.entry.as_os_str(), rest].join(OsStr::new(self.separator))
    }
}

/// Has a trial write to prio's folder what it would write where the plugin cannot undo it.
fn divert_reports(command: &mut Command, exchange: &Exchange) {
    for name in CI_REPORTS {
        if env::var_os(name).is_some() {
            command.env(name, exchange.file(name));
        }
    }
    // `coverage run` and a script's `coverage erase` choose their file before the plugin loads.
    command.env(COVERAGE_FILE, exchange.file("coverage"));
}

fn starts_pytest_directly(words: &[OsString]) -> bool {
    COMMANDS.position_of_program(words).is_some()
        && !SETTING_VARIABLES.contains(&program_name(&words[0]))
}

/// How many words come before pytest's name.
fn launcher_length(words: &[OsString]) -> usize {
    COMMANDS.position_of_program(words).unwrap_or(0)
}

fn ignores_the_environment(launcher: &[OsString]) -> bool {
    for word in launcher.iter().skip_while(|word| !is_python(word)) {
        let Some(letters) = word.to_str().and_then(|word| word.strip_prefix('-')) else { continue };
        // -W and -X take a value, which may hold any letter.
        let flags = letters.split(['W', 'X', '-']).next().unwrap_or(letters);
        if flags.contains(['I', 'E']) {
            return true;
        }
    }
    false
}
