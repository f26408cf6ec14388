//! What the runners on Node share. `NODE_OPTIONS` has each Node process load `stub.cjs`, and
//! through it `preload.cjs`, which knows a runner when it lies in one. So the command stays as it
//! was typed, and a script may start any of them.

mod events;
mod listing;
mod recipe;
mod settings;
mod stub;
mod traces;

use std::path::Path;
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

use serde_json::json;

use self::listing::Found;
use crate::exchange::{Exchange, Suite};
use crate::{
    Advice, CannotControl, Commands, Control, Description, Planner, Ran, Recipe, Request, Runner,
    SuiteRun, Warning, process, resolve,
};

const SHARED_FILES: &[(&str, &str)] = &[
    ("node/append.cjs", include_str!("append.cjs")),
    ("node/caches.cjs", include_str!("caches.cjs")),
    ("node/ending.cjs", include_str!("ending.cjs")),
    ("node/exchange.cjs", include_str!("exchange.cjs")),
    ("node/extent.cjs", include_str!("extent.cjs")),
    ("node/flags.cjs", include_str!("flags.cjs")),
    ("node/preload.cjs", include_str!("preload.cjs")),
    ("node/tracing.cjs", include_str!("tracing.cjs")),
    ("node/tracer/functions.cjs", include_str!("tracer/functions.cjs")),
    ("node/tracer/hooks.cjs", include_str!("tracer/hooks.cjs")),
    ("node/tracer/index.cjs", include_str!("tracer/index.cjs")),
    ("node/tracer/paths.cjs", include_str!("tracer/paths.cjs")),
    ("node/tracer/realm.cjs", include_str!("tracer/realm.cjs")),
    ("node/tracer/watch.cjs", include_str!("tracer/watch.cjs")),
];

const STEP_SUMMARY: &str = "GITHUB_STEP_SUMMARY";

/// A runner on Node.
pub(crate) struct Plugin {
    pub(crate) description: Description,
    /// What messages call it. In lower case it is its name.
    pub(crate) title: &'static str,
    /// A regular expression for the path of the script that starts it.
    pub(crate) script: &'static str,
    /// The way from that script's folder to its `package.json`'s.
    pub(crate) manifest: &'static str,
    /// The oldest and the newest major version that it steers.
    pub(crate) majors: [u32; 2],
    /// Paths and texts. `NAME/plugin.cjs` must export `attach(script)`.
    pub(crate) files: &'static [(&'static str, &'static str)],
    /// The package that has it, the words that run its tests once, and those that install what
    /// else it needs.
    pub(crate) package: &'static str,
    pub(crate) command: &'static str,
    pub(crate) more_to_install: Option<&'static str>,
}

/// The description of a runner on Node, but for its name and its programs.
pub(crate) const ON_NODE: Description = Description {
    control: Control::Environment,
    advice: Advice {
        how_to_trace: Some("each run leaves them, where the runner takes test files"),
        ..Advice::DEFAULT
    },
    lock_files: &settings::LOCKS,
    ..Description::DEFAULT
};

impl Runner for Plugin {
    fn description(&self) -> &Description {
        &self.description
    }

    fn recipe(&self, folder: &Path) -> Option<Recipe> {
        recipe::of(self, folder)
    }

    fn run(
        &self,
        request: &Request,
        planner: &mut dyn Planner,
        runners: &[&dyn Runner],
    ) -> Result<Ran, CannotControl> {
        Node.run(request, planner, runners)
    }
}

const DESCRIPTION: Description = Description {
    name: "node",
    commands: Commands {
        task_runners: &["npm", "pnpm", "yarn", "turbo", "nx", "lerna", "lage"],
        runs_workspaces: true,
        ..Commands::DEFAULT
    },
    control: Control::Environment,
    advice: ON_NODE.advice,
    ..Description::DEFAULT
};

/// Whichever runners a package's scripts start.
pub(crate) struct Node;

