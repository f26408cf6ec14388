//! Finds the candidates that break a test, in few runs of the suite.
//!
//! In some places nearly every candidate is harmless, and showing that takes a whole run. So several
//! are made at once, and only a batch that is not green is halved. One edit may mask another, which
//! loses a candidate. But a fault only ever counts by a run in which it is alone.

use std::mem;

use super::fault::Fault;

const LARGEST_BATCH: usize = 32;
/// So many runs that stop early cost about as much as a whole one.
const SHORT_RUNS: usize = 8;

/// What the plain command makes of a batch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Effect {
    Harmless,
    Breaks,
    Unloadable,
    Hangs,
    /// It broke a test once, and not again.
    Flaky,
}

/// The candidates whose effect is known.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub harmless: usize,
    pub faults: usize,
    pub unloadable: usize,
    pub hung: usize,
    pub flaky: usize,
}

pub struct Search<I> {
    candidates: I,
    /// Drawn, but in no batch yet.
    waiting: Vec<Fault>,
    /// The halves of batches that were not green.
    suspects: Vec<Vec<Fault>>,
    /// Since the last fault, in short runs.
    spent: usize,
    pub tally: Tally,
}

impl<I: Iterator<Item = Fault>> Search<I> {
    pub fn new(candidates: I) -> Self {
        let tally = Tally::default();
        Self { candidates, waiting: Vec::new(), suspects: Vec::new(), spent: 0, tally }
    }

    /// `None` if no candidate is left, or `patience` whole runs have found no fault.
    pub fn next_batch(&mut self, patience: usize) -> Option<Vec<Fault>> {
        if let Some(half) = self.suspects.pop() {
            return Some(half);
        }
        if self.spent >= patience.saturating_mul(SHORT_RUNS) {
            return None;
        }
        let size = self.batch_size();
        let lacking = (4 * size).saturating_sub(self.waiting.len());
        self.waiting.extend(self.candidates.by_ref().take(lacking));
        let mut batch: Vec<Fault> = Vec::new();
        for fault in mem::take(&mut self.waiting) {
            if batch.len() < size && !batch.iter().any(|other| other.clashes_with(&fault)) {
                batch.push(fault);
            } else {
                self.waiting.push(fault);
            }
        }
        if batch.is_empty() { None } else { Some(batch) }
    }

    /// As many as have been harmless for each that was not, so that a good part of batches is green.
    fn batch_size(&self) -> usize {
        let Tally { harmless, faults, unloadable, hung, flaky } = self.tally;
        (1 + harmless / (1 + faults + unloadable + hung + flaky)).min(LARGEST_BATCH)
    }

    pub fn note(&mut self, mut batch: Vec<Fault>, effect: Effect) {
        self.spent += match effect {
            Effect::Breaks | Effect::Unloadable => 1,
            Effect::Harmless | Effect::Hangs | Effect::Flaky => SHORT_RUNS,
        };
        match effect {
            Effect::Harmless => self.tally.harmless += batch.len(),
            _ if batch.len() > 1 => {
                let second = batch.split_off(batch.len() / 2);
                self.suspects.extend([second, batch]);
            }
            Effect::Breaks => {
                self.tally.faults += 1;
                self.spent = 0;
            }
            Effect::Unloadable => self.tally.unloadable += 1,
            Effect::Hangs => self.tally.hung += 1,
            Effect::Flaky => self.tally.flaky += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deleted(number: usize) -> Fault {
        Fault::Deleted { path: number.to_string() }
    }

    /// The tally, and the number of runs.
    fn search(candidates: impl Iterator<Item = Fault>, breaking: &[Fault]) -> (Tally, usize) {
        let mut search = Search::new(candidates);
        let mut runs = 0;
        while let Some(batch) = search.next_batch(20) {
            runs += 1;
            let breaks = batch.iter().any(|fault| breaking.contains(fault));
            search.note(batch, if breaks { Effect::Breaks } else { Effect::Harmless });
        }
        (search.tally, runs)
    }

    #[test]
    fn rare_faults_are_all_found_in_few_runs() {
        let (tally, runs) = search((0..200).map(deleted), &[50, 51, 170].map(deleted));
        assert_eq!(tally, Tally { harmless: 197, faults: 3, ..Tally::default() });
        assert!(runs < 40, "{runs}");
    }

    #[test]
    fn a_place_without_faults_is_given_up() {
        assert_eq!(search((0..).map(deleted), &[]).1, 20);
    }

    #[test]
    fn changes_to_one_subject_are_never_made_together() {
        let values = (0..9).map(|value| Fault::Option(format!("--level={value}")));
        assert_eq!(search(values, &[]).1, 9);
    }
}
