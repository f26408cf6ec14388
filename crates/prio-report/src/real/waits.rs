//! How long the featured technique waits for a fault, against how long its rivals do.

use prio_study::real::Measure;
use prio_study::stats::Ratio;
use prio_study::{Lead, Scoreboard};
use serde::Serialize;

use super::studied::{RealSubject, across};
use crate::contest::{Contest, outcome, too_few};
use crate::table::{Grid, Table};
use crate::words::{DASH, counted, exact_percent, listed, number, p_cell, p_value, percent};

/// The techniques on some subjects, each of which is one unit.
#[derive(Serialize)]
pub(super) struct Waits {
    #[serde(flatten)]
    pub(super) contest: Contest,
    /// Of the rivals that have their evidence on every subject, the one that waits least.
    best_rival: Option<Duel>,
    /// The closest first.
    pub(super) rivals: Vec<Duel>,
    /// On each subject, its own best rival, with the version as the unit.
    by_subject: Vec<OnSubject>,
}

/// The featured technique against one rival, on the units that they share.
#[derive(Clone, Serialize)]
pub(super) struct Duel {
    #[serde(flatten)]
    pub(super) lead: Lead,
    wait: f64,
    rival_wait: f64,
    #[serde(flatten)]
    pub(super) ratio: Option<Ratio>,
}

#[derive(Serialize)]
struct OnSubject {
    subject: String,
    #[serde(flatten)]
    duel: Duel,
}

impl Duel {
    fn all(board: &Scoreboard, technique: &str) -> Vec<Self> {
        let mut duels = Vec::new();
        for lead in board.ranking(technique).into_iter().flat_map(|ranking| ranking.leads) {
            duels.push(Self {
                wait: 1.0 - lead.rival_mean - lead.paired.difference,
                rival_wait: 1.0 - lead.rival_mean,
                ratio: board.wait_ratio(technique, &lead.rival),
                lead,
            });
        }
        duels.sort_by(|a, b| b.closeness().total_cmp(&a.closeness()));
        duels
    }

    /// The cells under [`duel_titles`].
    fn cells(&self, unit: &str) -> Vec<String> {
        vec![
            format!("`{}`", self.lead.rival),
            outcome(&self.lead, unit),
            format!("{} of {}", self.lead.paired.above, self.lead.paired.units),
            exact_percent(Some(self.wait)),
            exact_percent(Some(self.rival_wait)),
            self.ratio.map_or_else(|| DASH.into(), |it| number(it.ratio, 2)),
            self.interval().unwrap_or_else(|| DASH.into()),
            p_cell(self.lead.corrected_p),
        ]
    }

    fn interval(&self) -> Option<String> {
        let [low, high] = self.ratio?.interval?;
        Some(format!("{} to {}", number(low, 2), number(high, 2)))
    }

    /// Such as "0.61 times as long (95% interval 0.50 to 0.74)".
    fn times_as_long(&self) -> String {
        let Some(Ratio { ratio, .. }) = self.ratio else {
            return format!("{} against {}", percent(self.wait), percent(self.rival_wait));
        };
        let interval = self.interval().map(|it| format!(" (95% interval {it})"));
        format!("{} times as long{}", number(ratio, 2), interval.unwrap_or_default())
    }

    /// The ratio, also where a test that costs nothing makes a wait 0.
    fn closeness(&self) -> f64 {
        if self.lead.paired.difference == 0.0 { 1.0 } else { self.wait / self.rival_wait }
    }

    fn significance(&self) -> String {
        let p = p_value(self.lead.corrected_p);
        if self.lead.is_significant() {
            format!("The difference is significant (corrected {p}).")
        } else if self.lead.too_few_units {
            format!("{}.", too_few(self.lead.paired.units, "subject"))
        } else {
            format!("The difference is not significant (corrected {p}).")
        }
    }
}

