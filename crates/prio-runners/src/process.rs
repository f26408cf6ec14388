//! Starts the runner, and outlives the Ctrl-C that is meant for it.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::{fs, io};

use crate::{CannotControl, Error, Ran, Request};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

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
    running.child.stdout.take().map(|mut stdout| stdout.read_to_end(&mut bytes)).transpose()?;
    Ok((running.finish(), bytes))
}

/// Writes a shell script, unless it is there already.
pub(crate) fn install_script(script: &Path, text: &str) -> io::Result<()> {
    if fs::read_to_string(script).is_ok_and(|present| present == text) {
        return Ok(());
    }
    script.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(script, text)?;
    #[cfg(unix)]
    fs::set_permissions(script, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}

/// The end of a command that Ctrl-C has called off before it started, if it has.
pub(crate) fn called_off() -> Option<Ran> {
    let ran = Ran { code: 130, interrupted: true, ..Ran::default() };
    INTERRUPTED.load(Ordering::SeqCst).then_some(ran)
}

/// A started command that gets each interrupt exactly once, while prio lives on.
pub(crate) struct Running {
    pub(crate) child: Child,
    _relay: Option<relay::Relay>,
}

impl Running {
    pub(crate) fn start(command: &mut Command) -> Result<Self, Error> {
        let signals = relay::catch();
        let program = command.get_program().to_string_lossy().into_owned();
        let child = command.spawn().map_err(|cause| Error { program, cause })?;
        Ok(Self { _relay: signals.map(|signals| relay::Relay::to(&child, signals)), child })
    }

    /// Waits for the end, of which only the exit code is known so far.
    pub(crate) fn finish(mut self) -> Ran {
        let code = self.child.wait().map_or(1, exit_code);
        drop(self);
        Ran { code, interrupted: INTERRUPTED.load(Ordering::SeqCst), ..Ran::default() }
    }
}

fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}

/// A terminal signals the whole process group, and a CI agent often prio alone. Runners take a
/// second interrupt as an order to skip their clean-up, so only the second kind is passed on. An
/// idle `cat` in the group tells them apart: it dies of the first kind.
#[cfg(unix)]
mod relay {
    use std::process::{Child, Command, Stdio};
    use std::sync::LazyLock;
    use std::thread::{self, JoinHandle};
    use std::time::Duration;

    use rustix::process::{Pid, Signal, kill_process};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::{Handle, Signals};

    /// How long the witness is given to die.
    const GRACE: Duration = Duration::from_millis(200);

    pub(super) fn catch() -> Option<Signals> {
        for &signal in CAUGHT.iter() {
            signal_hook::flag::register(signal, super::INTERRUPTED.clone()).ok()?;
        }
        Signals::new(CAUGHT.iter()).ok()
    }

    /// Under `nohup` the runner must go on ignoring hang-ups, and would not if prio caught them.
    static CAUGHT: LazyLock<Vec<i32>> = LazyLock::new(|| {
        let probe = Command::new("/bin/sh").args(["-c", "kill -s HUP $$"]).status();
        let is_ignored = probe.is_ok_and(|status| status.success());
        [SIGINT, SIGTERM].into_iter().chain((!is_ignored).then_some(SIGHUP)).collect()
    });

    pub(super) struct Relay(Handle, Option<JoinHandle<()>>);

    impl Relay {
        pub(super) fn to(child: &Child, mut signals: Signals) -> Self {
            let (handle, runner) = (signals.handle(), Pid::from_child(child));
            let mut witness = Witness::new();
            let thread = thread::spawn(move || {
                let handle = signals.handle();
                while let Some(signal) = signals.forever().next() {
                    thread::sleep(GRACE);
                    if witness.has_died() {
                        witness = Witness::new();
                        // A launcher in the group may have passed the same one on to prio.
                        signals.pending().for_each(drop);
                    } else if !handle.is_closed() {
                        let signal = Signal::from_named_raw(signal).unwrap_or(Signal::TERM);
                        // It fails only when the runner has ended already.
                        let _ = kill_process(runner, signal);
                    }
                }
            });
            Self(handle, Some(thread))
        }
    }

    impl Drop for Relay {
        fn drop(&mut self) {
            self.0.close();
            self.1.take().map(JoinHandle::join);
        }
    }

    struct Witness(Option<Child>);

    impl Witness {
        fn new() -> Self {
            let mut cat = Command::new("/bin/cat");
            Self(cat.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok())
        }

        fn has_died(&mut self) -> bool {
            self.0.as_mut().is_some_and(|cat| matches!(cat.try_wait(), Ok(Some(_))))
        }
    }

    impl Drop for Witness {
        fn drop(&mut self) {
            // Waiting closes its input, which ends it.
            self.0.as_mut().map(Child::wait);
        }
    }
}

/// A Windows console sends Ctrl-C to the runner itself.
#[cfg(not(unix))]
mod relay {
    pub(super) struct Relay;

    pub(super) fn catch() -> Option<()> {
        let interrupted = super::INTERRUPTED.clone();
        signal_hook::flag::register(signal_hook::consts::SIGINT, interrupted).ok().map(drop)
    }

    impl Relay {
        pub(super) fn to(_: &std::process::Child, (): ()) -> Self {
            Self
        }
    }
}
