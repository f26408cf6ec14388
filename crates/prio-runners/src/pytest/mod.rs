//! pytest. The plugin in `prio_pytest/` lists the tests once they are collected, and waits for the
//! plan, so nothing is collected twice.

mod events;
mod listing;

use std::env;
use std::ffi::{OsStr, OsString};

use serde_json::json;

use crate::exchange::Exchange;
use crate::runner::Obstacle;
use crate::{Coverage, Planner, Ran, Request, command, process};

macro_rules! embedded {
    ($($path:literal),*) => { [$((concat!("python/", $path), include_str!($path))),*] };
}

const PLUGIN: [(&str, &str); 7] = embedded![
    "prio_pytest/__init__.py",
    "prio_pytest/exchange.py",
    "prio_pytest/measuring.py",
    "prio_pytest/ordering.py",
    "prio_pytest/results.py",
    "prio_pytest/scheduler.py",
    "prio_pytest/ties.py"
];

pub(crate) fn run(request: &Request, planner: Planner) -> Result<Ran, Obstacle> {
    if ignores_the_environment(&request.command) {
        return Err(Obstacle::Steering("Python's -I and -E keep prio's plugin out".into()));
    }
    if request.command.iter().any(|word| word.as_encoded_bytes().starts_with(b"--tx")) {
        return Err(Obstacle::Steering("prio's plugin may not reach the workers of --tx".into()));
    }
    let exchange = Exchange::with(&PLUGIN)?;
    let mut command = with_plugin(request, &exchange);
    let (mut ran, suites) = exchange.serve::<listing::Collected>(&mut command, planner)?;
    if suites.is_empty() && !ran.interrupted {
        ran.warnings.push(
            "pytest did not load prio's plugin, so prio ordered nothing and recorded nothing\n  \
             the command must pass PYTHONPATH, PYTEST_ADDOPTS and PRIO_PYTEST on to pytest"
                .into(),
        );
    }
    for suite in suites {
        let mut run = events::tally(&suite, &mut ran);
        let data = Some(suite.folder.join(".coverage")).filter(|data| data.exists());
        run.coverage = data.map(|data| Coverage::CoveragePy(data, exchange.hold()));
        ran.suites.push(run);
    }
    Ok(ran)
}

/// The user's command, with the variables that load the plugin. The plugin puts them back as they
/// were, so that a pytest which a test starts knows nothing of prio.
fn with_plugin(request: &Request, exchange: &Exchange) -> std::process::Command {
    let separator = if cfg!(windows) { ";" } else { ":" };
    let additions = [
        ("PYTHONPATH", exchange.file("python").into_os_string(), separator),
        ("PYTEST_ADDOPTS", "-p prio_pytest".into(), " "),
    ];
    let mut words = request.command.clone();
    let launcher = command::find_runner(&words).map_or(0, |(_, at)| at);
    let mut variables = Vec::new();
    for (name, addition, separator) in &additions {
        let extended = |value: &OsStr| [addition.as_os_str(), value].join(OsStr::new(separator));
        // `env NAME=VALUE pytest` would overwrite what prio sets.
        for word in &mut words[..launcher] {
            let assigned = word.to_str().and_then(|word| word.strip_prefix(&format!("{name}=")));
            if let Some(value) = assigned {
                *word = [OsStr::new(name), &extended(value.as_ref())].join(OsStr::new("="));
            }
        }
        let value = env::var_os(name).filter(|value| !value.is_empty());
        variables.push((name, value.map_or_else(|| addition.clone(), |value| extended(&value))));
    }
    let added = additions.iter().map(|(name, text, _)| (name.to_string(), json!(text.to_str())));
    let settings = json!({
        "folder": exchange.folder().to_str(),
        "root": request.root.to_str(),
        "coverage": request.coverage,
        "added": added.collect::<serde_json::Map<_, _>>(),
    });
    let mut command = process::command(&words);
    command.envs(variables).env("PRIO_PYTEST", settings.to_string());
    command
}

fn ignores_the_environment(words: &[OsString]) -> bool {
    let launcher = &words[..command::find_runner(words).map_or(0, |(_, at)| at)];
    let flags = launcher.iter().skip_while(|word| !command::is_python(word));
    flags.filter_map(|word| word.to_str()?.strip_prefix('-')).any(|letters| {
        // -W and -X take a value, which may hold any letter.
        letters.split(['W', 'X', '-']).next().is_some_and(|flags| flags.contains(['I', 'E']))
    })
}
