//! What a criticality that is learnt from earlier faults is worth to the techniques that read one.

use prio_study::real::Measure;
use prio_study::{Lead, Scoreboard};
use serde::Serialize;

use super::studied::RealSubject;
use crate::contest::interval;
use crate::table::{Grid, Table};
use crate::words::{DASH, counted, exact_percent, p_cell, p_value, signed_points};

const WITHOUT: &str = "without";
const LEARNT: &str = "learnt";
const ORACLE: &str = "oracle";

/// Each scale, with its measures in the order of the three names above.
const SCALES: [(&str, [Measure; 3]); 2] = [
    ("linear", [Measure::REAL, Measure::LEARNT, Measure::ORACLE]),
    (
        "exponential",
        [Measure::REAL_EXPONENTIAL, Measure::LEARNT_EXPONENTIAL, Measure::ORACLE_EXPONENTIAL],
    ),
];

/// What criticality does for one technique on one scale. The unit is the version.
#[derive(Serialize)]
pub(super) struct Worth {
    technique: String,
    scale: &'static str,
    /// Its mean APFDc with no added criticality.
    without: f64,
    learnt: Lead,
    oracle: Lead,
}

impl Worth {
    /// On each scale, for `featured` and for each technique whose scores a criticality moves.
    pub(super) fn all(subjects: &[&RealSubject], techniques: &[&str], featured: &str) -> Vec<Self> {
        let mut worths = Vec::new();
        for (scale, measures) in SCALES {
            for &technique in techniques {
                if let Some(worth) = Self::of(subjects, technique, scale, measures)
                    && (technique == featured || worth.moves())
                {
                    worths.push(worth);
                }
            }
        }
        worths
    }

    fn of(
        subjects: &[&RealSubject],
        technique: &str,
        scale: &'static str,
        [without, learnt, oracle]: [Measure; 3],
    ) -> Option<Self> {
        let mut with_learnt = Scoreboard::new();
        let mut with_oracle = Scoreboard::new();
        for subject in subjects {
            for version in subject.scores.board(learnt).units() {
                let [Some(without), Some(learnt), Some(oracle)] = [without, learnt, oracle]
                    .map(|measure| score(subject.scores.board(measure), technique, version))
                else {
                    continue;
                };
                with_learnt.push(version, [(LEARNT, learnt), (WITHOUT, without)]);
                with_oracle.push(version, [(ORACLE, oracle), (WITHOUT, without)]);
            }
        }
        Some(Self {
            technique: technique.into(),
            scale,
            without: with_learnt.mean(WITHOUT)?,
            learnt: with_learnt.ranking(LEARNT)?.leads.pop()?,
            oracle: with_oracle.ranking(ORACLE)?.leads.pop()?,
        })
    }

    fn moves(&self) -> bool {
        [&self.learnt, &self.oracle].iter().any(|it| it.paired.above + it.paired.below > 0)
    }

    fn row(&self) -> Vec<String> {
        let mut row = vec![
            format!("`{}`", self.technique),
            self.scale.into(),
            exact_percent(Some(self.without)),
        ];
        for lead in [&self.learnt, &self.oracle] {
            row.push(signed_points(lead.paired.difference));
            row.push(interval(&lead.paired).unwrap_or_else(|| DASH.into()));
            row.push(if lead.too_few_units { "too few".into() } else { p_cell(lead.corrected_p) });
        }
        row
    }
}

fn score(board: &Scoreboard, technique: &str, version: &str) -> Option<f64> {
    let at = board.units().iter().position(|unit| unit == version)?;
    *board.scores(technique).get(at)?
}

/// What it is worth to `featured`, in the fewest words.
pub(super) fn headline(worths: &[Worth], featured: &str) -> Option<String> {
    let Worth { learnt, .. } = worths.iter().find(|it| it.technique == featured)?;
    let points = signed_points(learnt.paired.difference);
    Some(format!(
        "Learning from them changes the score of `{featured}` by {points} points ({}).",
        test(learnt)
    ))
}

/// The same on the subjects' own scale, beside the most that it could be worth.
pub(super) fn finding(worths: &[Worth], featured: &str) -> Option<String> {
    let Worth { learnt, oracle, .. } = worths.iter().find(|it| it.technique == featured)?;
    Some(format!(
        "On {}, a criticality learnt from earlier faults changes the APFDc of `{featured}` by {} \
         points ({}), and one that knows the true severities by {} ({}).",
        counted(learnt.paired.units, "version"),
        signed_points(learnt.paired.difference),
        test(learnt),
        signed_points(oracle.paired.difference),
        test(oracle)
    ))
}

fn test(lead: &Lead) -> String {
    if lead.too_few_units {
        "too few versions to decide".into()
    } else if lead.is_significant() {
        p_value(lead.corrected_p)
    } else {
        "not significant".into()
    }
}

pub(super) fn table(worths: &[Worth]) -> Option<Table> {
    if worths.is_empty() {
        return None;
    }
    let head = [
        "Technique",
        "Scale",
        "Without",
        "Learnt",
        "95% interval",
        "p",
        "Oracle",
        "95% interval",
        "p",
    ];
    let caption = "Mean APFDc without criticality, and the points that each criticality adds. The unit \
                   is the version, and p is not corrected for the number of rows.";
    Some(Grid::new(2, head, worths.iter().map(Worth::row)).named("criticality", caption))
}
