//! What prio tells every plugin before the command starts.

use serde::Serialize;
use serde_json::Value;

use crate::paths::resolve;
use crate::request::{Request, Tracing};

/// It changes when a message changes its meaning. New messages and fields leave it as it is.
pub(super) const VERSION: u32 = 1;

/// `settings.json`.
#[derive(Serialize)]
pub(super) struct Settings {
    protocol: u32,
    pid: u32,
    root: String,
    tracing: Tracing,
    coverage: bool,
    selects: bool,
    skips: bool,
    may_be_partial: bool,
    is_trial: bool,
    /// What the runner's folder has to say to its own plugin.
    own: Value,
}

impl Settings {
    pub(super) fn new(request: &Request, own: Value) -> Self {
        Self {
            protocol: VERSION,
            pid: std::process::id(),
            root: resolve(&request.root).to_string_lossy().into_owned(),
            tracing: request.tracing,
            coverage: request.coverage,
            selects: request.selects,
            skips: request.skips,
            may_be_partial: request.may_be_partial || request.is_trial,
            is_trial: request.is_trial,
            own,
        }
    }
}
