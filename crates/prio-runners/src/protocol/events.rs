//! What a plugin logs while the tests run, one on each line.

use std::collections::HashMap;

use serde::Deserialize;

use crate::ending::Ending;
use crate::ran::UnownedFailure;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Event {
    /// The test that each worker begins with.
    First(Vec<String>),
    /// How often each test is to run that is to run more than once, as in several projects.
    Repeated(HashMap<String, usize>),
    /// If its log ends before the test does, the test has failed, unless the run was stopped.
    Started(String),
    /// Several results of one id add up to one, which has failed if any has.
    Finished(Finished),
    /// The runner itself has left a test without a verdict, as on Ctrl-C.
    Abandoned(String),
    /// The test's own code has skipped a part of it, which it may not do next time.
    Skips(String),
    /// The user has picked only a part of the test, whose pass thus clears no earlier failure.
    Cut(String),
    Setup(SetupTime),
    /// The runner has ended the run itself, perhaps with tests unfinished.
    Ended(()),
    /// The same, and it has killed the processes that write the other logs.
    Stopped(()),
    /// Each test that has failed has passed on a retry.
    Recovered(()),
    /// `loading` is the same in any order, as when a file does not compile. `running` is any other.
    Unowned(UnownedFailure),
    /// The run has ended well, so a retry has made up for whatever failed in it.
    Green(()),
    /// The code that the runner's process ends with.
    Exited(i32),
    /// The user is at a debugger's prompt, or has the runner watch the files.
    Interactive(()),
    /// This process has started a tracer, and owes a file of traces.
    Tracing {
        is_slow: bool,
    },
    /// Text for the user, which is printed once however many processes say it.
    Warning(String),
}

/// It comes for every test, and so is written as an array.
#[derive(Deserialize)]
pub(super) struct Finished {
    pub(super) test: String,
    pub(super) ending: Ending,
    /// Without the set-ups that it shares.
    pub(super) seconds: f64,
    /// Puts the results of several processes in order.
    #[serde(default)]
    pub(super) clock: u64,
}

impl Finished {
    pub(super) fn has_failed(&self) -> bool {
        matches!(self.ending, Ending::Failed)
    }
}

/// What it took to make one part of a shared set-up, and to tear it down.
#[derive(Deserialize)]
pub(super) struct SetupTime {
    pub(super) setup: String,
    pub(super) part: String,
    pub(super) seconds: f64,
}
