//! What the plugin logs while the tests run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde::Deserialize;

use crate::ending::Ending;
use crate::exchange::Suite;
use crate::{Ran, SuiteRun, UnownedFailure, Warning};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    Started(String),
    /// A test's id, its ending, its own seconds, and the clock when it finished.
    Finished(String, Ending, f64, u64),
    /// A test that pytest itself left without a verdict, as on Ctrl-C.
    Abandoned(String),
    /// A set-up, one of its fixtures, and the seconds that it took to make and to tear down.
    Fixture(String, String, f64),
    /// The tracer has started, and whether it slows the tests down.
    Tracing(bool),
    Warning(String),
    Unowned(UnownedFailure),
    /// The session has ended well, so a retry has made up for whatever failed in it.
    Green(()),
    /// The user is at a debugger's prompt, or has pytest watch the files.
    Interactive(()),
}

/// A test's time is its own plus an even share of each set-up that it needs: pytest charges a
/// set-up to whichever test happens to come first.
pub(super) fn tally(suite: &Suite, ran: &mut Ran) -> SuiteRun {
    let (mut finished, mut running) = (Vec::new(), BTreeSet::new());
    let mut fixtures: BTreeMap<(String, String), Vec<f64>> = BTreeMap::new();
    let mut run = SuiteRun::default();
    let logs: Vec<Vec<Event>> = suite.logs();
    run.has_lost_results = has_lost_results(suite);
    let mut tracers = 0;
    let mut is_green = false;
    run.warmed_up.extend(logs.iter().filter_map(|log| first_to_run(log)));
    for event in logs.into_iter().flatten() {
        match event {
            Event::Started(id) => _ = running.insert(id),
            Event::Abandoned(id) => _ = running.remove(&id),
            Event::Finished(id, ending, seconds, at) => {
                running.remove(&id);
                finished.push((at, id, ending, seconds));
            }
            Event::Fixture(setup, name, seconds) => {
                fixtures.entry((setup, name)).or_default().push(seconds.max(0.0));
            }
            Event::Tracing(is_slow) => (run.is_slowed, tracers) = (is_slow, tracers + 1),
            Event::Warning(text) => ran.warn(Warning::FromPlugin(text)),
            Event::Unowned(failure) => run.add_unowned_failure(failure),
            Event::Green(()) => is_green = true,
            Event::Interactive(()) => run.is_interactive = true,
        }
    }
    if is_green {
        run.unowned_failure = None;
    }
    if suite.files("trace").count() < tracers && !finished.is_empty() && !ran.interrupted {
        ran.warn(Warning::TracesLost("pytest".into()));
    }
    finished.sort_by_key(|&(at, ..)| at);
    // Another worker may have finished it.
    running.retain(|id| finished.iter().all(|(_, other, ..)| other != id));
    // A test that was running when its process died has failed, unless the user ended the run.
    // Where the log breaks off, nothing is known of it.
    if !ran.interrupted && !run.has_lost_results {
        finished.extend(running.into_iter().map(|id| (0, id, Ending::Failed, 0.0)));
    }

    for ((setup, _), times) in fixtures {
        *run.setups.entry(setup).or_default() += times.iter().sum::<f64>() / times.len() as f64;
    }
    let tests = suite.listed.as_ref().map_or(&[][..], |(listing, _)| &listing.tests);
    run.cases.extend(finished.into_iter().map(|(_, id, ending, seconds)| ending.case(id, seconds)));
    run.share_setups(tests);
    run
}

/// A process makes its log read-only while that lacks events, and may have had no room for one.
fn has_lost_results(suite: &Suite) -> bool {
    let workers = suite.listed.as_ref().map_or(1, |(listing, _)| listing.workers);
    let processes = if workers > 1 { workers + 1 } else { 1 };
    let mut logs = 0;
    for log in suite.files("jsonl") {
        if fs::metadata(log).is_ok_and(|found| found.permissions().readonly()) {
            return true;
        }
        logs += 1;
    }
    logs < processes
}

fn first_to_run(log: &[Event]) -> Option<String> {
    log.iter().find_map(|event| match event {
        Event::Finished(id, ending, ..) if !matches!(ending, Ending::Skipped) => Some(id.clone()),
        _ => None,
    })
}
