//! One technique against its rivals, over versions, subjects or histories: in sentences, tables and
//! a panel.

use prio_study::stats::{ALPHA, Paired, Summary, friedman};
use prio_study::{Lead, Ranking, Scoreboard};
use prio_techniques::{Contender, RISK};
use serde::Serialize;

use crate::plot::{Axis, Mark, Panel, Style, Swatch};
use crate::table::{Grid, Table};
use crate::words::{
    DASH, counted, exact_percent, listed, number, p_cell, p_value, plural, signed_points,
};

/// What a reader needs to know to read a table of leads.
pub(crate) const HOW_TO_READ: &str = "A lead is in points of APFDc, with its 95% t interval. It counts \
    only if Wilcoxon's signed-rank test gives p < 0.05 after Holm's correction for the number of \
    rivals. A lead that is not significant may still be large: the data does not decide it. The \
    intervals are not corrected, so such a lead's may leave out 0.";

/// A scoreboard, and how the technique of most interest ranks on it.
#[derive(Serialize)]
pub(crate) struct Contest {
    /// What each unit is: a version, a subject or a history.
    pub(crate) unit: &'static str,
    #[serde(flatten)]
    pub(crate) board: Scoreboard,
    pub(crate) ranking: Option<Ranking>,
}

impl Contest {
    /// It features the user's own technique, or else `risk`, the first that was `added`, or the best.
    pub(crate) fn new(unit: &'static str, board: Scoreboard, added: &[String]) -> Self {
        let best = best_first(&board).into_iter().map(|(name, _)| name);
        let own = board
            .techniques()
            .iter()
            .map(String::as_str)
            .filter(|it| Contender::named(it).is_none());
        let wanted = own.chain([RISK.name()]).chain(added.iter().map(String::as_str)).chain(best);
        let ranking = wanted.filter(|name| *name != "optimal").find_map(|name| board.ranking(name));
        Self { unit, board, ranking }
    }

    pub(crate) fn best_first(&self) -> Vec<(&str, f64)> {
        best_first(&self.board)
    }

    /// The technique of most interest. It is empty on a board with no score.
    pub(crate) fn featured(&self) -> &str {
        self.ranking.as_ref().map_or("", |ranking| &ranking.technique)
    }

    pub(crate) fn units(&self) -> String {
        counted(self.board.units().len(), self.unit)
    }

    /// The featured technique against its best rival, and then against all.
    pub(crate) fn finding(&self) -> Option<String> {
        let ranking = self.ranking.as_ref()?;
        let best = ranking.best_rival()?;
        let interval = interval(&best.paired).map(|it| format!("95% interval {it}, "));
        let (relation, reservation) = match Verdict::of(best) {
            Verdict::Win => ("beats", ""),
            Verdict::Loss => ("loses to", ""),
            Verdict::NotSignificant if best.paired.difference != 0.0 => {
                (standing(best), ", but not significantly")
            }
            Verdict::NotSignificant | Verdict::TooFewUnits => (standing(best), ""),
        };
        let mut sentences = vec![format!(
            "`{}` {relation} its best rival, `{}`{reservation}: its lead over {} is {} points \
             ({}corrected {}).",
            ranking.technique,
            best.rival,
            counted(best.paired.units, self.unit),
            signed_points(best.paired.difference),
            interval.unwrap_or_default(),
            p_value(best.corrected_p),
        )];
        if best.too_few_units {
            sentences.push(format!("{}.", too_few(best.paired.units, self.unit)));
        }
        if ranking.leads.len() > 1 {
            sentences.push(self.tally(ranking));
        }
        Some(sentences.join(" "))
    }

    fn tally(&self, ranking: &Ranking) -> String {
        let rivals = counted(ranking.leads.len(), "rival");
        if ranking.leads.iter().all(|lead| lead.too_few_units) {
            let ahead = ranking.leads.iter().filter(|lead| lead.paired.difference > 0.0).count();
            return format!("Its mean is above that of {ahead} of {rivals}.");
        }
        let mut counts = Vec::new();
        for (verdict, words) in [
            (Verdict::Win, "beats".into()),
            (Verdict::Loss, "loses to".into()),
            (Verdict::NotSignificant, "does not differ significantly from".into()),
            (Verdict::TooFewUnits, format!("shares too few {} to decide with", plural(self.unit))),
        ] {
            let count = ranking.leads.iter().filter(|lead| Verdict::of(lead) == verdict).count();
            if count > 0 {
                counts.push(format!("{words} {count}"));
            }
        }
        format!("Of {rivals}, it {}.", listed(counts))
    }

