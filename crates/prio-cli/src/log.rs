//! `PRIO_LOG`: what prio read, what its tracers saw, and how long each step took.

use std::{env, io};

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::time::Uptime;
use tracing_subscriber::prelude::*;

use crate::output;

/// Sends to stderr what the variable asks for: a level such as `debug`, or levels for some crates,
/// such as `prio_impact=debug`.
pub(crate) fn start() {
    let Some(setting) = env::var_os("PRIO_LOG") else { return };
    if setting.is_empty() {
        return;
    }
    let setting = setting.to_string_lossy();
    let Some(filter) = filter_of(&setting) else {
        // A mistyped variable is no reason to keep tests from running.
        output::warn(format_args!("PRIO_LOG is `{setting}`, so nothing is logged; try `debug`"));
        return;
    };
    let lines =
        tracing_subscriber::fmt::layer().with_writer(io::stderr).with_timer(Uptime::default());
    tracing_subscriber::registry().with(lines).with(filter).init();
}

/// `Targets` would take a lone word that is no level for the name of a crate.
fn filter_of(setting: &str) -> Option<Targets> {
    if setting.contains('=') {
        return setting.parse().ok();
    }
    Some(Targets::new().with_default(setting.parse::<LevelFilter>().ok()?))
}
