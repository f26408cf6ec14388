//! Lets prio outlive the Ctrl-C that is meant for the runner, and sees that the runner gets it once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

pub(crate) use relay::{Relay, catch};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Whether Ctrl-C or a termination signal has come since the first command started.
pub(crate) fn has_come() -> bool {
    INTERRUPTED.load(Ordering::SeqCst)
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

    pub(crate) fn catch() -> Option<Signals> {
        for &signal in CAUGHT.iter() {
            signal_hook::flag::register(signal, super::INTERRUPTED.clone()).ok()?;
        }
        Signals::new(CAUGHT.iter()).ok()
    }

    /// Under `nohup` the runner must go on ignoring hang-ups, and would not if prio caught them.
    static CAUGHT: LazyLock<Vec<i32>> = LazyLock::new(|| {
        let probe = Command::new("/bin/sh").args(["-c", "kill -s HUP $$"]).status();
        let is_ignored = probe.is_ok_and(|status| status.success());
        if is_ignored { vec![SIGINT, SIGTERM] } else { vec![SIGINT, SIGTERM, SIGHUP] }
    });

    pub(crate) struct Relay {
        signals: Handle,
        thread: Option<JoinHandle<()>>,
    }

    impl Relay {
        pub(crate) fn to(child: &Child, signals: Signals) -> Self {
            let handle = signals.handle();
            let runner = Pid::from_child(child);
            let witness = Witness::new();
            let thread = thread::spawn(move || pass_on(signals, runner, witness));
            Self { signals: handle, thread: Some(thread) }
        }
    }

    impl Drop for Relay {
        fn drop(&mut self) {
            self.signals.close();
            if let Some(thread) = self.thread.take() {
                let _ = thread.join();
            }
        }
    }

    fn pass_on(mut signals: Signals, runner: Pid, mut witness: Witness) {
        while let Some(signal) = signals.forever().next() {
            thread::sleep(GRACE);
            if witness.has_died() {
                witness = Witness::new();
                // A launcher in the group may have passed the same one on to prio.
                signals.pending().for_each(drop);
            } else if !signals.handle().is_closed() {
                let signal = Signal::from_named_raw(signal).unwrap_or(Signal::TERM);
                // It fails only when the runner has ended already.
                let _ = kill_process(runner, signal);
            }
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
            if let Some(cat) = &mut self.0 {
                let _ = cat.wait();
            }
        }
    }
}

/// A Windows console sends Ctrl-C to the runner itself.
#[cfg(not(unix))]
mod relay {
    pub(crate) struct Relay;

    pub(crate) fn catch() -> Option<()> {
        let interrupted = super::INTERRUPTED.clone();
        signal_hook::flag::register(signal_hook::consts::SIGINT, interrupted).ok().map(drop)
    }

    impl Relay {
        pub(crate) fn to(_: &std::process::Child, (): ()) -> Self {
            Self
        }
    }
}