    /// Friedman's test in a sentence.
    pub(crate) fn friedman(&self) -> Option<String> {
        let Ranking { friedman, ranked, .. } = self.ranking.as_ref()?;
        let test = friedman.as_ref()?;
        if !can_differ(self.board.units().len(), ranked.len()) {
            return Some(format!("With {}, Friedman's test cannot be significant.", self.units()));
        }
        Some(format!(
            "By Friedman's test, the {} that have a score on every {} {} (χ² = {}, {}).",
            counted(ranked.len(), "technique"),
            self.unit,
            if test.p < ALPHA { "do not rank alike" } else { "do not differ significantly" },
            number(test.statistic, 1),
            p_value(test.p),
        ))
    }

    /// The featured technique's lead over each rival. `measure` says what was scored.
    pub(crate) fn leads(&self, name: &str, measure: &str) -> Option<Table> {
        let ranking = self.ranking.as_ref().filter(|ranking| !ranking.leads.is_empty())?;
        let head =
            ["Rival", "Result", "Its mean", "Ahead/level/behind"].into_iter().chain(LEAD_TITLES);
        let caption = format!(
            "The lead of `{}` in {measure}, on each {} that allows the rival.",
            ranking.technique, self.unit
        );
        let rows = ranking.leads.iter().map(|lead| lead_row(lead, self.unit));
        Some(Grid::new(2, head, rows).named(name, caption))
    }

    /// Every technique's score on every unit, with its mean and its mean rank where it has them all.
    pub(crate) fn scores(&self, name: &str, measure: &str) -> Table {
        let mut techniques = self.best_first();
        techniques.sort_by_key(|(technique, _)| !self.board.is_complete(technique));
        let rows = techniques.into_iter().map(|(technique, mean)| self.score_row(technique, mean));
        let units = self.board.units().iter().map(String::as_str);
        let head = ["Technique", "Mean", "Mean rank"].into_iter().chain(units);
        let caption = format!("Each technique's {measure} on each {}.", self.unit);
        Grid::new(1, head, rows).named(name, caption)
    }

    fn score_row(&self, technique: &str, mean: f64) -> Vec<String> {
        let mut row = vec![
            format!("`{technique}`"),
            exact_percent(self.board.is_complete(technique).then_some(mean)),
            self.mean_rank(technique).map_or_else(|| DASH.into(), |rank| number(rank, 2)),
        ];
        row.extend(self.board.scores(technique).iter().copied().map(exact_percent));
        row
    }

    fn mean_rank(&self, technique: &str) -> Option<f64> {
        let Ranking { ranked, friedman, .. } = self.ranking.as_ref()?;
        let at = ranked.iter().position(|name| name == technique)?;
        Some(friedman.as_ref()?.mean_ranks[at])
    }

    /// What the markers of the leads mean.
    pub(crate) fn legend(&self) -> Vec<(String, Style, Swatch)> {
        let leads = self.ranking.as_ref().map_or(&[][..], |ranking| &ranking.leads);
        let mut entries = Vec::new();
        if leads.iter().any(|lead| !lead.too_few_units) {
            entries.push(("significant after Holm's correction".into(), Verdict::Win));
            entries.push(("not significant".into(), Verdict::NotSignificant));
        }
        if leads.iter().any(|lead| lead.too_few_units) {
            entries
                .push((format!("too few {} to decide", plural(self.unit)), Verdict::TooFewUnits));
        }
        entries.into_iter().map(|(words, it)| (words, it.style(), Swatch::Marker)).collect()
    }

    /// A row for each of `techniques`, labelled with `names`, that shows the lead over it.
    pub(crate) fn panel(&self, title: &str, techniques: &[&str], names: Axis) -> Panel {
        let leads = self.ranking.iter().flat_map(|ranking| &ranking.leads);
        let mut marks = Vec::new();
        let mut ends = vec![0.0];
        for lead in leads {
            let Some(row) = techniques.iter().position(|name| *name == lead.rival) else {
                continue;
            };
            let row = row as f64;
            let points = lead.paired.difference * 100.0;
            let margin = lead.paired.margin.unwrap_or(0.0) * 100.0;
            let interval = [points - margin, points + margin].map(|end| end.clamp(-100.0, 100.0));
            let style = Verdict::of(lead).style();
            ends.extend(interval);
            marks.push(Mark::Segments(vec![interval.map(|end| (end, row))], style));
            marks.push(Mark::Markers(vec![(points, row)], style));
        }
        marks.insert(0, Mark::Guides(vec![[(0.0, names.range().0), (0.0, names.range().1)]]));
        Panel::new(title, Axis::around("Lead in APFDc (points)", ends), names, marks)
    }

