//! Vitest and Jest, whose unit is the file. `NODE_OPTIONS` has each Node process load
//! `preload.cjs`, which knows a runner when it lies in one. So the command stays as it was typed.

use std::env;
use std::io;
use std::path::PathBuf;
use std::process::Command;

use indexmap::IndexMap;
use prio_core::Outcome;
use prio_formats::Case;
use serde::Deserialize;

use crate::exchange::{Ending, Exchange, Suite};
use crate::runner::Obstacle;
use crate::{ListedTest, Listing, Planner, Ran, Request, Runner, SuiteRun, process};

macro_rules! embedded {
    ($($path:literal),*) => { [$(($path, include_str!($path))),*] };
}

const PLUGIN: [(&str, &str); 6] = embedded![
    "exchange.cjs",
    "jest-reporter.cjs",
    "jest.cjs",
    "preload.cjs",
    "vitest-reporter.cjs",
    "vitest.cjs"
];

#[derive(Deserialize)]
struct Found {
    runner: String,
    project: PathBuf,
    workers: usize,
    filtered: bool,
    ordered_by: Option<String>,
    files: Vec<String>,
}

impl From<Found> for Listing {
    fn from(Found { runner, project, workers, filtered, ordered_by, files }: Found) -> Self {
        let listed =
            |id: String| ListedTest { file: Some(project.join(&id)), ..ListedTest::new(id) };
        let tests = files.into_iter().map(listed).collect();
        let runner = Runner::named(&runner).unwrap_or(Runner::Node);
        Self { runner, project, tests, workers, filtered, ordered_by, ..Self::default() }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    /// A file, its ending and its seconds.
    Finished(String, Ending, f64),
    Warning(String),
}

pub(crate) fn run(request: &Request, planner: Planner) -> Result<Ran, Obstacle> {
    let exchange = Exchange::with(&PLUGIN)?;
    let mut command = with_preload(request, &exchange)?;
    let (mut ran, suites) = exchange.serve::<Found>(&mut command, planner)?;
    if suites.iter().all(|suite| suite.listed.is_none() && suite.events::<Event>().is_empty())
        && !ran.interrupted
    {
        let cause = "no Vitest or Jest gave prio its tests";
        let advice = "record another runner's reports with `--junit GLOB`";
        ran.warn(format!("{cause}, so prio ordered nothing and recorded nothing\n  {advice}"));
    }
    for suite in suites {
        let cases = cases(&suite, &mut ran);
        ran.suites.push(SuiteRun {
            planner_call: suite.planner_call(),
            cases,
            ..SuiteRun::default()
        });
    }
    Ok(ran)
}

/// One for each file, which may run in several projects, and may fail after its tests have passed.
fn cases(suite: &Suite, ran: &mut Ran) -> Vec<Case> {
    let mut cases: IndexMap<String, Case> = IndexMap::new();
    for event in suite.events() {
        match event {
            Event::Warning(text) => ran.warn(text),
            Event::Finished(file, ending, seconds) => {
                let part = ending.case(&file, seconds);
                let whole = cases.entry(file).or_insert(Ending::Skipped.case(&part.id, 0.0));
                whole.seconds += part.seconds;
                whole.flaky |= part.flaky;
                if whole.outcome != Outcome::Failed && part.outcome != Outcome::Skipped {
                    whole.outcome = part.outcome;
                }
            }
        }
    }
    cases.into_values().collect()
}

fn with_preload(request: &Request, exchange: &Exchange) -> io::Result<Command> {
    let preload = exchange.file("preload.cjs").display().to_string();
    let option = format!("--require \"{}\"", preload.replace('\\', "\\\\").replace('"', "\\\""));
    let mut options = env::var_os("NODE_OPTIONS").unwrap_or_default();
    options.push(format!(" {option}"));
    let mut command = process::command(&request.command);
    command.env("NODE_OPTIONS", options).env("PRIO_NODE_OPTION", option);

    // With no Node, a tool such as Bun must not be led to think that there is one.
    let folders: Vec<PathBuf> =
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    if cfg!(unix) && folders.iter().any(|folder| folder.join("node").is_file()) {
        process::install_script(&exchange.file("bin/node"), include_str!("node.sh"))?;
        let path = env::join_paths([exchange.file("bin")].into_iter().chain(folders));
        command.env("PATH", path.map_err(io::Error::other)?);
    }
    Ok(command)
}
