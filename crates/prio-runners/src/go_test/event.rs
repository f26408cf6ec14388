//! One line of `go test -json`.

use jiff::Timestamp;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Event {
    time: Option<String>,
    pub(super) action: Action,
    #[serde(default)]
    pub(super) package: String,
    /// `None` for an event of the package as a whole.
    pub(super) test: Option<String>,
    #[serde(default)]
    pub(super) elapsed: f64,
    #[serde(default)]
    pub(super) output: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Action {
    Run,
    /// A parallel test waits for its turn.
    Pause,
    #[serde(rename = "cont")]
    Continue,
    Pass,
    Fail,
    Skip,
    Output,
    BuildOutput,
    #[serde(other)]
    Other,
}

impl Event {
    pub(super) fn time(&self) -> Option<Timestamp> {
        self.time.as_ref()?.parse().ok()
    }
}