    /// A bar for each of `names`, as long as its mean wait for a fault.
    pub(crate) fn waits_panel(&self, title: &str, names: &[&str]) -> Panel {
        let featured = self.featured();
        let mut marks = Vec::new();
        let mut longest = 0.0_f64;
        for (row, &name) in (0..).map(f64::from).zip(names) {
            let scores: Vec<f64> = self.board.scores(name).iter().flatten().copied().collect();
            let Some(summary) = Summary::of(&scores) else { continue };
            let wait = 1.0 - summary.mean;
            let margin = summary.margin.unwrap_or(0.0);
            let [short, long] =
                [wait - margin, wait + margin].map(|end| end.clamp(0.0, 1.0) * 100.0);
            let style =
                Style::shade(if name == featured { 2 } else { usize::from(name != "optimal") });
            longest = longest.max(long);
            marks.extend([
                Mark::Box([(0.0, row - 0.3), (wait * 100.0, row + 0.3)], style),
                Mark::Segments(vec![[(short, row), (long, row)]], Style::IDEAL),
                Mark::Label((long, row), exact_percent(Some(wait))),
            ]);
        }
        // The longest bar leaves room for its label.
        let x = Axis::up_to("Test cost until the average fault (%)", (longest * 1.3).max(0.01));
        Panel::new(title, x, Axis::rows(names), marks)
    }
}

fn best_first(board: &Scoreboard) -> Vec<(&str, f64)> {
    let mut means: Vec<(&str, f64)> = board.means().collect();
    means.sort_by(|a, b| b.1.total_cmp(&a.1));
    means
}

/// Whether Friedman's test could be significant, were the techniques to rank alike on every unit.
fn can_differ(units: usize, techniques: usize) -> bool {
    let scores: Vec<f64> = (0..techniques).map(|rank| rank as f64).collect();
    friedman(&vec![scores; units]).is_some_and(|test| test.p < ALPHA)
}

/// What a paired test says of a lead.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    Win,
    Loss,
    NotSignificant,
    TooFewUnits,
}

impl Verdict {
    pub(crate) fn of(lead: &Lead) -> Self {
        if lead.too_few_units {
            Self::TooFewUnits
        } else if !lead.is_significant() {
            Self::NotSignificant
        } else if lead.paired.difference > 0.0 {
            Self::Win
        } else {
            Self::Loss
        }
    }

    pub(crate) fn style(self) -> Style {
        match self {
            Self::Win | Self::Loss => Style::nth(0),
            Self::NotSignificant => Style::nth(0).hollow(),
            Self::TooFewUnits => Style::BASELINE,
        }
    }
}

/// Where the means stand, whatever the test says.
fn standing(lead: &Lead) -> &'static str {
    if lead.paired.difference > 0.0 {
        "is ahead of"
    } else if lead.paired.difference < 0.0 {
        "is behind"
    } else {
        "is level with"
    }
}

/// Such as "4 subjects are too few for any result to be significant".
pub(crate) fn too_few(units: usize, unit: &str) -> String {
    let verb = if units == 1 { "is" } else { "are" };
    format!("{} {verb} too few for any result to be significant", counted(units, unit))
}

fn lead_row(lead: &Lead, unit: &str) -> Vec<String> {
    let Paired { units, above, below, .. } = lead.paired;
    let mut row = vec![
        format!("`{}`", lead.rival),
        outcome(lead, unit),
        exact_percent(Some(lead.rival_mean)),
        format!("{above}/{}/{below}", units - above - below),
    ];
    row.extend(lead_cells(lead));
    row
}

/// The verdict for a table.
pub(crate) fn outcome(lead: &Lead, unit: &str) -> String {
    match Verdict::of(lead) {
        Verdict::Win => "win".into(),
        Verdict::Loss => "loss".into(),
        Verdict::NotSignificant => "not significant".into(),
        Verdict::TooFewUnits => format!("too few {}", plural(unit)),
    }
}

pub(crate) const LEAD_TITLES: [&str; 3] = ["Lead", "95% interval", "Corrected p"];

pub(crate) fn lead_cells(lead: &Lead) -> [String; 3] {
    let interval = interval(&lead.paired).unwrap_or_else(|| DASH.into());
    [signed_points(lead.paired.difference), interval, p_cell(lead.corrected_p)]
}

/// Such as "−0.42 to +1.30", in points.
pub(crate) fn interval(paired: &Paired) -> Option<String> {
    let mean = paired.difference;
    let margin = paired.margin?;
    // With two or three units it may reach past what any lead can be.
    let [low, high] = [mean - margin, mean + margin].map(|end| signed_points(end.clamp(-1.0, 1.0)));
    Some(format!("{low} to {high}"))
}
