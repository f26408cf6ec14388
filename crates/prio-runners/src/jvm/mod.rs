//! What the runners on the JVM share. A test is a class.
//!
//! The build tool's plugin describes each suite once that is compiled, and follows the plan. An agent
//! in the tests' own JVM logs their results and traces them. All that takes a class file is done here.

mod agent;
mod build;
mod calls;
mod candidates;
mod disk;
mod environment;
mod hits;
mod holding;
mod recipe;
mod sharing;
mod sources;
mod stores;
mod suite;
mod traces;

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use prio_suite::Listing;
use serde_json::Value;

pub(crate) use self::agent::OwnAgent;
pub(crate) use self::recipe::recipe;
use self::suite::Suite;
use crate::paths::resolve;
use crate::protocol::{Exchange, Particulars};
use crate::{
    Advice, CannotControl, Description, Planner, Ran, Request, SuiteRun, Tracing, Warning,
};

/// The end of each such runner's description.
pub(crate) const ON_THE_JVM: Description = Description {
    advice: Advice { how_to_trace: Some("each run leaves traces"), ..Advice::DEFAULT },
    ..Description::DEFAULT
};

#[derive(Debug, thiserror::Error)]
#[error("{0} started no tests under prio's control, so prio recorded nothing")]
struct NoTestsStarted(&'static str);

/// One start of a build tool.
pub(crate) struct Launch<'a> {
    pub(crate) exchange: Exchange<'a>,
    /// The folder of the agent's jars, which outlasts the run if it can.
    pub(crate) agents: PathBuf,
    request: &'a Request,
    root: PathBuf,
    /// By their folders.
    suites: RefCell<HashMap<PathBuf, Suite>>,
}

impl<'a> Launch<'a> {
    /// Makes the exchange folder, and the agent with what the runner adds to it.
    pub(crate) fn new(request: &'a Request, own: &OwnAgent) -> Result<Self, CannotControl> {
        let exchange = Exchange::new(request, Value::Null)?;
        let agents = agent::install(own, exchange.folder())?;
        // Java has no reader of JSON.
        let test_agent = format!("{}\n", agents.join(agent::TEST_AGENT).display());
        let modes = modes_of(request).join("\n");
        exchange.install(&[("test-agent.txt", &test_agent), ("modes.txt", &modes)])?;
        let root = resolve(&request.root);
        Ok(Self { exchange, agents, request, root, suites: RefCell::default() })
    }

    /// `title` is what messages call the tool.
    pub(crate) fn run(
        &self,
        title: &'static str,
        command: &mut Command,
        planner: &mut dyn Planner,
    ) -> Result<Ran, CannotControl> {
        let mut ran = self.exchange.run(command, planner, self)?;
        if ran.has_heard_nothing() {
            ran.warn(Warning::particular(NoTestsStarted(title)));
        }
        Ok(ran)
    }
}

fn modes_of(request: &Request) -> Vec<&'static str> {
    let mut modes = Vec::new();
    if request.is_trial {
        modes.push("trial");
    }
    if request.may_be_partial {
        modes.push("partial");
    }
    if request.may_be_partial || request.is_repeat {
        modes.push("anew");
    }
    modes
}

impl Particulars for Launch<'_> {
    fn complete_listing(&self, folder: &Path, written: Vec<u8>) -> io::Result<Vec<u8>> {
        let mut message: Value = serde_json::from_slice(&written)?;
        let is_traced = self.request.tracing != Tracing::Never;
        let mut suite = Suite::read(&message, &self.root, is_traced)?;
        suite.add_tests_to(&mut message);
        if is_traced || self.request.selects {
            suite.add_environment_to(&mut message);
        }
        self.suites.borrow_mut().insert(folder.into(), suite);
        Ok(serde_json::to_vec(&message)?)
    }

    fn prepare(&self, folder: &Path, order: Option<&[&str]>) -> io::Result<()> {
        let mut suites = self.suites.borrow_mut();
        suites.get_mut(folder).ok_or(io::ErrorKind::NotFound)?.write_plan(folder, order)
    }

    fn complete_run(&self, folder: &Path, listing: &Listing, run: &mut SuiteRun, ran: &mut Ran) {
        if let Some(suite) = self.suites.borrow().get(folder) {
            suite.complete_run(folder, listing, run, ran);
        }
    }
}
