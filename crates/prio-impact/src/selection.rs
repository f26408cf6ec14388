//! The verdict on a list of tests.

use std::error::Error;
use std::sync::Arc;

use crate::candidate::{Candidate, Past};
use crate::reason::{KeepAll, Reason, UntestedFunctions, sort_by_words};
use crate::rules::Rules;

/// A place is core when more than this percentage of the tests go through it.
const CORE_PERCENT: usize = 80;

/// Which of some tests are kept, and why. A test goes by its position among the candidates.
#[derive(Debug, Clone)]
pub struct Selection {
    pub(crate) tests: Vec<Verdict>,
    pub(crate) places: Vec<Place>,
    pub(crate) untested_functions: Vec<String>,
    keep_all: Vec<KeepAll>,
    /// While there is such a cause, the reason of the tests that have no other.
    everything: Option<Reason>,
}

#[derive(Debug, Clone)]
pub(crate) struct Verdict {
    past: Past,
    /// What counts whatever the change.
    regardless: Option<Reason>,
    pub(crate) by_trace: Reason,
    pub(crate) places: Vec<usize>,
}

/// Code or shared work that is reached, and that some test goes through.
#[derive(Debug, Clone)]
pub struct Place {
    /// The file in which the change lies that reaches it.
    pub path: String,
    /// Its own file, or `path::name` for what a file defines. Shared work has no name.
    pub name: String,
    /// Whether it changed itself, or names what did.
    pub is_near: bool,
}

/// Whether anything that a test depends on has changed since it last passed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// It is new or edited, or its trace shows that an edit reaches it.
    Reached,
    /// Its trace shows that none does.
    Unreached,
    /// It has no trace that tells.
    Unknown,
}