fn duel_titles(rival: &str) -> [&str; 8] {
    [rival, "Result", "Ahead on", "Wait", "Rival's wait", "Ratio", "95% interval", "Corrected p"]
}

impl Waits {
    pub(super) fn of(subjects: &[&RealSubject]) -> Self {
        let contest = Contest::new("subject", across(subjects, Measure::REAL), &[]);
        let featured = contest.featured();
        let rivals = Duel::all(&contest.board, featured);
        let best_rival =
            rivals.iter().find(|it| contest.board.is_complete(&it.lead.rival)).cloned();
        let mut by_subject = Vec::new();
        for subject in subjects {
            let duels = Duel::all(subject.scores.board(Measure::REAL), featured);
            if let Some(duel) = duels.into_iter().next() {
                by_subject.push(OnSubject { subject: subject.name.clone(), duel });
            }
        }
        Self { contest, best_rival, rivals, by_subject }
    }

    /// The featured technique against chance and its best rival. `place` says on which subjects.
    pub(super) fn finding(&self, place: &str) -> Option<String> {
        let best = self.best_rival.as_ref()?;
        let featured = self.contest.featured();
        Some(format!(
            "{place}, `{featured}` finds the average fault after {} of the suite's time, and a random order \
             after {}. Its best rival, `{}`, takes {}, so `{featured}` waits {}. {}",
            percent(best.wait),
            percent(1.0 - self.contest.board.mean("random")?),
            best.lead.rival,
            percent(best.rival_wait),
            best.times_as_long(),
            best.significance()
        ))
    }

    /// The same in the fewest words, to follow that sentence.
    pub(super) fn ratio_alone(&self, place: &str) -> Option<String> {
        let best = self.best_rival.as_ref()?;
        Some(format!(
            "{place}, against `{}`, it waits {}. {}",
            best.lead.rival,
            best.times_as_long(),
            best.significance()
        ))
    }

    /// A rival that comes closer than the best, on the subjects that allow it.
    pub(super) fn closer_rival(&self) -> Option<String> {
        let closest = self.rivals.first()?;
        if self.contest.board.is_complete(&closest.lead.rival) {
            return None;
        }
        Some(format!(
            "`{}` comes closer, but has its evidence on only {}. There `{}` waits {}. {}",
            closest.lead.rival,
            counted(closest.lead.paired.units, "subject"),
            self.contest.featured(),
            closest.times_as_long(),
            closest.significance()
        ))
    }

    /// The subjects on which some rival is ahead.
    pub(super) fn losses(&self) -> String {
        let featured = self.contest.featured();
        let mut behind = Vec::new();
        for OnSubject { subject, duel } in &self.by_subject {
            if duel.lead.paired.difference < 0.0 {
                behind.push(format!("{subject} (`{}`)", duel.lead.rival));
            }
        }
        match behind.len() {
            0 => format!("On no subject does a rival wait less than `{featured}`."),
            count => format!(
                "On {count} of {}, some rival waits less than `{featured}`: {}.",
                self.contest.units(),
                listed(behind)
            ),
        }
    }

    pub(super) fn rivals_table(&self, name: &str, subjects: &str) -> Table {
        let rows = self.rivals.iter().map(|duel| duel.cells("subject"));
        let caption = format!(
            "The mean wait of `{}` and of each rival, on the {subjects} that allow the rival.",
            self.contest.featured()
        );
        Grid::new(2, duel_titles("Rival"), rows).named(name, caption)
    }

    pub(super) fn subjects_table(&self) -> Table {
        let mut rows = Vec::new();
        for OnSubject { subject, duel } in &self.by_subject {
            rows.push([vec![subject.clone()], duel.cells("version")].concat());
        }
        let caption = format!(
            "`{}` against each subject's own best rival, chosen in hindsight, by version.",
            self.contest.featured()
        );
        let head = ["Subject"].into_iter().chain(duel_titles("Best rival"));
        Grid::new(3, head, rows).named("best-rivals", caption)
    }
}
