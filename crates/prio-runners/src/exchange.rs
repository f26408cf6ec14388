//! The temporary folder through which prio talks to its plugins inside the runners.
//!
//! Each runner process makes a folder in `suites/`, which its workers share. The plugin puts
//! `listing.json` there and waits for `plan.json`. Before that, it may put `outlook.json` there and
//! wait for `skippable.json`. All appear by renaming, so none is ever seen in part. Each process
//! then appends what happens to its own `*.jsonl`. Files, unlike pipes, reach through `uv run`, `npx`
//! and a runner's workers.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use prio_suite::Listing;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::process::Running;
use crate::scratch::Scratch;
use crate::{Error, Planner, Ran, Warning};

/// A runner is kept waiting for at most a two-hundredth of the time that it has taken so far,
/// within these bounds. Each wake-up costs CPU time.
const SHORTEST_POLL: Duration = Duration::from_millis(4);
const LONGEST_POLL: Duration = Duration::from_millis(20);

pub(crate) struct Exchange(Scratch);

/// The folder of one runner process.
pub(crate) struct Suite {
    pub(crate) folder: PathBuf,
    /// What it listed, and which call of the planner got that.
    pub(crate) listed: Option<(Listing, usize)>,
}

/// A test that is in neither list is one that prio was not told of. It runs, and first.
#[derive(Serialize)]
struct Plan<'a> {
    order: Vec<&'a str>,
    batch_sizes: Vec<usize>,
    left_out: Vec<&'a str>,
}

impl Exchange {
    /// A folder that holds `files`, given as path and text.
    pub(crate) fn with(files: &[(&str, &str)]) -> io::Result<Self> {
        let exchange = Self(Scratch::new()?);
        fs::create_dir(exchange.file("suites"))?;
        fs::write(exchange.file("pid"), std::process::id().to_string())?;
        for (name, text) in files {
            exchange.0.write(name, text)?;
        }
        Ok(exchange)
    }

    pub(crate) fn folder(&self) -> &Path {
        self.0.folder()
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    /// Runs `command` to its end, and answers each listing as it comes.
    pub(crate) fn serve<T: DeserializeOwned>(
        &self,
        command: &mut Command,
        to_listing: impl Fn(T) -> Listing,
        planner: &mut dyn Planner,
    ) -> Result<(Ran, Vec<Suite>), Error> {
        let running = Running::start(command)?;
        let (tell_end, end) = mpsc::channel();
        thread::spawn(move || tell_end.send(running.finish()));
        let (mut suites, mut warnings, mut calls) = (Vec::new(), Vec::new(), 0);
        let started = Instant::now();
        let mut ran = loop {
            match end.recv_timeout((started.elapsed() / 200).clamp(SHORTEST_POLL, LONGEST_POLL)) {
                Err(RecvTimeoutError::Timeout) => {}
                ended => break ended.expect("waiting for a process does not panic"),
            }
            for mut suite in self.suites_besides(&suites) {
                if suite.has("outlook.json") && !suite.has("skippable.json") {
                    let skippable =
                        |found| serde_json::to_vec(&planner.skippable(&to_listing(found)));
                    // With no answer the runner merely loads every file.
                    let _ = suite.answer(["outlook.json", "skippable.json"], skippable);
                }
                if suite.has("listing.json") {
                    warnings.extend(suite.plan(&to_listing, planner, &mut calls).err());
                    suites.push(suite);
                }
            }
        };
        ran.warnings = warnings;
        suites.extend(self.suites_besides(&suites));
        Ok((ran, suites))
    }

    fn suites_besides(&self, known: &[Suite]) -> Vec<Suite> {
        let folders = files_in(&self.file("suites"));
        let new = folders.filter(|folder| known.iter().all(|suite| suite.folder != *folder));
        new.map(|folder| Suite { folder, listed: None }).collect()
    }
}

impl Suite {
    /// One whose process has left this listing, log and traces. It lies in the exchange.
    #[cfg(feature = "fuzzing")]
    pub(crate) fn for_fuzzing<T: DeserializeOwned>(
        [listing, log, traces]: [&[u8]; 3],
        to_listing: impl Fn(T) -> Listing,
    ) -> Option<(Exchange, Self)> {
        let listed = Some((to_listing(serde_json::from_slice(listing).ok()?), 0));
        let exchange = Exchange::with(&[]).ok()?;
        fs::write(exchange.file("1.jsonl"), log).ok()?;
        fs::write(exchange.file("1.trace"), traces).ok()?;
        let folder = exchange.folder().into();
        Some((exchange, Self { folder, listed }))
    }

    fn has(&self, name: &str) -> bool {
        self.folder.join(name).exists()
    }

    fn plan<T: DeserializeOwned>(
        &mut self,
        to_listing: impl Fn(T) -> Listing,
        planner: &mut dyn Planner,
        calls: &mut usize,
    ) -> Result<(), Warning> {
        let mut listed = None;
        let planned = self.answer(["listing.json", "plan.json"], |found| {
            let (listing, _) = listed.insert((to_listing(found), *calls));
            *calls += 1;
            let schedule = planner.plan(listing);
            serde_json::to_vec(&schedule.map(|schedule| Plan {
                order: schedule.ids(listing),
                batch_sizes: schedule.batches.iter().map(Vec::len).collect(),
                left_out: schedule.left_out(listing),
            }))
        });
        self.listed = listed.filter(|_| planned.is_ok());
        planned.map_err(|cause| Warning::PlanNotDelivered(cause.into()))
    }

    /// Writes the second of `files` with the `reply` to the first.
    fn answer<T: DeserializeOwned>(
        &self,
        files: [&str; 2],
        reply: impl FnOnce(T) -> serde_json::Result<Vec<u8>>,
    ) -> io::Result<()> {
        let [question, answer] = files.map(|name| self.folder.join(name));
        let answered = (|| {
            let draft = answer.with_extension("part");
            fs::write(&draft, reply(serde_json::from_slice(&fs::read(&question)?)?)?)?;
            fs::rename(&draft, answer)
        })();
        // Taking the question away tells the plugin to go on alone, and needs no free space.
        answered.inspect_err(|_| _ = fs::remove_file(&question))
    }

    /// What each of the plugin's processes logged. A line that a kill cut short is passed over.
    pub(crate) fn logs<T: DeserializeOwned>(&self) -> Vec<Vec<T>> {
        let events = |log: PathBuf| {
            let bytes = fs::read(log).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
        };
        self.files("jsonl").map(events).collect()
    }

    pub(crate) fn files(&self, extension: &str) -> impl Iterator<Item = PathBuf> {
        files_in(&self.folder)
            .filter(move |file| file.extension().is_some_and(|it| it == extension))
    }
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
