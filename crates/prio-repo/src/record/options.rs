//! The flags of `prio record`.

/// What the user says about the reports. By default they are one run, made just now.
#[derive(Debug, Clone, Default)]
pub struct RecordOptions {
    /// The scope, in place of none or of the one that a report of `prio run` names.
    pub scope: Option<String>,
    /// Whether each path is a run of its own.
    pub each: bool,
    /// The run's id.
    pub run: Option<String>,
    /// Its time, in milliseconds since the Unix epoch.
    pub at: Option<i64>,
    /// The commit that it tested, with no edits.
    pub commit: Option<String>,
    /// The branch that it tested.
    pub branch: Option<String>,
}
