//! Runs a command that a fault may have made loop, swell or write without end.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// 8 GiB of memory for each process, and 2 GiB for each file. Not every system has the first.
const LIMITS: &str = r#"ulimit -d 8388608; ulimit -f 4194304; exec "$@""#;
/// The exit code of `timeout` when the time has run out.
const TIMED_OUT: i32 = 124;

/// `timeout` gives the command a process group, and ends it even if this program is gone. It asks
/// first, since only nextest can end the groups that it has made for its tests.
pub(super) fn limited(words: &[String], seconds: u64) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", LIMITS, "sh", "timeout", "--kill-after=15", &seconds.to_string()]);
    command.args(words);
    command
}

pub(super) struct Ended {
    pub(super) code: Option<i32>,
    pub(super) has_hung: bool,
    pub(super) wall: f64,
}

pub(super) struct Launcher {
    /// An empty file. Each run has it as its input, and so holds the lock if it outlives us.
    lock: File,
    stdout: PathBuf,
    stderr: PathBuf,
}

impl Launcher {
    pub(super) fn new(home: &Path) -> Result<Self> {
        let lock = File::options().read(true).append(true).create(true).open(home.join("lock"))?;
        if lock.try_lock().is_err() {
            eprintln!("waiting for an earlier run in {} to end", home.display());
            lock.lock()?;
        }
        Ok(Self { lock, stdout: home.join("last.stdout"), stderr: home.join("last.stderr") })
    }

    /// Runs a [`limited`] command to its end, or until it prints one of the `signs`.
    pub(super) fn run(&self, mut command: Command, signs: &[&str]) -> Result<Ended> {
        command.stdin(self.lock.try_clone()?);
        command.stdout(File::create(&self.stdout)?).stderr(File::create(&self.stderr)?);
        let mut logs = [Log::open(&self.stdout)?, Log::open(&self.stderr)?];
        let start = Instant::now();
        let mut child = command.spawn().context("cannot start sh")?;
        let mut is_stopped = false;
        while !signs.is_empty() && !is_stopped && child.try_wait()?.is_none() {
            thread::sleep(Duration::from_millis(20));
            is_stopped = logs.iter_mut().any(|log| log.now_shows(signs));
        }
        if is_stopped {
            signal("TERM", &child.id().to_string())?;
        }
        let code = child.wait()?.code();
        let wall = start.elapsed().as_secs_f64();
        // What the tests have left running must not reach the next run.
        signal("KILL", &format!("-{}", child.id()))?;
        if is_stopped {
            return Ok(Ended { code: None, has_hung: false, wall });
        }
        Ok(Ended { code, has_hung: matches!(code, None | Some(TIMED_OUT)), wall })
    }

    /// Of the last run.
    pub(super) fn stdout(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(&self.stdout)?).into_owned())
    }
}

/// It is no error if the process or group has ended already.
fn signal(name: &str, target: &str) -> Result<()> {
    Command::new("sh").args(["-c", &format!("kill -s {name} -- {target}")]).output()?;
    Ok(())
}

/// A file that a run is still writing.
struct Log {
    file: File,
    unread: Vec<u8>,
}

impl Log {
    fn open(path: &Path) -> Result<Self> {
        Ok(Self { file: File::open(path)?, unread: Vec::new() })
    }

    fn now_shows(&mut self, signs: &[&str]) -> bool {
        if self.file.read_to_end(&mut self.unread).is_err() {
            return false;
        }
        let text = String::from_utf8_lossy(&self.unread);
        let shows = signs.iter().any(|sign| text.contains(sign));
        // The end may be the first half of a sign.
        self.unread.drain(..self.unread.len().saturating_sub(64));
        shows
    }
}
