//! Gets the plugins into every Node process of a command.

use std::path::Path;
use std::process::Command;
use std::{env, io};

use serde_json::{Value, json};

use super::plugin::Plugin;
use super::stub;
use crate::process;
use crate::protocol::Exchange;
use crate::request::Request;

const SHARED_FILES: &[(&str, &str)] = &[
    ("node/append.cjs", include_str!("append.cjs")),
    ("node/caches.cjs", include_str!("caches.cjs")),
    ("node/daemon.cjs", include_str!("daemon.cjs")),
    ("node/ending.cjs", include_str!("ending.cjs")),
    ("node/environment.cjs", include_str!("environment.cjs")),
    ("node/exchange.cjs", include_str!("exchange.cjs")),
    ("node/extent.cjs", include_str!("extent.cjs")),
    ("node/flags.cjs", include_str!("flags.cjs")),
    ("node/library.cjs", include_str!("library.cjs")),
    ("node/preload.cjs", include_str!("preload.cjs")),
    ("node/tracing.cjs", include_str!("tracing.cjs")),
    ("node/tracer/callers.cjs", include_str!("tracer/callers.cjs")),
    ("node/tracer/clones.cjs", include_str!("tracer/clones.cjs")),
    ("node/tracer/files.cjs", include_str!("tracer/files.cjs")),
    ("node/tracer/functions.cjs", include_str!("tracer/functions.cjs")),
    ("node/tracer/hooks.cjs", include_str!("tracer/hooks.cjs")),
    ("node/tracer/index.cjs", include_str!("tracer/index.cjs")),
    ("node/tracer/native.cjs", include_str!("tracer/native.cjs")),
    ("node/tracer/paths.cjs", include_str!("tracer/paths.cjs")),
    ("node/tracer/programs.cjs", include_str!("tracer/programs.cjs")),
    ("node/tracer/realm.cjs", include_str!("tracer/realm.cjs")),
    ("node/tracer/seen.cjs", include_str!("tracer/seen.cjs")),
    ("node/tracer/variables.cjs", include_str!("tracer/variables.cjs")),
    ("node/tracer/watcher.cjs", include_str!("tracer/watcher.cjs")),
];

const STEP_SUMMARY: &str = "GITHUB_STEP_SUMMARY";

/// What `preload.cjs` needs to tell a runner, and a task runner that prio has not seen start.
pub(super) fn preload_settings(plugins: &[&Plugin], request: &Request) -> Value {
    let mut runners = Vec::new();
    for plugin in plugins {
        runners.push(json!({
            "name": plugin.description.name,
            "title": plugin.title,
            "script": plugin.script,
            "library": plugin.library,
            "manifest": plugin.manifest,
            "majors": plugin.majors,
        }));
    }
    let variables: Vec<String> =
        env::vars_os().filter_map(|(name, _)| name.into_string().ok()).collect();
    json!({ "runners": runners, "variables": variables, "is_shard": request.is_shard })
}

/// Installs `plugins` in `exchange`, and gives the user's command with the variables that load them.
pub(super) fn command_with_plugins(
    plugins: &[&Plugin],
    request: &Request,
    exchange: &Exchange,
) -> io::Result<Command> {
    exchange.install(SHARED_FILES)?;
    for plugin in plugins {
        exchange.install(plugin.files)?;
    }
    let mut command = process::command(&request.command, request);
    stub::add_to(&mut command, exchange.folder())?;
    if request.may_be_partial || request.is_trial {
        stop_moons_writes(&mut command, &request.root);
    }
    if request.is_trial && env::var_os(STEP_SUMMARY).is_some() {
        command.env(STEP_SUMMARY, exchange.file("summary.md"));
    }
    Ok(command)
}

/// moon is mostly installed as a program of its own, which `caches.cjs` never gets into.
fn stop_moons_writes(command: &mut Command, root: &Path) {
    let has_moon = root.join(".moon").is_dir() || root.join(".config/moon").is_dir();
    if has_moon {
        let reads = env::var("MOON_CACHE").map_or(true, |mode| mode.contains("read"));
        command.env("MOON_CACHE", if reads { "read" } else { "off" });
    }
}
