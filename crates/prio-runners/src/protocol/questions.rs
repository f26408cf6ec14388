//! Answers the two questions that a plugin asks: what it need not load, and what to run.

use std::path::Path;
use std::{fs, io};

use prio_suite::{Listing, Schedule};
use serde::Serialize;

use super::listing::Listed;
use super::logging;
use super::particulars::Particulars;
use super::suite::{LISTING, SuiteFolder};
use crate::planner::Planner;
use crate::warning::Warning;

const BEFORE_COLLECTION: &str = "before-collection.json";
const SKIPPABLE: &str = "skippable.json";
const PLAN: &str = "plan.json";

/// A test that is in neither list is one that prio was not told of. It runs, and first.
#[derive(Serialize)]
struct Plan<'a> {
    order: Vec<&'a str>,
    batch_sizes: Vec<usize>,
    left_out: Vec<&'a str>,
}

impl<'a> Plan<'a> {
    fn new(schedule: &Schedule, listing: &'a Listing) -> Self {
        Self {
            order: schedule.ids(listing),
            batch_sizes: schedule.batches.iter().map(Vec::len).collect(),
            left_out: schedule.left_out(listing),
        }
    }
}

pub(super) struct Answerer<'a> {
    root: &'a Path,
    planner: &'a mut dyn Planner,
    particulars: &'a dyn Particulars,
    plans_asked_for: usize,
}

impl<'a> Answerer<'a> {
    pub(super) fn new(
        root: &'a Path,
        planner: &'a mut dyn Planner,
        particulars: &'a dyn Particulars,
    ) -> Self {
        Self { root, planner, particulars, plans_asked_for: 0 }
    }

    /// Does nothing unless the suite is waiting for that.
    pub(super) fn say_what_to_skip(&mut self, suite: &SuiteFolder) {
        let question = suite.path.join(BEFORE_COLLECTION);
        let answer = suite.path.join(SKIPPABLE);
        if !question.exists() || answer.exists() {
            return;
        }
        // With no answer the runner merely loads every file.
        if self.write_skippable(&question, &answer).is_err() {
            decline(&question);
        }
    }

    pub(super) fn give_plan(&mut self, suite: &mut SuiteFolder) -> Result<(), Warning> {
        let question = suite.path.join(LISTING);
        let call = self.plans_asked_for;
        match self.write_plan(&question, &suite.path.join(PLAN)) {
            Ok(listed) => {
                suite.listed = Some((listed, call));
                Ok(())
            }
            Err(cause) => {
                decline(&question);
                Err(Warning::PlanNotDelivered(cause.into()))
            }
        }
    }

    fn write_skippable(&mut self, question: &Path, answer: &Path) -> io::Result<()> {
        let before_collection = Listed::read(question, self.root, self.particulars)?;
        let skippable = self.planner.skippable(&before_collection.listing);
        tracing::debug!(files = skippable.files.len(), "said which files need not be loaded");
        write_whole(answer, &skippable)
    }

    fn write_plan(&mut self, question: &Path, answer: &Path) -> io::Result<Listed> {
        let mut listed = Listed::read(question, self.root, self.particulars)?;
        logging::listing(&listed.listing);
        self.plans_asked_for += 1;
        let schedule = self.planner.plan(&mut listed.listing);
        let plan = schedule.map(|schedule| Plan::new(&schedule, &listed.listing));
        let order = plan.as_ref().map(|plan| plan.order.as_slice());
        self.particulars.prepare(answer.parent().unwrap_or(answer), order)?;
        write_whole(answer, &plan)?;
        Ok(listed)
    }
}

/// The file appears by renaming, so the plugin never sees a part of it.
fn write_whole(file: &Path, answer: &impl Serialize) -> io::Result<()> {
    let draft = file.with_extension("part");
    fs::write(&draft, serde_json::to_vec(answer)?)?;
    fs::rename(&draft, file)
}

/// Taking the question away tells the plugin to go on alone, and needs no free space.
fn decline(question: &Path) {
    // If even that fails, the plugin's patience runs out.
    let _ = fs::remove_file(question);
}
