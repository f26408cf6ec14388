//! prio as a stand-in has started it. It prints nothing, since its streams are the runner's.

use std::ffi::OsString;
use std::os::unix::process::{CommandExt, parent_id};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;
use std::{env, fs, io, thread};

use prio_suite::{Listing, Schedule};
use rustix::process::{Signal, getpid, kill_process};

use super::call::{Call, Treatment};
use super::mailbox::send;
use super::messages::{Message, Planned, SETTINGS, STOP, Settings};
use super::scripts::{Scripts, find_program};
use crate::command::program_name;
use crate::error::{CannotControl, Error};
use crate::lookup::named;
use crate::planner::Planner;
use crate::process::Running;
use crate::request::Request;
use crate::runner::Runner;
use crate::warning::Warning;

/// The first argument of a guest. The host's folder and the words of the call follow.
const CALLED: &str = "--stand-in";
/// The same for the child in which a guest runs tests.
const STEERING: &str = "--stand-in-steering";
const PARENT_POLL: Duration = Duration::from_millis(20);

/// If a stand-in has started this process, does its work and gives the exit code.
pub fn act_as_stand_in() -> Option<ExitCode> {
    let mut arguments = env::args_os().skip(1);
    let role = arguments.next().filter(|role| role == CALLED || role == STEERING)?;
    let host = PathBuf::from(arguments.next()?);
    let words = Vec::from_iter(arguments);
    words.first()?;

    let ended = match Guest::of(host, &words) {
        Some(guest) if role == STEERING => guest.steer(),
        Some(guest) => guest.treat(),
        None => Err(become_program(&words)),
    };
    let code = ended.unwrap_or_else(|error| {
        eprintln!("prio: {error}");
        error.code()
    });
    Some(ExitCode::from(u8::try_from(code).unwrap_or(1)))
}

struct Guest {
    host: PathBuf,
    runner: &'static dyn Runner,
    /// Its command is the call.
    request: Request,
    scripts: Scripts,
}

impl Guest {
    /// `None` if the host's run is over.
    fn of(host: PathBuf, words: &[OsString]) -> Option<Self> {
        let Settings { runner, request, scripts } =
            serde_json::from_slice(&fs::read(host.join(SETTINGS)).ok()?).ok()?;
        let request = Request { command: words.into(), ..request };
        Some(Self { host, runner: named(&runner)?, request, scripts })
    }

    fn treat(&self) -> Result<i32, Error> {
        let words = &self.request.command;
        let Some(stand_ins) = self.runner.description().stand_ins else {
            return Err(become_program(words));
        };
        let launcher = self.scripts.launcher();
        let is_trial = self.request.is_trial;
        let call = Call { words, is_trial, launcher: &launcher, scratch: &self.host };
        let cause = match (stand_ins.treat)(&call) {
            Treatment::Pass => return Err(become_program(words)),
            Treatment::Steer => match self.steer_in_a_child() {
                Ok(code) => return Ok(code),
                Err(cause) => cause,
            },
            Treatment::Follow(command) => self.follow(&command).into(),
            Treatment::Refuse(cause) => cause,
        };
        self.tell_of_unchanged_run(&cause);
        // It would run every test.
        if is_trial { Ok(0) } else { Err(become_program(words)) }
    }

    /// A wrapper may kill what it takes for the runner, as at its first failure. The child lives on
    /// to give the host what has been found by then.
    fn steer_in_a_child(&self) -> Result<i32, CannotControl> {
        let mut child = Command::new(env::current_exe()?);
        child.arg(STEERING).arg(&self.host).args(&self.request.command);
        Ok(Running::start(&mut child)?.finish().code)
    }

    fn steer(&self) -> Result<i32, Error> {
        end_when_left(self.host.join(STOP));
        let mut planner = HostsPlanner { host: &self.host, number: None };
        let mut ran = crate::run::run(self.runner, &self.request, &mut planner)?;
        for warning in &ran.warnings {
            match warning {
                Warning::RanUnchanged(cause) => self.tell_of_unchanged_run(cause),
                other => self.tell(&Message::Warned(other.to_string())),
            }
        }
        let has_run_tests = ran.cases().next().is_some();
        if let Some(number) = planner.number {
            self.tell(&Message::Ran(number, ran.suites.pop().unwrap_or_default().into()));
        }
        // So that no script goes on to its next step.
        if self.request.is_trial && has_run_tests && ran.code == 0 {
            return Ok(1);
        }
        Ok(ran.code)
    }

    /// Replaces this process by `command`, and so returns only if that fails.
    fn follow(&self, command: &Command) -> io::Error {
        // On the new `PATH`, the name would lead back to its stand-in.
        let Some(program) = find_program(command.get_program()) else {
            return io::ErrorKind::NotFound.into();
        };
        let mut found = Command::new(program);
        found.arg0(command.get_program()).args(command.get_args());
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => found.env(name, value),
                None => found.env_remove(name),
            };
        }
        match self.scripts.add_to(&mut found) {
            Ok(()) => found.exec(),
            Err(error) => error,
        }
    }

    fn tell_of_unchanged_run(&self, cause: &CannotControl) {
        let program = program_name(&self.request.command[0]);
        let text =
            format!("{cause}, so a call of `{program}` ran unchanged, with no limit and no record");
        self.tell(&Message::Warned(text));
    }

    fn tell(&self, message: &Message) {
        // A host that is still there says itself that it lacks a suite's results.
        let _ = send::<()>(&self.host, message);
    }
}

/// Replaces this process by the plain call, and so returns only if that fails.
fn become_program(words: &[OsString]) -> Error {
    let cause = Command::new(&words[0]).args(&words[1..]).exec();
    Error { program: words[0].to_string_lossy().into(), cause }
}

/// Once the parent is gone or `stop` exists, this process gets a SIGTERM, which it passes on to the
/// runner.
fn end_when_left(stop: PathBuf) {
    let parent = parent_id();
    thread::spawn(move || {
        while parent_id() == parent && !stop.exists() {
            thread::sleep(PARENT_POLL);
        }
        let _ = kill_process(getpid(), Signal::TERM);
    });
}

struct HostsPlanner<'a> {
    host: &'a Path,
    /// What the host calls this suite, once it has answered.
    number: Option<usize>,
}

impl Planner for HostsPlanner<'_> {
    fn plan(&mut self, listing: &mut Listing) -> Option<Schedule> {
        let planned: Planned = send(self.host, &Message::Listed(listing.clone().into())).ok()?;
        self.number = Some(planned.number);
        listing.cached_order = planned.cached_order;
        Some(Schedule { batches: planned.batches? })
    }
}
