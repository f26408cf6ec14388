//! One technique against its rivals, over versions, subjects or histories: in sentences, tables and
//! a panel.

use prio_study::stats::{ALPHA, Paired};
use prio_study::{Lead, Ranking, Scoreboard};
use prio_techniques::{Contender, RISK};
use serde::Serialize;

use crate::plot::{Axis, Mark, Panel, Style};
use crate::table::{Grid, Table};
use crate::words::{counted, exact_percent, listed, number, p_cell, p_value, signed_points};

/// What a reader needs to know to read a table of leads.
pub(crate) const HOW_TO_READ: &str = "A lead is in points of APFDc, with its 95% t interval. It counts \
    only if Wilcoxon's signed-rank test gives p < 0.05 after Holm's correction for the number of \
    rivals; anything else is a tie. The intervals are not corrected, so a tie's may leave out 0.";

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

    pub(crate) fn units(&self) -> String {
        counted(self.board.units().len(), self.unit)
    }

    /// The featured technique against its best rival, and then against all.
    pub(crate) fn finding(&self) -> Option<String> {
        let ranking = self.ranking.as_ref()?;
        let best = ranking.best_rival()?;
        let interval = interval(&best.paired).map(|it| format!("95% interval {it}, "));
        let closest = format!(
            "`{}` {} its best rival, `{}`: its lead over {} is {} points ({}corrected {}).",
            ranking.technique,
            verdict(best),
            best.rival,
            counted(best.paired.units, self.unit),
            signed_points(best.paired.difference),
            interval.unwrap_or_default(),
            p_value(best.corrected_p),
        );
        Some(match ranking.leads.len() {
            1 => closest,
            _ => format!("{closest} {}", self.tally(ranking)),
        })
    }

    fn tally(&self, ranking: &Ranking) -> String {
        let rivals = ranking.leads.len();
        // The most lopsided result has the chance 2 / 2^n.
        let least_p = 2.0 * 0.5_f64.powf(self.board.units().len() as f64) * rivals as f64;
        if count(ranking, TIES) == rivals && least_p >= ALPHA {
            let ahead = ranking.leads.iter().filter(|lead| lead.paired.difference > 0.0).count();
            return format!(
                "Its mean is above that of {ahead} of {}, but with only {} no lead can be significant.",
                counted(rivals, "rival"),
                self.units()
            );
        }
        let mut counts = Vec::new();
        for verdict in [BEATS, TIES, LOSES] {
            let count = count(ranking, verdict);
            if count > 0 {
                counts.push(format!("{verdict} {count}"));
            }
        }
        format!("Of {}, it {}.", counted(rivals, "rival"), listed(counts))
    }

    /// Friedman's test in a sentence.
    pub(crate) fn friedman(&self) -> Option<String> {
        let Ranking { friedman, ranked, .. } = self.ranking.as_ref()?;
        let test = friedman.as_ref()?;
        Some(format!(
            "By Friedman's test, the {} that have a score on every {} {} (χ² = {}, {}).",
            counted(ranked.len(), "technique"),
            self.unit,
            if test.p < ALPHA { "do not rank alike" } else { "cannot be told apart" },
            number(test.statistic, 1),
            p_value(test.p),
        ))
    }

    /// The featured technique's lead over each rival. `measure` says what was scored.
    pub(crate) fn leads(&self, name: &str, measure: &str) -> Option<Table> {
        let ranking = self.ranking.as_ref().filter(|ranking| !ranking.leads.is_empty())?;
        let head = ["Rival", "Result", "Its mean", "Won/tied/lost"].into_iter().chain(LEAD_TITLES);
        let caption = format!(
            "The lead of `{}` in {measure}, on each {} that allows the rival.",
            ranking.technique, self.unit
        );
        Some(Grid::new(2, head, ranking.leads.iter().map(lead_row)).named(name, caption))
    }

    /// Every technique's score on every unit, with its mean and its mean rank where it has them all.
    pub(crate) fn scores(&self, name: &str, measure: &str) -> Table {
        let mut techniques = self.best_first();
        techniques.sort_by_key(|(technique, _)| !self.is_complete(technique));
        let rows = techniques.into_iter().map(|(technique, mean)| self.score_row(technique, mean));
        let units = self.board.units().iter().map(String::as_str);
        let head = ["Technique", "Mean", "Mean rank"].into_iter().chain(units);
        let caption = format!("Each technique's {measure} on each {}.", self.unit);
        Grid::new(1, head, rows).named(name, caption)
    }

    fn score_row(&self, technique: &str, mean: f64) -> Vec<String> {
        let mut row = vec![
            format!("`{technique}`"),
            exact_percent(self.is_complete(technique).then_some(mean)),
            self.mean_rank(technique).map_or_else(|| "–".into(), |rank| number(rank, 2)),
        ];
        row.extend(self.board.scores(technique).iter().copied().map(exact_percent));
        row
    }

    /// Whether `technique` has a score on every unit.
    fn is_complete(&self, technique: &str) -> bool {
        self.board.scores(technique).iter().all(Option::is_some)
    }

    fn mean_rank(&self, technique: &str) -> Option<f64> {
        let Ranking { ranked, friedman, .. } = self.ranking.as_ref()?;
        let at = ranked.iter().position(|name| name == technique)?;
        Some(friedman.as_ref()?.mean_ranks[at])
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
            let style = if lead.is_significant() { Style::nth(0) } else { Style::nth(0).hollow() };
            ends.extend(interval);
            marks.push(Mark::Segments(vec![interval.map(|end| (end, row))], style));
            marks.push(Mark::Markers(vec![(points, row)], style));
        }
        marks.insert(0, Mark::Guides(vec![[(0.0, names.range().0), (0.0, names.range().1)]]));
        Panel::new(title, Axis::around("Lead in APFDc (points)", ends), names, marks)
    }
}

fn best_first(board: &Scoreboard) -> Vec<(&str, f64)> {
    let mut means: Vec<(&str, f64)> = board.means().collect();
    means.sort_by(|a, b| b.1.total_cmp(&a.1));
    means
}

const BEATS: &str = "beats";
const TIES: &str = "ties with";
const LOSES: &str = "loses to";

fn verdict(lead: &Lead) -> &'static str {
    if !lead.is_significant() {
        TIES
    } else if lead.paired.difference > 0.0 {
        BEATS
    } else {
        LOSES
    }
}

/// How many rivals have the verdict `wanted`.
fn count(ranking: &Ranking, wanted: &str) -> usize {
    ranking.leads.iter().filter(|lead| verdict(lead) == wanted).count()
}

fn lead_row(lead: &Lead) -> Vec<String> {
    let Paired { units, above, below, .. } = lead.paired;
    let mut row = vec![
        format!("`{}`", lead.rival),
        outcome(lead).into(),
        exact_percent(Some(lead.rival_mean)),
        format!("{above}/{}/{below}", units - above - below),
    ];
    row.extend(lead_cells(lead));
    row
}

/// The verdict as one word.
pub(crate) fn outcome(lead: &Lead) -> &'static str {
    match verdict(lead) {
        BEATS => "win",
        LOSES => "loss",
        _ => "tie",
    }
}

pub(crate) const LEAD_TITLES: [&str; 3] = ["Lead", "95% interval", "Corrected p"];

pub(crate) fn lead_cells(lead: &Lead) -> [String; 3] {
    let interval = interval(&lead.paired).unwrap_or_else(|| "–".into());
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
