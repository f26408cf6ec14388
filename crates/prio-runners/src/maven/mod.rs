//! Maven. `MAVEN_OPTS` loads an agent into its JVM, which hands Surefire and Failsafe the planned
//! classes. So the command stays as it was typed, and a script may start it.
//!
//! Nothing less would do: a pom overrides `-DargLine`, `-Dtest` does not order, and a second core
//! extension on the command line replaces the first.

mod recipe;

use std::env;
use std::path::Path;

use crate::jvm::{Launch, ON_THE_JVM, OwnAgent};
use crate::{
    CannotControl, Commands, Control, Description, Planner, Ran, Recipe, Request, Runner, process,
};

const PROGRAMS: [&str; 2] = ["mvn", "mvnw"];

const DESCRIPTION: Description = Description {
    name: "maven",
    commands: Commands { programs: &PROGRAMS, runs_workspaces: true, ..Commands::DEFAULT },
    control: Control::Environment,
    lock_files: &["pom.xml"],
    ..ON_THE_JVM
};

const AGENT: OwnAgent = OwnAgent {
    files: &[
        ("Description.java", include_str!("Description.java")),
        ("Execution.java", include_str!("Execution.java")),
        ("MavenAgent.java", include_str!("MavenAgent.java")),
        ("Options.java", include_str!("Options.java")),
    ],
    class: Some("MavenAgent"),
};

#[derive(Debug, thiserror::Error)]
#[error(
    "Maven would split `{0}` at its space; set `XDG_CACHE_HOME` and `TMPDIR` to paths without one"
)]
struct HasSpace(String);

pub(crate) struct Maven;

impl Runner for Maven {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn recipe(&self, folder: &Path) -> Option<Recipe> {
        recipe::of(folder, PROGRAMS)
    }

    fn run(
        &self,
        request: &Request,
        planner: &mut dyn Planner,
        _: &[&dyn Runner],
    ) -> Result<Ran, CannotControl> {
        let launch = Launch::new(request, &AGENT)?;
        let jar = launch.agents.join("MavenAgent.jar");
        let option = format!("-javaagent:{}={}", jar.display(), launch.exchange.folder().display());
        if option.contains(char::is_whitespace) {
            return Err(CannotControl::particular(HasSpace(option)));
        }
        let mut options = env::var_os("MAVEN_OPTS").unwrap_or_default();
        options.push(format!(" {option}"));
        let mut command = process::command(&request.command, request);
        launch.run("Maven", command.env("MAVEN_OPTS", options), planner)
    }
}
