//! What the runners on Node share. `NODE_OPTIONS` has each Node process load `stub.cjs`, and
//! through it `preload.cjs`, which knows a runner when it lies in one. So the command stays as it
//! was typed, and a script may start any of them.

mod loading;
mod plugin;
mod recipe;
mod settings;
mod stub;
mod tsconfig;

use std::any::Any;
use std::collections::BTreeSet;
use std::path::Path;

use prio_impact::Input;

pub(crate) use self::plugin::{Library, ON_NODE, Plugin};
use crate::command::Commands;
use crate::description::{Control, Description};
use crate::error::CannotControl;
use crate::planner::Planner;
use crate::protocol::{Exchange, Particulars};
use crate::ran::Ran;
use crate::recipe::Recipe;
use crate::request::Request;
use crate::runner::Runner;
use crate::script::Script;
use crate::warning::Warning;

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

const LAUNCHERS: [&str; 3] = ["node", "npx", "pnpx"];

#[derive(Debug, thiserror::Error)]
#[error(
    "no {} gave prio its tests, so prio ordered nothing and recorded nothing\n  \
     no test runs where a task runner answers from its cache; record another runner's reports with `--junit GLOB`",
    .titles.join(" or ")
)]
struct NoRunnerStarted {
    titles: Vec<&'static str>,
}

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
        let plugins = plugins_among(runners);
        let exchange = Exchange::new(request, loading::preload_settings(&plugins, request))?;
        let mut command = loading::command_with_plugins(&plugins, request, &exchange)?;
        let mut ran = exchange.run(&mut command, planner, self)?;
        ran.sort_suites();
        if ran.has_heard_nothing() {
            let titles = plugins.iter().map(|plugin| plugin.title).collect();
            ran.warn(Warning::particular(NoRunnerStarted { titles }));
        }
        Ok(ran)
    }

    /// A toolkit may have any name.
    fn may_be_started_by(&self, script: &Script) -> bool {
        let is_installed = script.program().iter().any(|part| part == "node_modules");
        is_installed || LAUNCHERS.iter().any(|launcher| script.mentions(launcher))
    }
}

impl Particulars for Node {
    fn configuration(&self, runner: &str, root: &Path, sources: &BTreeSet<String>) -> Vec<Input> {
        settings::of_packages(runner, root, sources)
    }
}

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
        // The command may be a script that starts the others too.
        Node.run(request, planner, runners)
    }
}

fn plugins_among<'a>(runners: &[&'a dyn Runner]) -> Vec<&'a Plugin> {
    runners.iter().filter_map(|&runner| (runner as &dyn Any).downcast_ref()).collect()
}
