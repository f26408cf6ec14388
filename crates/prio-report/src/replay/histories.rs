//! The page of `prio replay` on several histories.

use std::ops::Range;

use prio_study::Scoreboard;
use prio_study::replay::{ENOUGH_SCORED_RUNS, Replay, ReplayScore};
use serde_json::{Map, Value, json};

use super::history::scope;
use super::runs;
use crate::contest::{Contest, HOW_TO_READ};
use crate::page::{Block, Page};
use crate::table::Table;
use crate::text::texts;
use crate::words::{counted, listed};
use crate::{File, Sheet, leads};

struct Measure {
    key: &'static str,
    heading: &'static str,
    words: &'static str,
    of: fn(&ReplayScore) -> Option<f64>,
}

const MEASURES: [Measure; 3] = [
    Measure { key: "apfdc", heading: "Every failure", words: "APFDc", of: |it| it.apfdc },
    Measure {
        key: "apfdc_one_fault",
        heading: "A run's failures as one fault",
        words: "APFDc as one fault",
        of: |it| it.apfdc_one_fault,
    },
    Measure {
        key: "apfdc_first_failures",
        heading: "First failures",
        words: "APFDc on first failures",
        of: |it| it.apfdc_first_failures,
    },
];

/// The techniques of several replays, compared with each history as one unit.
pub struct HistoriesReport<'a> {
    replays: &'a [(String, Replay)],
    /// One for each of [`MEASURES`].
    contests: Vec<Contest>,
}

impl<'a> HistoriesReport<'a> {
    /// Compares `replays`, each of whose own pages lies in the named folder beside this one.
    pub fn new(replays: &'a [(String, Replay)]) -> Self {
        let mut contests: Vec<Contest> = Vec::new();
        for measure in &MEASURES {
            let mut board = Scoreboard::new();
            for (name, replay) in replays {
                let mut scores = Vec::new();
                for score in &replay.scores {
                    if let Some(value) = (measure.of)(score) {
                        scores.push((score.technique.as_str(), value));
                    }
                }
                if !scores.is_empty() {
                    board.push(name, scores);
                }
            }
            let rankings = contests.iter().flat_map(|contest| &contest.ranking);
            let featured: Vec<String> = rankings.map(|it| it.technique.clone()).collect();
            contests.push(Contest::new("history", board, &featured));
        }
        Self { replays, contests }
    }

    /// What was found, in plain sentences.
    pub fn findings(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (measure, contest) in self.measured() {
            lines.extend(contest.finding().map(|found| format!("In {}, {found}", measure.words)));
        }
        lines.extend(self.contests[0].friedman());
        let doubtful = self.with_red_runs(1..ENOUGH_SCORED_RUNS);
        if !doubtful.is_empty() {
            lines.push(format!("With under {ENOUGH_SCORED_RUNS} red runs, one run may decide the scores of {doubtful}."));
        }
        let left_out = self.with_red_runs(0..1);
        if !left_out.is_empty() {
            lines.push(format!("Left out, with no red run: {left_out}."));
        }
        lines
    }

    /// The histories whose number of red runs is in `range`, listed in words.
    fn with_red_runs(&self, range: Range<usize>) -> String {
        let within = self.replays.iter().filter(|(_, replay)| range.contains(&replay.scored_runs));
        listed(within.map(|(name, _)| name.clone()))
    }

    /// Each technique's APFDc on each history, and the leads in it.
    pub fn tables(&self) -> Vec<Table> {
        self.measured().take(1).flat_map(|(measure, contest)| tables(measure, contest)).collect()
    }

    /// The comparison under each measure.
    pub fn comparison(&self) -> Map<String, Value> {
        let contests = MEASURES.iter().zip(&self.contests);
        contests.map(|(measure, contest)| (measure.key.into(), json!(contest))).collect()
    }

    /// The page with its figure and tables, and every history's runs.
    pub fn files(&self) -> Vec<File> {
        let mut files = self.page().files();
        files.push(self.sheet().file());
        files
    }

    /// Each technique's scores on each red run.
    pub fn sheet(&self) -> Sheet {
        runs::sheet(self.replays.iter().map(|(name, replay)| (name.as_str(), replay)))
    }

    /// The measures that any history has.
    fn measured(&self) -> impl Iterator<Item = (&Measure, &Contest)> {
        MEASURES.iter().zip(&self.contests).filter(|(_, contest)| !contest.board.units().is_empty())
    }

    fn page(&self) -> Page {
        let method = "A history counts once, with the mean over its red runs, since runs that follow \
                      each other mostly fail for the same reasons.";
        let mut found = vec![Block::list(self.findings())];
        found.push(Block::paragraph(format!("{method} {HOW_TO_READ}")));
        found.extend(leads::figure(&self.contests[0]));
        let mut sections = vec![("What was found", found)];
        for (measure, contest) in self.measured() {
            sections.push((measure.heading, tables(measure, contest).map(Block::Table).collect()));
        }
        let links = self.replays.iter().map(|(name, replay)| link(name, replay));
        sections.push(("Each history's replay", links.collect()));
        Page {
            title: format!("Replay of {}", counted(self.replays.len(), "history")),
            subtitle: "Each run was ordered from the runs before it alone.".into(),
            warning: None,
            sections,
        }
    }
}

fn tables(measure: &Measure, contest: &Contest) -> impl Iterator<Item = Table> {
    let stem = measure.key.replace('_', "-");
    let scores = contest.scores(&stem, measure.words);
    [scores].into_iter().chain(contest.leads(&format!("{stem}-leads"), measure.words))
}

fn link(name: &str, replay: &Replay) -> Block {
    Block::Link {
        address: format!("{name}/report.html"),
        name: name.into(),
        lines: texts([format!("{}.", scope(replay))]),
    }
}
