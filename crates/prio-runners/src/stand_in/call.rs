//! What a runner says of the programs that prio stands in for.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use crate::error::CannotControl;

/// How prio reaches a runner that a script or a wrapper starts.
#[derive(Debug, Clone, Copy)]
pub struct StandIns {
    /// What messages call a start of the runner.
    pub(crate) title: &'static str,
    /// The runner, and the programs through which the way to it may lead.
    pub(crate) programs: &'static [&'static str],
    pub(crate) treat: fn(&Call) -> Treatment,
}

/// One start of one of those programs.
pub(crate) struct Call<'a> {
    /// The program as its caller has named it, and its arguments.
    pub(crate) words: &'a [OsString],
    pub(crate) is_trial: bool,
    /// It stands in for the program that its first argument names, wherever that lies.
    pub(crate) launcher: &'a Path,
    /// A folder that lasts as long as the user's command.
    pub(crate) scratch: &'a Path,
}

/// What becomes of a call.
pub(crate) enum Treatment {
    /// It runs tests, and is a suite.
    Steer,
    /// It runs as it is, and whatever it starts knows nothing of prio.
    Pass,
    /// The same, though it may run tests. The user is told why.
    Refuse(CannotControl),
    /// This runs in its place, and finds the stand-ins.
    Follow(Command),
}
