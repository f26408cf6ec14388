//! The Python files that prio carries, and puts where pytest finds them.

use std::io;
use std::path::Path;

use crate::protocol::Exchange;

macro_rules! embedded {
    ($($path:literal),*) => { [$((concat!("python/", $path), include_str!($path))),*] };
}

const PLUGIN: &[(&str, &str)] = &embedded![
    "prio_pytest/__init__.py",
    "prio_pytest/entry.py",
    "prio_pytest/environment.py",
    "prio_pytest/exchange.py",
    "prio_pytest/fixtures.py",
    "prio_pytest/insight.py",
    "prio_pytest/listing.py",
    "prio_pytest/log.py",
    "prio_pytest/measuring.py",
    "prio_pytest/modules.py",
    "prio_pytest/options.py",
    "prio_pytest/ordering.py",
    "prio_pytest/outside.py",
    "prio_pytest/resolution.py",
    "prio_pytest/resolving.py",
    "prio_pytest/results.py",
    "prio_pytest/scheduler.py",
    "prio_pytest/setting_names.py",
    "prio_pytest/skipping.py",
    "prio_pytest/snapshots.py",
    "prio_pytest/spelling.py",
    "prio_pytest/start.py",
    "prio_pytest/ties.py",
    "prio_pytest/traces.py",
    "prio_pytest/tracing.py",
    "prio_pytest/trial.py",
    "prio_pytest/undoing.py",
    "prio_pytest/verdict.py",
    "prio_pytest/wrappers.py",
    "prio_tox.py",
    "prio_trace/__init__.py",
    "prio_trace/bytecode.py",
    "prio_trace/caches.py",
    "prio_trace/calls.py",
    "prio_trace/child/sitecustomize.py",
    "prio_trace/child_log.py",
    "prio_trace/children.py",
    "prio_trace/descriptions.py",
    "prio_trace/django.py",
    "prio_trace/environ.py",
    "prio_trace/fastapi.py",
    "prio_trace/faults.py",
    "prio_trace/files.py",
    "prio_trace/frames.py",
    "prio_trace/frameworks.py",
    "prio_trace/hooks.py",
    "prio_trace/importers.py",
    "prio_trace/jinja.py",
    "prio_trace/libraries.py",
    "prio_trace/monitoring.py",
    "prio_trace/owners.py",
    "prio_trace/path_like.py",
    "prio_trace/places.py",
    "prio_trace/profiling.py",
    "prio_trace/programs.py",
    "prio_trace/project.py",
    "prio_trace/reading.py",
    "prio_trace/recorder.py",
    "prio_trace/stats.py",
    "prio_trace/storing.py",
    "prio_trace/system.py",
    "prio_trace/tool_ids.py",
    "prio_trace/variables.py",
    "prio_trace/work.py"
];

/// What makes pytest and tox take the plugins for installed ones.
pub(super) const ENTRY_POINTS: [(&str, &str); 2] = [
    ("python/prio_run-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: prio-run\nVersion: 1\n"),
    (
        "python/prio_run-1.dist-info/entry_points.txt",
        "[pytest11]\nprio_pytest.entry = prio_pytest.entry\n[tox]\nprio_tox = prio_tox\n",
    ),
];

/// `cache` is a folder that outlasts the run.
pub(super) fn install(exchange: &Exchange, cache: Option<&Path>) -> io::Result<()> {
    exchange.install(PLUGIN)?;
    if let Some(cache) = cache {
        // Python does without a cache that it cannot use.
        let _ = keep_bytecode(exchange, cache);
    }
    Ok(())
}

/// Has Python keep the plugin's bytecode in `cache`, as compiling it takes as long as its work. It
/// knows a file again by its size and time, so each gets a time that stands for its text.
#[cfg(unix)]
fn keep_bytecode(exchange: &Exchange, cache: &Path) -> io::Result<()> {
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

/// Elsewhere, making a link takes a privilege.
#[cfg(not(unix))]
fn keep_bytecode(_: &Exchange, _: &Path) -> io::Result<()> {
    Ok(())
}
