//! Runs the user's command with the stand-ins on its `PATH`, and answers their guests.

use std::ffi::OsString;
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

use prio_suite::Listing;

use super::call::StandIns;
use super::mailbox::Mailbox;
use super::messages::{Message, Planned, SETTINGS, STOP, Settings};
use super::retries;
use super::scripts::{Scripts, find_program};
use crate::command::program_name;
use crate::description::Description;
use crate::error::CannotControl;
use crate::planner::Planner;
use crate::process::{self, Running};
use crate::ran::{Ran, SuiteRun, UnownedFailure};
use crate::request::Request;
use crate::scratch::Scratch;
use crate::users_reports;
use crate::warning::Warning;

const POLL: Duration = Duration::from_millis(5);
/// How long a guest may outlast the command, as when a signal has ended the script around it.
const GRACE: Duration = Duration::from_millis(1500);

#[derive(Debug, thiserror::Error)]
enum HostWarning {
    #[error(
        "no `{0}` gave prio its tests, so the command ran unchanged\n  \
         start it by its name on the `PATH`, or record its reports with `--junit GLOB`"
    )]
    NeverCalled(&'static str),
    #[error("a `{0}` of the command ended without giving prio its results")]
    NoResults(&'static str),
}

/// `runner` has stand-ins.
pub(crate) fn run(
    runner: &Description,
    request: &Request,
    planner: &mut dyn Planner,
) -> Result<Ran, CannotControl> {
    let stand_ins = runner.stand_ins.expect("only a runner that has them asks for this");
    let scratch = Scratch::new()?;
    let mailbox = Mailbox::open(scratch.folder())?;
    let scripts = Scripts::install(&programs_at_hand(&stand_ins, request), scratch.folder())?;
    let mut command = command_with(&scripts, &stand_ins, request)?;
    let settings = Settings {
        runner: runner.name.into(),
        request: Request { command: Vec::new(), ..request.clone() },
        scripts,
    };
    scratch.write(SETTINGS, serde_json::to_vec(&settings).map_err(io::Error::from)?)?;
    let mut _preserved = None;
    if request.is_trial {
        _preserved = Some(users_reports::preserve_all(&request.root)?);
    }

    let mut host = Host { planner, guests: Vec::new(), plans_given: 0, warnings: Vec::new() };
    let mut ran = host.serve(Running::start(&mut command)?, &mailbox);
    host.wait_for_guests(&mailbox);
    // A signal for prio alone may have ended a wrapper that does not pass it on.
    if ran.interrupted && scratch.write(STOP, "").is_ok() {
        host.wait_for_guests(&mailbox);
    }
    host.add_to(&mut ran, stand_ins.title);
    if ran.has_heard_nothing() {
        ran.warn(Warning::particular(HostWarning::NeverCalled(stand_ins.title)));
    }
    Ok(ran)
}

/// A script that asks whether a program is installed must not find a stand-in alone.
fn programs_at_hand(stand_ins: &StandIns, request: &Request) -> Vec<&'static str> {
    let mut programs = stand_ins.programs.to_vec();
    let typed = request.command.first().map(|word| program_name(word));
    programs.retain(|&name| typed == Some(name) || find_program(name.as_ref()).is_some());
    programs
}

fn command_with(scripts: &Scripts, stand_ins: &StandIns, request: &Request) -> io::Result<Command> {
    let mut words = request.command.clone();
    // The command may name its program by a path.
    if let Some(program) = words.first()
        && stand_ins.programs.contains(&program_name(program))
    {
        if find_program(program).is_none() {
            // It fails to start, as the plain command does.
            return Ok(process::command(&words, request));
        }
        words.insert(0, OsString::from(scripts.launcher()));
    }
    let mut command = process::command(&words, request);
    scripts.add_to(&mut command)?;
    Ok(command)
}

struct Host<'a> {
    planner: &'a mut dyn Planner,
    /// Those that have listed their tests, in that order.
    guests: Vec<Guest>,
    plans_given: usize,
    warnings: Vec<String>,
}

struct Guest {
    /// Its listing, and which call of the planner got that. A retry has neither.
    listed: Option<(Listing, usize)>,
    run: Option<SuiteRun>,
}

impl Host<'_> {
    fn serve(&mut self, running: Running, mailbox: &Mailbox) -> Ran {
        let (tell_end, end) = mpsc::channel();
        thread::spawn(move || tell_end.send(running.finish()));
        loop {
            self.answer_all(mailbox);
            match end.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                ended => break ended.expect("waiting for a process does not panic"),
            }
        }
    }

    fn wait_for_guests(&mut self, mailbox: &Mailbox) {
        let ended = Instant::now();
        while self.guests.iter().any(|guest| guest.run.is_none()) && ended.elapsed() < GRACE {
            thread::sleep(POLL);
            self.answer_all(mailbox);
        }
    }

    fn answer_all(&mut self, mailbox: &Mailbox) {
        while let Ok((message, sender)) = mailbox.take() {
            match message {
                Message::Listed(listing) => sender.answer(&self.plan(listing.into())),
                Message::Ran(number, run) => {
                    if let Some(guest) = self.guests.get_mut(number) {
                        guest.run = Some(run.into());
                    }
                    sender.answer(&());
                }
                Message::Warned(text) => {
                    self.warnings.push(text);
                    sender.answer(&());
                }
            }
        }
    }

    fn plan(&mut self, mut listing: Listing) -> Planned {
        let number = self.guests.len();
        if retries::is_retry(&listing, self.guests.iter().flat_map(|guest| &guest.run)) {
            self.guests.push(Guest { listed: None, run: None });
            return Planned { number, batches: None, cached_order: listing.cached_order };
        }
        let batches = self.planner.plan(&mut listing).map(|schedule| schedule.batches);
        let cached_order = listing.cached_order.clone();
        self.guests.push(Guest { listed: Some((listing, self.plans_given)), run: None });
        self.plans_given += 1;
        Planned { number, batches, cached_order }
    }

    /// `title` is what messages call a guest.
    fn add_to(self, ran: &mut Ran, title: &'static str) {
        for text in self.warnings {
            ran.warn(Warning::FromPlugin(text));
        }
        let mut retried = Vec::new();
        for Guest { listed, run } in self.guests {
            if listed.is_none() {
                retried.extend(run);
                continue;
            }
            let run = run.unwrap_or_else(|| run_without_results(ran, title));
            ran.suites.push(SuiteRun { listed, ..run });
        }
        retries::mark_recovered(&mut ran.suites, &retried, ran.code == 0);
        ran.sort_suites();
    }
}

/// That of a guest which was killed, or which has given up its plan and run the runner unchanged.
fn run_without_results(ran: &mut Ran, title: &'static str) -> SuiteRun {
    let mut run = SuiteRun::default();
    if ran.interrupted {
        return run;
    }
    ran.warn(Warning::particular(HostWarning::NoResults(title)));
    if ran.code != 0 {
        run.add_unowned_failure(UnownedFailure::Running);
    }
    run
}