impl Selection {
    /// For tests of which none has a trace, until [`Self::add_part`] says more.
    pub fn untraced(candidates: &[Candidate<'_>], rules: &dyn Rules) -> Self {
        let tests = candidates.iter().map(|candidate| Verdict {
            past: candidate.past,
            regardless: reason_regardless(candidate, rules),
            by_trace: Reason::Untraced,
            places: Vec::new(),
        });
        Self {
            tests: tests.collect(),
            places: Vec::new(),
            untested_functions: Vec::new(),
            keep_all: Vec::new(),
            everything: None,
        }
    }

    /// Keeps every test, since there is nothing to go by.
    pub fn without_evidence(
        cause: Arc<dyn Error + Send + Sync>,
        candidates: &[Candidate<'_>],
        rules: &dyn Rules,
    ) -> Self {
        let mut selection = Self::untraced(candidates, rules);
        let cause = KeepAll::NoEvidence(cause);
        let reason = Reason::Everything(Arc::new(cause.clone()));
        for test in &mut selection.tests {
            test.by_trace = reason.clone();
        }
        selection.set_keep_all(vec![cause]);
        selection
    }

    /// Takes in what other traces say of some of the tests, which are at `positions` here.
    pub fn add_part(&mut self, mut part: Self, positions: &[usize]) {
        for (verdict, &position) in part.tests.into_iter().zip(positions) {
            let test = &mut self.tests[position];
            test.by_trace = verdict.by_trace;
            test.places = verdict.places.iter().map(|place| place + self.places.len()).collect();
        }
        self.places.append(&mut part.places);
        self.untested_functions.append(&mut part.untested_functions);
        for cause in part.keep_all {
            self.keep_all_because(cause);
        }
    }

    /// Adds a cause of keeping every test.
    pub fn keep_all_because(&mut self, cause: KeepAll) {
        let mut causes = std::mem::take(&mut self.keep_all);
        causes.push(cause);
        sort_by_words(&mut causes);
        self.set_keep_all(causes);
    }

    pub(crate) fn set_keep_all(&mut self, causes: Vec<KeepAll>) {
        self.everything = causes.first().map(|first| Reason::Everything(Arc::new(first.clone())));
        self.keep_all = causes;
    }

    /// Leaves out the tests that are reached only through places that nearly all go through, as
    /// `modified-non-core` does.
    pub fn leave_out_core(&mut self) {
        if !self.keep_all.is_empty() {
            return;
        }
        let mut users = vec![0; self.places.len()];
        for &place in self.tests.iter().flat_map(|test| &test.places) {
            users[place] += 1;
        }
        let limit = CORE_PERCENT * self.tests.len();
        for test in &mut self.tests {
            let is_edited = matches!(test.by_trace, Reason::Edited(_));
            let has_only_core = test.places.iter().all(|&place| users[place] * 100 > limit);
            if !is_edited && !test.places.is_empty() && has_only_core {
                test.by_trace = Reason::OnlyCore;
            }
        }
    }

    /// Leaves out the tests that are only exposed, as `--select=direct` does.
    pub fn leave_out_exposed(&mut self) {
        let exposes_all = self.keep_all.iter().any(KeepAll::is_exposure);
        for test in &mut self.tests {
            let is_unreached = matches!(test.by_trace, Reason::Unreached);
            if test.by_trace.is_exposure() || exposes_all && is_unreached {
                test.by_trace = Reason::OnlyExposed;
            }
        }
        let mut causes = std::mem::take(&mut self.keep_all);
        causes.retain(|cause| !cause.is_exposure());
        self.set_keep_all(causes);
    }

    /// Whether `test` is to run only for what it may share with the change.
    pub fn keeps_for_exposure(&self, test: usize) -> bool {
        let is_exposed = match self.reason(test) {
            Reason::Everything(_) => true,
            reason => reason.is_exposure(),
        };
        is_exposed && self.keep_all.iter().all(KeepAll::is_exposure)
    }

    pub(crate) fn is_reached_by_trace(&self, test: usize) -> bool {
        let reason = &self.tests[test].by_trace;
        reason.keeps() && !reason.is_exposure()
    }

    /// Whether `test` is to run.
    pub fn keeps(&self, test: usize) -> bool {
        self.reason(test).keeps()
    }

    /// Why it is, or is not.
    pub fn reason(&self, test: usize) -> &Reason {
        let verdict = &self.tests[test];
        let own = verdict.regardless.as_ref().unwrap_or(&verdict.by_trace);
        match &self.everything {
            Some(everything) if !own.keeps() => everything,
            _ => own,
        }
    }

    /// The same, if it speaks for this test in particular.
    pub fn reason_to_keep(&self, test: usize) -> Option<&Reason> {
        match self.reason(test) {
            Reason::Everything(_) => None,
            reason if reason.keeps() => Some(reason),
            _ => None,
        }
    }

    /// What the change and the trace of `test` say, whatever its history and the other tests'.
    pub fn reason_by_trace(&self, test: usize) -> &Reason {
        &self.tests[test].by_trace
    }

    /// The causes of keeping every test. With none, each test has its own verdict.
    pub fn keeps_all(&self) -> &[KeepAll] {
        &self.keep_all
    }

    /// Whether the traces show that `test` is new, or that its own code has changed.
    pub fn is_new_or_edited(&self, test: usize) -> bool {
        match self.tests[test].by_trace {
            Reason::Edited(_) => true,
            Reason::Untraced => self.tests[test].past == Past::New,
            _ => false,
        }
    }

    /// Whether an edit reaches `test`. One that is kept only for what its trace does not show has
    /// no place, and is not known to be reached.
    pub fn reach(&self, test: usize) -> Reach {
        if self.is_new_or_edited(test) || !self.places_of(test).is_empty() {
            return Reach::Reached;
        }
        match self.tests[test].by_trace {
            Reason::Unreached if self.keep_all.is_empty() => Reach::Unreached,
            _ => Reach::Unknown,
        }
    }

    /// All that is reached and that some test goes through, which guides the order.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// The positions among those of the ones that `test` goes through, in rising order.
    pub fn places_of(&self, test: usize) -> &[usize] {
        &self.tests[test].places
    }

    /// The changed functions that no test runs, if there are any and that is worth a note.
    pub fn untested_functions(&self) -> Option<UntestedFunctions<'_>> {
        // A test that has failed has no trace, and may well run those functions.
        let has_failures = self.tests.iter().any(|test| test.past == Past::FailedLastTime);
        if has_failures || !self.keep_all.is_empty() || self.untested_functions.is_empty() {
            return None;
        }
        Some(UntestedFunctions(&self.untested_functions))
    }
}

fn reason_regardless(candidate: &Candidate<'_>, rules: &dyn Rules) -> Option<Reason> {
    if rules.always_runs(candidate.id) {
        return Some(Reason::AlwaysRuns);
    }
    match candidate.past {
        Past::FailedLastTime => Some(Reason::FailedLastTime),
        Past::UnclearedFailure => Some(Reason::UnclearedFailure),
        Past::NeverRuns => Some(Reason::NeverRuns),
        Past::New | Past::Passed => None,
    }
}
