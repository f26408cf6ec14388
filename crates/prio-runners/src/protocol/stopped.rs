//! Tells the suites that a task runner has stopped, because one that ran beside them had failed.
//! The tests that they were running are not to blame.

use std::path::PathBuf;
use std::time::SystemTime;

use super::events::Event;
use super::suite::{LISTING, SuiteFolder, messages_in};
use crate::reports::written;

/// What a runner exits with that has caught SIGINT or SIGTERM.
const SIGNALLED: [i32; 2] = [130, 143];

/// The folders of those of `suites`.
pub(super) fn by_a_failure_of_another(suites: &[SuiteFolder]) -> Vec<PathBuf> {
    if suites.len() < 2 {
        return Vec::new();
    }
    let mut last_failure: Option<SystemTime> = None;
    let mut cut_short = Vec::new();
    for suite in suites {
        match ending_of(suite) {
            Ending::Red => {
                let ended = suite.logs().iter().filter_map(|log| written(log)).max();
                last_failure = last_failure.max(ended);
            }
            Ending::CutShort => cut_short.push(suite.path.clone()),
            Ending::Green => {}
        }
    }
    // One that began only afterwards has died of something else.
    cut_short.retain(|folder| {
        let began = written(&folder.join(LISTING));
        began.is_some() && began < last_failure
    });
    cut_short
}

enum Ending {
    Green,
    Red,
    CutShort,
}

fn ending_of(suite: &SuiteFolder) -> Ending {
    let mut code = None;
    let mut has_failed_test = false;
    for log in suite.logs() {
        for event in messages_in(&log) {
            match event {
                Event::Exited(exited) => code = Some(exited),
                Event::Finished(finished) => has_failed_test |= finished.has_failed(),
                _ => {}
            }
        }
    }
    match code {
        None => Ending::CutShort,
        Some(code) if SIGNALLED.contains(&code) => Ending::CutShort,
        // A runner may set its code only after the plugin has logged it.
        Some(0) if !has_failed_test => Ending::Green,
        Some(_) => Ending::Red,
    }
}