impl Runner for Node {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn run(
        &self,
        request: &Request,
        planner: &mut dyn Planner,
        runners: &[&dyn Runner],
    ) -> Result<Ran, CannotControl> {
        let plugins: Vec<&Plugin> = runners
            .iter()
            .filter_map(|&runner| (runner as &dyn std::any::Any).downcast_ref())
            .collect();
        let files = plugins.iter().flat_map(|plugin| plugin.files).chain(SHARED_FILES);
        let exchange = Exchange::with(&files.copied().collect::<Vec<_>>())?;
        let for_preload = |&&Plugin { title, script, manifest, majors, .. }| json!({ "title": title, "script": script, "manifest": manifest, "majors": majors });
        let may_be_partial = request.may_be_partial || request.is_trial;
        let variables = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let settings = json!({
            "runners": Vec::from_iter(plugins.iter().map(for_preload)),
            "is_trial": request.is_trial,
            "may_be_partial": may_be_partial,
            "variables": Vec::from_iter(variables),
            "root": resolve(&request.root).to_string_lossy(),
            "tracing": request.tracing,
            "coverage": request.coverage,
        });
        fs::write(exchange.file("settings.json"), settings.to_string())?;
        let mut command = process::command(&request.command, request);
        stub::add_to(&mut command, exchange.folder())?;
        if may_be_partial {
            stop_moons_writes(&mut command, &request.root);
        }
        if request.is_trial && env::var_os(STEP_SUMMARY).is_some() {
            command.env(STEP_SUMMARY, exchange.file("summary.md"));
        }
        let started = SystemTime::now();
        let to_listing = |found: Found| found.into_listing(&request.root);
        let (mut ran, suites) = exchange.serve(&mut command, to_listing, planner)?;
        ran.suites =
            suites.into_iter().map(|it| read(it, &request.root, started, &mut ran)).collect();
        if ran.suites.iter().all(|it| it.listed.is_none() && it.unowned_failure.is_none())
            && ran.warnings.is_empty()
            && !ran.interrupted
        {
            let titles = plugins.iter().map(|it| it.title).collect::<Vec<_>>().join(" or ");
            ran.warn(Warning::particular(format!(
                "no {titles} gave prio its tests, so prio ordered nothing and recorded nothing\n  \
                 record another runner's reports with `--junit GLOB`"
            )));
        }
        Ok(ran)
    }
}

#[cfg(feature = "fuzzing")]
pub(crate) fn read_for_fuzzing(files: [&[u8]; 3]) -> Option<SuiteRun> {
    let root = Path::new("/project");
    let (_folder, suite) = Suite::for_fuzzing(files, |found: Found| found.into_listing(root))?;
    fs::write(suite.folder.join(events::INTACT), "").ok()?;
    Some(read(suite, root, SystemTime::UNIX_EPOCH, &mut Ran::default()))
}

fn read(suite: Suite, root: &Path, started: SystemTime, ran: &mut Ran) -> SuiteRun {
    let (mut run, logged) = events::tally(&suite, ran);
    let listing = suite.listed.as_ref().map(|(listing, _)| listing);
    // What is lost may be a failure.
    if !run.has_lost_results {
        run.traced = listing.and_then(|it| logged.into_traced(it, root, started));
    }
    run.is_slowed = run.traced.as_ref().is_some_and(|it| !it.observed.lacks_functions);
    SuiteRun { listed: suite.listed, ..run }
}

/// moon is mostly installed as a program of its own, which `caches.cjs` never gets into.
fn stop_moons_writes(command: &mut Command, root: &Path) {
    let has_moon = root.join(".moon").is_dir() || root.join(".config/moon").is_dir();
    if has_moon {
        let reads = env::var("MOON_CACHE").map_or(true, |mode| mode.contains("read"));
        command.env("MOON_CACHE", if reads { "read" } else { "off" });
    }
}
