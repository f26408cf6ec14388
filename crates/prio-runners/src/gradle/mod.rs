//! Gradle. An init script has each `Test` task follow a plan. It is named on the command line, so a
//! daemon has nothing of it in the next build.

mod recipe;

use std::ffi::OsString;
use std::path::Path;

use crate::command::program_name;
use crate::jvm::{Launch, ON_THE_JVM, OwnAgent};
use crate::{
    CannotControl, Commands, Control, Description, Planner, Ran, Recipe, Request, Runner, process,
};

const PROGRAMS: [&str; 2] = ["gradle", "gradlew"];
const SCRIPT: &str = "prio.init.gradle";

const DESCRIPTION: Description = Description {
    name: "gradle",
    commands: Commands { programs: &PROGRAMS, runs_workspaces: true, ..Commands::DEFAULT },
    control: Control::Arguments,
    lock_files: &["build.gradle", "build.gradle.kts", "gradle.lockfile", "libs.versions.toml"],
    ..ON_THE_JVM
};

const AGENT: OwnAgent = OwnAgent { files: &[(SCRIPT, include_str!("init.gradle"))], class: None };

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("the command does not name `gradle` or `gradlew`")]
    NotNamed,
    #[error("a continuous build never ends")]
    Continuous,
}

pub(crate) struct Gradle;

impl Runner for Gradle {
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
        let mut words = request.command.clone();
        let program = words.iter().position(|word| PROGRAMS.contains(&program_name(word)));
        let after = 1 + program.ok_or(CannotControl::particular(Obstacle::NotNamed))?;
        if words[after..].iter().any(|word| word == "-t" || word == "--continuous") {
            return Err(CannotControl::particular(Obstacle::Continuous));
        }
        let launch = Launch::new(request, &AGENT)?;
        let script: [OsString; 2] = ["--init-script".into(), launch.agents.join(SCRIPT).into()];
        words.splice(after..after, script);

        let mut command = process::command(&words, request);
        command.env("PRIO_GRADLE", launch.exchange.folder());
        launch.run("Gradle", command.env("PRIO_GRADLE_MODE", mode_of(request)), planner)
    }
}

/// The script reads it as the build is configured, so Gradle configures anew when it changes.
fn mode_of(request: &Request) -> &'static str {
    if request.is_trial {
        "trial"
    } else if request.may_be_partial {
        "partial"
    } else {
        "whole"
    }
}
