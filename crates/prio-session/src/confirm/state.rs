//! What confirming has found out so far.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};

use prio_runners::Traced;
use prio_suite::PastRun;

use super::progress::Progress;
use crate::attempt::{Attempt, PlannedSuite, SuiteKey};
use crate::context::RunContext;

pub(super) type EditedFiles = Rc<BTreeSet<String>>;

pub(super) struct Confirming<'a> {
    pub(super) context: &'a RunContext<'a>,
    pub(super) tell: &'a mut dyn FnMut(Progress),
    /// The attempts that were not believed, oldest first.
    pub(super) earlier: Vec<Attempt>,
    /// What each suite's trials of a file alone have shown.
    pub(super) alone: HashMap<SuiteKey, AloneResults>,
    /// The tests of each suite that a trial has shown to have recovered.
    pub(super) passed_where_they_failed: HashMap<SuiteKey, HashSet<String>>,
    /// By the time of a past run.
    edited_files: RefCell<HashMap<i64, EditedFiles>>,
}

/// How the failed tests of one suite ended with their files alone.
#[derive(Default)]
pub(super) struct AloneResults {
    pub(super) passed: HashSet<String>,
    pub(super) failed: HashSet<String>,
    /// Those of the failed for which there is a cause.
    pub(super) explained: HashSet<String>,
}

impl<'a> Confirming<'a> {
    pub(super) fn new(context: &'a RunContext<'a>, tell: &'a mut dyn FnMut(Progress)) -> Self {
        Self {
            context,
            tell,
            earlier: Vec::new(),
            alone: HashMap::new(),
            passed_where_they_failed: HashMap::new(),
            edited_files: RefCell::default(),
        }
    }

    /// The same suite in each attempt that was not believed.
    pub(super) fn earlier_tries(&self, key: &SuiteKey) -> Vec<PlannedSuite<'_>> {
        let suites = self.earlier.iter().flat_map(Attempt::planned_suites);
        suites.filter(|suite| suite.key == key).collect()
    }

    /// The files that were edited between the start of `run` and that of this one.
    pub(super) fn edited_since(&self, run: &PastRun) -> EditedFiles {
        let mut known = self.edited_files.borrow_mut();
        let files = known.entry(run.time).or_insert_with(|| {
            let then = UNIX_EPOCH + Duration::from_millis(run.time.try_into().unwrap_or(0));
            let commit = run.clean_commit.as_deref();
            Rc::new(self.context.workspace.edited_between(commit, then, self.context.started))
        });
        Rc::clone(files)
    }
}

/// Whether `test` used one of the `edited` files. Without a full trace, it may have used any.
pub(super) fn uses_any(test: &str, traced: Option<&Traced>, edited: &EditedFiles) -> bool {
    match traced.and_then(|traced| traced.observed.files_used_by(test)) {
        Some(files) => files.iter().any(|&file| edited.contains(file)),
        None => !edited.is_empty(),
    }
}
