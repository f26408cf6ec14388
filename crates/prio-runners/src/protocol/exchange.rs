//! The temporary folder that prio shares with the plugins of one command.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io, thread};

use serde_json::Value;

use super::particulars::Particulars;
use super::questions::Answerer;
use super::reader::Reader;
use super::settings::Settings;
use super::stopped;
use super::suite::{SuiteFolder, files_in};
use crate::error::Error;
use crate::planner::Planner;
use crate::process::Running;
use crate::ran::Ran;
use crate::request::Request;
use crate::scratch::Scratch;

/// A runner is kept waiting for at most a two-hundredth of the time that it has taken so far,
/// within these bounds. Each wake-up costs CPU time.
const SHORTEST_POLL: Duration = Duration::from_millis(4);
const LONGEST_POLL: Duration = Duration::from_millis(20);

pub(crate) struct Exchange<'a> {
    scratch: Scratch,
    request: &'a Request,
}

impl<'a> Exchange<'a> {
    /// `own_settings` reach the plugin as `own` in `settings.json`.
    pub(crate) fn new(request: &'a Request, own_settings: Value) -> io::Result<Self> {
        let scratch = Scratch::new()?;
        fs::create_dir(scratch.file("suites"))?;
        let settings = Settings::new(request, own_settings);
        scratch.write("settings.json", serde_json::to_vec(&settings)?)?;
        Ok(Self { scratch, request })
    }

    /// Puts a plugin's files, given as path and text, into the folder.
    pub(crate) fn install(&self, files: &[(&str, &str)]) -> io::Result<()> {
        for (name, text) in files {
            self.scratch.write(name, text)?;
        }
        Ok(())
    }

    pub(crate) fn folder(&self) -> &Path {
        self.scratch.folder()
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.scratch.file(name)
    }

    /// Runs `command` to its end, answers its plugins as they ask, and reads what they have left.
    pub(crate) fn run(
        &self,
        command: &mut Command,
        planner: &mut dyn Planner,
        particulars: &dyn Particulars,
    ) -> Result<Ran, Error> {
        let root = &self.request.root;
        let reader = Reader { root, particulars, started: SystemTime::now() };
        let mut answerer = Answerer::new(root, planner, particulars);
        let (mut ran, suites) = self.serve(Running::start(command)?, &mut answerer);

        let reading = Instant::now();
        let stopped =
            if ran.code == 0 { Vec::new() } else { stopped::by_a_failure_of_another(&suites) };
        for suite in suites {
            let was_stopped = stopped.contains(&suite.path);
            let run = reader.read(suite, was_stopped, &mut ran);
            ran.suites.push(run);
        }
        tracing::debug!(took = ?reading.elapsed(), "read the plugins' events and traces");
        Ok(ran)
    }

    /// The suites come in the order in which they listed their tests, and then those that did not.
    fn serve(&self, running: Running, answerer: &mut Answerer) -> (Ran, Vec<SuiteFolder>) {
        let (tell_end, end) = mpsc::channel();
        thread::spawn(move || tell_end.send(running.finish()));
        let started = Instant::now();
        let mut suites = Vec::new();
        let mut warnings = Vec::new();
        let mut ran = loop {
            let pause = (started.elapsed() / 200).clamp(SHORTEST_POLL, LONGEST_POLL);
            match end.recv_timeout(pause) {
                Err(RecvTimeoutError::Timeout) => {}
                ended => break ended.expect("waiting for a process does not panic"),
            }
            for mut suite in self.suites_besides(&suites) {
                answerer.say_what_to_skip(&suite);
                if !suite.asks_for_a_plan() {
                    continue;
                }
                if let Err(warning) = answerer.give_plan(&mut suite) {
                    warnings.push(warning);
                }
                suites.push(suite);
            }
        };
        ran.warnings = warnings;
        suites.extend(self.suites_besides(&suites));
        (ran, suites)
    }

    fn suites_besides(&self, known: &[SuiteFolder]) -> Vec<SuiteFolder> {
        let mut suites = Vec::new();
        for path in files_in(&self.file("suites")) {
            if known.iter().all(|suite| suite.path != path) {
                suites.push(SuiteFolder { path, listed: None });
            }
        }
        suites
    }
}
