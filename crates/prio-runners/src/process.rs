//! Starts the runner, and outlives the Ctrl-C that is meant for it.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::{env, fs, io};

use crate::error::{CannotControl, Error};
use crate::interrupts::{self, Relay};
use crate::ran::Ran;
use crate::request::Request;

const BASH: &str = "/bin/bash";

/// Runs `command` as if prio were not there.
pub fn run_unchanged(command: &[OsString]) -> Result<Ran, Error> {
    Ok(Running::start(&mut plain_command(command))?.finish())
}

/// The command that `words` spell, for `request`.
pub(crate) fn command(words: &[OsString], request: &Request) -> Command {
    let mut command = plain_command(words);
    if request.is_trial {
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    }
    command
}

fn plain_command(words: &[OsString]) -> Command {
    let program = words.first().map_or(OsStr::new(""), OsString::as_os_str);
    // There `npm` is `npm.cmd`, and `Command` looks only for an `.exe`.
    #[cfg(windows)]
    let program = which::which(program).unwrap_or_else(|_| program.into());
    let mut command = Command::new(program);
    command.args(words.iter().skip(1));
    // A `prio` that a test starts must not take this store for its own.
    command.env_remove("PRIO_STORE");
    command
}

/// Runs `command` for its stdout.
pub(crate) fn capture(command: &mut Command) -> Result<(Ran, Vec<u8>), CannotControl> {
    let mut running = Running::start(command.stdout(Stdio::piped()))?;
    let mut bytes = Vec::new();
    if let Some(mut stdout) = running.child.stdout.take() {
        stdout.read_to_end(&mut bytes)?;
    }
    Ok((running.finish(), bytes))
}

/// Writes a shell script, unless it is there already.
pub(crate) fn install_script(script: &Path, text: &str) -> io::Result<()> {
    if fs::read_to_string(script).is_ok_and(|present| present == text) {
        return Ok(());
    }
    if let Some(folder) = script.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(script, text)?;
    #[cfg(unix)]
    fs::set_permissions(script, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}

/// A shell that passes every variable on. Some drop those with a name such as `app.mode`.
pub(crate) fn faithful_shell() -> Option<&'static str> {
    if !cfg!(unix) {
        return None;
    }
    if env::vars_os().all(|(name, _)| is_shell_name(&name.to_string_lossy())) {
        return Some("/bin/sh");
    }
    if Path::new(BASH).exists() { Some("/bin/bash --posix") } else { None }
}

fn is_shell_name(name: &str) -> bool {
    !name.starts_with(|c: char| c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The end of a command that Ctrl-C has called off before it started, if it has.
pub(crate) fn called_off() -> Option<Ran> {
    if !interrupts::has_come() {
        return None;
    }
    Some(Ran { code: 130, interrupted: true, ..Ran::default() })
}

/// A started command that gets each interrupt exactly once, while prio lives on.
pub(crate) struct Running {
    pub(crate) child: Child,
    _relay: Option<Relay>,
}

impl Running {
    pub(crate) fn start(command: &mut Command) -> Result<Self, Error> {
        let signals = interrupts::catch();
        let program = command.get_program().to_string_lossy().into_owned();
        let child = command.spawn().map_err(|cause| Error { program, cause })?;
        Ok(Self { _relay: signals.map(|signals| Relay::to(&child, signals)), child })
    }

    /// Waits for the end, of which only the exit code is known so far.
    pub(crate) fn finish(mut self) -> Ran {
        let code = self.child.wait().map_or(1, exit_code);
        drop(self);
        Ran { code, interrupted: interrupts::has_come(), ..Ran::default() }
    }
}

fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}
