//! What the plugin logs while the tests run.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use crate::exchange::Ending;
use crate::{Listing, Ran};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Event {
    Loaded(),
    /// A test's id, its ending, its own seconds, and the clock when it finished.
    Finished(String, Ending, f64, f64),
    /// A set-up, one of its fixtures, and the seconds that it took to make and to tear down.
    Fixture(String, String, f64),
    Warning(String),
}

/// Fills in `ran`. A test's time is its own plus an even share of each set-up that it needs:
/// pytest charges a set-up to whichever test happens to come first.
pub(super) fn tally(events: Vec<Event>, listing: &Listing, ran: &mut Ran) {
    let mut finished = Vec::new();
    let mut fixtures: BTreeMap<(String, String), Vec<f64>> = BTreeMap::new();
    for event in events {
        match event {
            Event::Finished(id, ending, seconds, at) => finished.push((at, id, ending, seconds)),
            Event::Fixture(setup, name, seconds) => {
                fixtures.entry((setup, name)).or_default().push(seconds.max(0.0));
            }
            Event::Warning(text) if !ran.warnings.contains(&text) => ran.warnings.push(text),
            Event::Warning(_) | Event::Loaded() => {}
        }
    }
    for ((setup, _), times) in fixtures {
        *ran.setups.entry(setup).or_default() += times.iter().sum::<f64>() / times.len() as f64;
    }

    let mut users: HashMap<&str, f64> = HashMap::new();
    for setup in listing.tests.iter().flat_map(|test| &test.setups) {
        *users.entry(setup).or_default() += 1.0;
    }
    let share = |setup: &String| Some(ran.setups.get(setup)? / users[setup.as_str()]);
    let shares: HashMap<&str, f64> = (listing.tests.iter())
        .map(|test| (test.id.as_str(), test.setups.iter().filter_map(share).sum()))
        .collect();

    finished.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, id, ending, seconds) in finished {
        let share = shares.get(id.as_str()).unwrap_or(&0.0);
        ran.cases.push(ending.case(id, seconds + share));
    }
}
