//! What the runners on Node share. Their unit is the file. `NODE_OPTIONS` has each Node process
//! load `preload.cjs`, which knows a runner when it lies in one. So the command stays as it was
//! typed, and a script may start any of them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use indexmap::IndexMap;
use prio_core::Outcome;
use prio_formats::Case;
use prio_suite::{Granularity, Listing, TestId};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::exchange::{Ending, Exchange, Suite};
use crate::paths::listed_file;
use crate::{Obstacle, Planner, RUNNERS, Ran, Request, Runner, SuiteRun, path_from, process};

const SHARED_FILES: [(&str, &str); 2] = [
    ("node/exchange.cjs", include_str!("exchange.cjs")),
    ("node/preload.cjs", include_str!("preload.cjs")),
];

/// What the preload needs to know of a runner.
#[derive(Serialize)]
pub struct Plugin {
    /// What messages call it. In lower case it is the runner's name.
    pub(crate) title: &'static str,
    /// A regular expression for the path of the script that starts it.
    pub(crate) script: &'static str,
    /// The way from that script's folder to its `package.json`'s.
    pub(crate) manifest: &'static str,
    /// The oldest and the newest major version that it steers.
    pub(crate) majors: [u32; 2],
    /// Paths and texts. `NAME/plugin.cjs` must export `attach(script)`.
    #[serde(skip)]
    pub(crate) files: &'static [(&'static str, &'static str)],
}

/// Whichever runners a package's scripts start.
pub(crate) struct Node;

impl Runner for Node {
    fn name(&self) -> &'static str {
        "node"
    }

    fn task_runners(&self) -> &[&str] {
        &["npm", "pnpm", "yarn"]
    }

    fn runs_workspaces(&self) -> bool {
        true
    }

    fn steer(&self, request: &Request, planner: Planner) -> Result<Ran, Obstacle> {
        let plugins: Vec<&Plugin> = RUNNERS.iter().filter_map(|it| it.node_plugin()).collect();
        let files = plugins.iter().flat_map(|plugin| plugin.files).chain(&SHARED_FILES);
        let exchange = Exchange::with(&files.copied().collect::<Vec<_>>())?;
        let settings = json!({"runners": plugins, "is_trial": request.is_trial});
        fs::write(exchange.file("settings.json"), settings.to_string())?;
        let mut command = with_preload(request, &exchange)?;
        let to_listing = |found: Found| found.into_listing(&request.root);
        let (mut ran, suites) = exchange.serve(&mut command, to_listing, planner)?;
        for suite in &suites {
            let run = tally(suite, &mut ran);
            ran.suites.push(run);
        }
        if suites.iter().all(|it| it.listed.is_none())
            && ran.warnings.is_empty()
            && !ran.interrupted
        {
            let titles = plugins.iter().map(|it| it.title).collect::<Vec<_>>().join(" or ");
            ran.warn(format!(
                "no {titles} gave prio its tests, so prio ordered nothing and recorded nothing\n  \
                 record another runner's reports with `--junit GLOB`"
            ));
        }
        Ok(ran)
    }
}

#[derive(Deserialize)]
struct Found {
    runner: String,
    project: PathBuf,
    workers: usize,
    filtered: bool,
    ordered_by: Option<String>,
    files: Vec<String>,
}

impl Found {
    fn into_listing(self, root: &Path) -> Listing {
        let Self { runner, project, workers, filtered, ordered_by, files } = self;
        let id = |text: String| TestId {
            file: Some(listed_file(root, &project.join(&text))),
            ..TestId::new(text)
        };
        Listing {
            runner,
            project: path_from(root, &project).unwrap_or_default(),
            granularity: Granularity::File,
            workers,
            filtered,
            ordered_by,
            ..Listing::of(files.into_iter().map(id))
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    /// The file that each worker begins with.
    First(Vec<String>),
    Started(String),
    /// The runner has ended the run itself, perhaps with files unfinished.
    Ended(()),
    /// A file, its ending and its seconds.
    Finished(String, Ending, f64),
    Warning(String),
}

/// A case for each file, which may run in several projects, and may fail after its tests have passed.
fn tally(suite: &Suite, ran: &mut Ran) -> SuiteRun {
    let mut run = SuiteRun { planner_call: suite.planner_call(), ..SuiteRun::default() };
    let mut cases: IndexMap<String, Case> = IndexMap::new();
    let mut running = Vec::new();
    for event in suite.logs().into_iter().flatten() {
        match event {
            Event::First(files) => run.warmed_up.extend(files),
            Event::Started(file) => running.push(file),
            Event::Ended(()) => running.clear(),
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
    // A file that was running when its process died has failed, unless the user ended the run.
    for file in running.into_iter().filter(|_| ran.code != 0 && !ran.interrupted) {
        cases.entry(file).or_insert_with_key(|file| Ending::Failed.case(file, 0.0));
    }
    run.cases = cases.into_values().collect();
    run
}

fn with_preload(request: &Request, exchange: &Exchange) -> io::Result<Command> {
    let preload = exchange.file("node/preload.cjs").display().to_string();
    let option = format!("--require \"{}\"", preload.replace('\\', "\\\\").replace('"', "\\\""));
    let mut options = env::var_os("NODE_OPTIONS").unwrap_or_default();
    options.push(format!(" {option}"));
    let mut command = process::command(&request.command, request);
    command.env("NODE_OPTIONS", options).env("PRIO_NODE_OPTION", option);

    // With no Node, a tool such as Bun must not be led to think that there is one.
    let folders: Vec<PathBuf> =
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    if cfg!(unix) && folders.iter().any(|folder| folder.join("node").is_file()) {
        process::install_script(&exchange.file("node/bin/node"), include_str!("node.sh"))?;
        let path = env::join_paths([exchange.file("node/bin")].into_iter().chain(folders));
        command.env("PATH", path.map_err(io::Error::other)?);
    }
    Ok(command)
}
