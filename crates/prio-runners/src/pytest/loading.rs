//! Gets the plugin into pytest, through the environment alone.

use std::env;
use std::ffi::{OsStr, OsString};
use std::process::Command;

use serde_json::json;

use crate::exchange::Exchange;
use crate::{CannotControl, Commands, Request, command, process};

pub(super) const COMMANDS: Commands = Commands {
    programs: &["pytest", "py.test", "pytest-3", "-mpytest"],
    task_runners: &["tox", "nox"],
    ..Commands::DEFAULT
};

macro_rules! embedded {
    ($($path:literal),*) => { [$((concat!("python/", $path), include_str!($path))),*] };
}

const PLUGIN: &[(&str, &str)] = &embedded![
    "prio_pytest/__init__.py",
    "prio_pytest/entry.py",
    "prio_pytest/environment.py",
    "prio_pytest/exchange.py",
    "prio_pytest/fixtures.py",
    "prio_pytest/listing.py",
    "prio_pytest/log.py",
    "prio_pytest/measuring.py",
    "prio_pytest/modules.py",
    "prio_pytest/ordering.py",
    "prio_pytest/resolving.py",
    "prio_pytest/results.py",
    "prio_pytest/scheduler.py",
    "prio_pytest/skipping.py",
    "prio_pytest/snapshots.py",
    "prio_pytest/ties.py",
    "prio_pytest/traces.py",
    "prio_pytest/tracing.py",
    "prio_pytest/trial.py",
    "prio_pytest/undoing.py",
    "prio_pytest/verdict.py",
    "prio_pytest/wrappers.py",
    "prio_tox.py",
    "prio_trace/__init__.py",
    "prio_trace/caches.py",
    "prio_trace/calls.py",
    "prio_trace/child/sitecustomize.py",
    "prio_trace/child_log.py",
    "prio_trace/children.py",
    "prio_trace/environ.py",
    "prio_trace/faults.py",
    "prio_trace/files.py",
    "prio_trace/hooks.py",
    "prio_trace/monitoring.py",
    "prio_trace/places.py",
    "prio_trace/profiling.py",
    "prio_trace/programs.py",
    "prio_trace/project.py",
    "prio_trace/recorder.py",
    "prio_trace/system.py",
    "prio_trace/tool_ids.py",
    "prio_trace/wrapping.py"
];

/// What makes pytest and tox take the plugins for installed ones.
const ENTRY_POINTS: [(&str, &str); 2] = [
    ("python/prio_run-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: prio-run\nVersion: 1\n"),
    (
        "python/prio_run-1.dist-info/entry_points.txt",
        "[pytest11]\nprio_pytest.entry = prio_pytest.entry\n[tox]\nprio_tox = prio_tox\n",
    ),
];

/// Launchers that may set `PYTHONPATH` anew from a project's configuration.
const SETTING_VARIABLES: [&str; 6] = ["conda", "hatch", "micromamba", "pdm", "pipenv", "pixi"];

/// Variables that name files which a CI service reads after the step, and to which anything in the
/// command may append.
const CI_REPORTS: [&str; 2] = ["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"];
const COVERAGE_FILE: &str = "COVERAGE_FILE";

/// The folder with the plugin, and the user's command with the variables that load it.
pub(super) fn prepare(request: &Request) -> Result<(Exchange, Command), CannotControl> {
    let words = &request.command;
    if ignores_the_environment(words) {
        return Err(CannotControl::particular("Python's -I and -E keep prio's plugin out"));
    }
    if words.iter().any(|word| word.as_encoded_bytes().starts_with(b"--tx")) {
        return Err(CannotControl::particular("prio's plugin may not reach the workers of --tx"));
    }
    // `-p` loads the plugin first, and pytest stops if it is not found. An entry point that a
    // script has taken off the path is merely not loaded.
    let is_direct = COMMANDS.position_of_program(words).is_some()
        && !SETTING_VARIABLES.contains(&command::program_name(&words[0]));
    let entry_points = if is_direct { &[][..] } else { &ENTRY_POINTS };
    let exchange = Exchange::with(&[PLUGIN, entry_points].concat())?;
    #[cfg(unix)]
    if let Some(cache) = &request.cache {
        // Python does without a cache that it cannot use.
        let _ = keep_bytecode(&exchange, cache);
    }
    let needs_flag = is_direct || env::var_os("PYTEST_DISABLE_PLUGIN_AUTOLOAD").is_some();
    let command = with_variables(request, &exchange, needs_flag);
    Ok((exchange, command))
}

/// Has Python keep the plugin's bytecode in `cache`, as compiling it takes as long as its work. It
/// knows a file again by its size and time, so each gets a time that stands for its text.
#[cfg(unix)]
fn keep_bytecode(exchange: &Exchange, cache: &std::path::Path) -> std::io::Result<()> {
    use std::hash::BuildHasher;
    use std::time::{Duration, UNIX_EPOCH};
    for (name, text) in PLUGIN {
        let hash = foldhash::quality::FixedState::default().hash_one(text);
        let time = UNIX_EPOCH + Duration::from_secs(hash >> 34);
        std::fs::File::options().write(true).open(exchange.file(name))?.set_modified(time)?;
    }
    for package in ["prio_pytest", "prio_trace"] {
        let link = exchange.file("python").join(package).join("__pycache__");
        std::fs::create_dir_all(cache.join(package))?;
        std::os::unix::fs::symlink(cache.join(package), link)?;
    }
    Ok(())
}

/// The plugin puts the variables back as they were, so that a pytest which a test starts knows
/// nothing of prio.
fn with_variables(request: &Request, exchange: &Exchange, needs_flag: bool) -> Command {
    let separator = if cfg!(windows) { ";" } else { ":" };
    let mut additions = vec![("PYTHONPATH", exchange.file("python").into_os_string(), separator)];
    additions.extend(needs_flag.then(|| ("PYTEST_ADDOPTS", "-p prio_pytest.entry".into(), " ")));
    let mut words = request.command.clone();
    let launcher = COMMANDS.position_of_program(&words).unwrap_or(0);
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
    let mut command = process::command(&words, request);
    let mut replaced = serde_json::Map::new();
    if request.is_trial {
        for name in CI_REPORTS {
            if env::var_os(name).is_some() {
                command.env(name, exchange.file(name));
            }
        }
        // `coverage run` and a script's `coverage erase` choose their file before the plugin loads.
        replaced.insert(COVERAGE_FILE.into(), json!(env::var(COVERAGE_FILE).ok()));
        command.env(COVERAGE_FILE, exchange.file("coverage"));
    }
    let settings = json!({
        "folder": exchange.folder().to_str(),
        "root": request.root.to_str(),
        "coverage": request.coverage,
        "tracing": request.tracing,
        "selects": request.selects,
        "skips": request.skips,
        "is_trial": request.is_trial,
        "added": added.collect::<serde_json::Map<_, _>>(),
        "replaced": replaced,
    });
    command.envs(variables).env("PRIO_PYTEST", settings.to_string());
    command
}

fn ignores_the_environment(words: &[OsString]) -> bool {
    let launcher = &words[..COMMANDS.position_of_program(words).unwrap_or(0)];
    let flags = launcher.iter().skip_while(|word| !command::is_python(word));
    flags.filter_map(|word| word.to_str()?.strip_prefix('-')).any(|letters| {
        // -W and -X take a value, which may hold any letter.
        letters.split(['W', 'X', '-']).next().is_some_and(|flags| flags.contains(['I', 'E']))
    })
}
