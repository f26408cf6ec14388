//! What a host and its guests tell each other. Both are the same binary, so nothing has a version.
//! A listing, a run and its traces have only the fields that the runners with stand-ins fill.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::SystemTime;

use prio_impact::{Context, Observed, Use};
use prio_suite::{Environment, Listing, SetupCosts, Test, TestId};
use serde::{Deserialize, Serialize};

use super::scripts::Scripts;
use crate::ending::Ending;
use crate::ran::{SuiteRun, Traced, UnownedFailure};
use crate::request::Request;

/// The file in the host's folder that has its [`Settings`].
pub(super) const SETTINGS: &str = "settings.json";
/// Once this file is in that folder, the guests that are left stop their runners.
pub(super) const STOP: &str = "stop";

#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    pub(super) runner: String,
    /// It has no command, which may hold a secret.
    pub(super) request: Request,
    pub(super) scripts: Scripts,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    /// The answer is a [`Planned`].
    Listed(SentListing),
    /// The suite of this number has ended.
    Ran(usize, SentRun),
    Warned(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Planned {
    /// What the host calls the suite.
    pub(super) number: usize,
    pub(super) batches: Option<Vec<Vec<usize>>>,
    /// A second try goes by the runner's own order as it was at the first.
    pub(super) cached_order: Option<Vec<usize>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SentListing {
    runner: String,
    project: String,
    tests: Vec<SentTest>,
    cached_order: Option<Vec<usize>>,
    filtered: bool,
    complete: BTreeSet<String>,
    filtered_out: Vec<String>,
    workers: usize,
    ordered_by: Option<String>,
    environment: Option<(String, BTreeMap<String, String>)>,
}

#[derive(Serialize, Deserialize)]
struct SentTest {
    text: String,
    junit: Option<String>,
    file: Option<String>,
    package: Option<String>,
    tie: Option<String>,
    setups: Vec<String>,
}

impl From<Listing> for SentListing {
    fn from(listing: Listing) -> Self {
        let mut tests = Vec::new();
        for Test { id, package, tie, setups, .. } in listing.tests {
            let TestId { text, junit, file } = id;
            tests.push(SentTest { text, junit, file, package, tie, setups });
        }
        Self {
            runner: listing.runner,
            project: listing.project,
            tests,
            cached_order: listing.cached_order,
            filtered: listing.filtered,
            complete: listing.complete,
            filtered_out: listing.filtered_out,
            workers: listing.workers,
            ordered_by: listing.ordered_by,
            environment: listing.environment.map(|found| (found.interpreter, found.settings)),
        }
    }
}

impl From<SentListing> for Listing {
    fn from(sent: SentListing) -> Self {
        let mut tests = Vec::new();
        for SentTest { text, junit, file, package, tie, setups } in sent.tests {
            let id = TestId { text, junit, file };
            tests.push(Test { id, package, tie, setups, ..Test::default() });
        }
        Self {
            runner: sent.runner,
            project: sent.project,
            tests,
            cached_order: sent.cached_order,
            filtered: sent.filtered,
            complete: sent.complete,
            filtered_out: sent.filtered_out,
            workers: sent.workers,
            ordered_by: sent.ordered_by,
            environment: sent
                .environment
                .map(|(interpreter, settings)| Environment { interpreter, settings }),
            ..Self::default()
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct SentRun {
    cases: Vec<(String, Ending, f64)>,
    setups: SetupCosts,
    traced: Option<SentTraces>,
    ran_in_part: HashSet<String>,
    unowned_failure: Option<UnownedFailure>,
    is_interactive: bool,
    has_lost_results: bool,
}

impl From<SuiteRun> for SentRun {
    fn from(run: SuiteRun) -> Self {
        let mut cases = Vec::new();
        for case in run.cases {
            let ending = Ending::of(&case);
            cases.push((case.id, ending, case.seconds));
        }
        Self {
            cases,
            setups: run.setups,
            traced: run.traced.map(SentTraces::from),
            ran_in_part: run.ran_in_part,
            unowned_failure: run.unowned_failure,
            is_interactive: run.is_interactive,
            has_lost_results: run.has_lost_results,
        }
    }
}

impl From<SentRun> for SuiteRun {
    fn from(sent: SentRun) -> Self {
        let mut cases = Vec::new();
        for (id, ending, seconds) in sent.cases {
            cases.push(ending.case(id, seconds));
        }
        Self {
            cases,
            setups: sent.setups,
            traced: sent.traced.map(Traced::from),
            ran_in_part: sent.ran_in_part,
            unowned_failure: sent.unowned_failure,
            is_interactive: sent.is_interactive,
            has_lost_results: sent.has_lost_results,
            ..Self::default()
        }
    }
}

#[derive(Serialize, Deserialize)]
struct SentTraces {
    started: SystemTime,
    interpreter: String,
    environment: prio_impact::Environment,
    uses: Vec<Use<u32>>,
    contexts: Vec<Context<u32>>,
    tests: BTreeMap<String, Vec<u32>>,
    sources: BTreeSet<String>,
}

impl From<Traced> for SentTraces {
    fn from(traced: Traced) -> Self {
        let Observed { interpreter, environment, uses, contexts, tests, sources, .. } =
            traced.observed;
        Self { started: traced.started, interpreter, environment, uses, contexts, tests, sources }
    }
}

impl From<SentTraces> for Traced {
    fn from(sent: SentTraces) -> Self {
        let SentTraces { started, interpreter, environment, uses, contexts, tests, sources } = sent;
        let rest = Observed::default();
        let observed =
            Observed { interpreter, environment, uses, contexts, tests, sources, ..rest };
        Self::new(observed, started)
    }
}
