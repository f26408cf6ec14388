//! What Vitest and Jest share: one more flag loads a plugin, and their unit is the file.

pub(crate) mod jest;
pub(crate) mod vitest;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::exchange::{Ending, Exchange};
use crate::process::{self, Running};
use crate::runner::Obstacle;
use crate::{ListedTest, Listing, Planner, Ran, Request, command};

#[derive(Deserialize)]
struct Found {
    project: PathBuf,
    workers: usize,
    ordered_by: Option<String>,
    files: Vec<String>,
}

impl From<Found> for Listing {
    fn from(Found { project, workers, ordered_by, files }: Found) -> Self {
        let listed =
            |id: String| ListedTest { file: Some(project.join(&id)), ..ListedTest::new(id) };
        let tests = files.into_iter().map(listed).collect();
        Self { project, tests, workers, ordered_by, ..Self::default() }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    Loaded(),
    /// A file, its ending and its seconds.
    Finished(String, Ending, f64),
}

/// Runs the command with `flag` set to the first of `plugin`'s files.
fn run(
    request: &Request,
    planner: Planner,
    flag: &str,
    plugin: &[(&str, &str)],
) -> Result<Ran, Obstacle> {
    let exchange =
        Exchange::with(&[plugin, &[("exchange.cjs", include_str!("exchange.cjs"))]].concat())?;
    let words = with_flag(&request.command, flag, &exchange.file(plugin[0].0));
    let mut running = Running::start(&mut process::command(&words))?;
    let served = exchange.serve::<Found>(&mut running, planner);
    let mut ran = running.finish();
    ran.warnings.extend(served.err());

    let events = exchange.events();
    if events.is_empty() && !ran.interrupted {
        let cause = "the runner did not load prio's plugin";
        ran.warnings.push(format!("{cause}, so prio ordered nothing and recorded nothing"));
    }
    for event in events {
        if let Event::Finished(file, ending, seconds) = event {
            ran.cases.push(ending.case(file, seconds));
        }
    }
    Ok(ran)
}

fn with_flag(command: &[OsString], flag: &str, value: &Path) -> Vec<OsString> {
    let mut words = command.to_vec();
    let mut assignment = OsString::from(format!("{flag}="));
    assignment.push(value);
    let runner = command::find_runner(command).map_or(words.len(), |(_, at)| at);
    let dashes = |word: &OsString| word == "--";
    if command::program_name(&words[0]) == "npm" {
        // npm keeps for itself every flag before a `--`.
        if !words.iter().any(dashes) {
            words.push("--".into());
        }
        words.push(assignment);
    } else {
        let end = words[runner..].iter().position(dashes).map_or(words.len(), |at| runner + at);
        words.insert(end, assignment);
    }
    words
}
