//! Techniques compared on units that stand for themselves: versions, subjects or histories.
//!
//! Fifty suites that meet the same faults are not fifty trials. So whatever shares its faults is
//! averaged first, and the statistics count only the units.

use serde::Serialize;

use crate::stats::{ALPHA, Friedman, Paired, Ratio, friedman, holm, mean};

/// What sees the faults, and so is nobody's rival.
pub(crate) const YARDSTICK: &str = "optimal";

/// A score for each technique on each unit, where it has one. Higher is better.
///
/// ```
/// use prio_study::Scoreboard;
///
/// let mut board = Scoreboard::new();
/// for (version, mine) in [0.91, 0.95, 0.88, 0.97, 0.93, 0.90].into_iter().enumerate() {
///     board.push(version.to_string(), [("mine", mine), ("random", 0.5)]);
/// }
/// let ranking = board.ranking("mine").expect("it has scores");
/// assert!(ranking.best_rival().is_some_and(|lead| lead.is_significant()));
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Scoreboard {
    units: Vec<String>,
    techniques: Vec<String>,
    /// By technique and unit.
    scores: Vec<Vec<Option<f64>>>,
}

/// One technique against all the others of a [`Scoreboard`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// The technique's name.
    pub technique: String,
    /// Its lead over each rival, the smallest first. `optimal` is no rival.
    pub leads: Vec<Lead>,
    /// Those of it and its rivals that have a score on every unit.
    pub ranked: Vec<String>,
    /// Friedman's test of those.
    pub friedman: Option<Friedman>,
}

/// How far a technique is ahead of one rival, on the units where both have a score.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Lead {
    /// The rival's name.
    pub rival: String,
    /// The rival's mean score on those units.
    pub rival_mean: f64,
    /// The technique's scores less the rival's.
    #[serde(flatten)]
    pub paired: Paired,
    /// Wilcoxon's *p* after Holm's correction for the number of rivals.
    pub corrected_p: f64,
    /// Whether the units are so few that no scores at all could make this lead significant.
    pub too_few_units: bool,
}

impl Lead {
    /// Whether the corrected *p* is below [`ALPHA`]. If not, the two need not be equally good.
    pub fn is_significant(&self) -> bool {
        self.corrected_p < ALPHA
    }
}

impl Ranking {
    /// The lead over the rival that comes closest, or is furthest ahead.
    pub fn best_rival(&self) -> Option<&Lead> {
        self.leads.first()
    }
}

impl Scoreboard {
    /// A board with no unit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a unit with each technique's score on it. A score that is not finite counts as none.
    pub fn push<'a>(
        &mut self,
        unit: impl Into<String>,
        scores: impl IntoIterator<Item = (&'a str, f64)>,
    ) {
        let at = self.units.len();
        self.units.push(unit.into());
        self.scores.iter_mut().for_each(|row| row.push(None));
        for (technique, score) in scores.into_iter().filter(|(_, score)| score.is_finite()) {
            let row = self.row_of(technique).unwrap_or_else(|| {
                self.techniques.push(technique.into());
                self.scores.push(vec![None; at + 1]);
                self.scores.len() - 1
            });
            self.scores[row][at] = Some(score);
        }
    }

    /// The units' names.
    pub fn units(&self) -> &[String] {
        &self.units
    }

    /// The techniques that have a score, as they first appeared.
    pub fn techniques(&self) -> &[String] {
        &self.techniques
    }

    /// The score of `technique` on each unit. It is empty for a technique that has none.
    pub fn scores(&self, technique: &str) -> &[Option<f64>] {
        self.row_of(technique).map_or(&[], |row| &self.scores[row])
    }

    /// Whether `technique` has a score on every unit.
    pub fn is_complete(&self, technique: &str) -> bool {
        self.row_of(technique).is_some_and(|row| self.scores[row].iter().all(Option::is_some))
    }

    /// The mean of its scores, in which each unit counts the same.
    pub fn mean(&self, technique: &str) -> Option<f64> {
        mean(self.scores(technique).iter().flatten().copied())
    }

    /// Each technique with its mean, as the scores of one unit of a wider board.
    pub fn means(&self) -> impl Iterator<Item = (&str, f64)> {
        self.techniques.iter().filter_map(|name| Some((name.as_str(), self.mean(name)?)))
    }

    /// The scores of `technique` less those of `rival`, if they share a unit.
    pub fn paired(&self, technique: &str, rival: &str) -> Option<Paired> {
        let pairs = self.scores(technique).iter().zip(self.scores(rival));
        let differences = pairs.filter_map(|(own, other)| Some(rounded((*own)? - (*other)?)));
        Paired::of(&differences.collect::<Vec<_>>())
    }

    /// The mean wait of `technique` over that of `rival`, on the units that they share. A *wait* is
    /// 1 less the score: of APFDc, the share of the suite's cost until the average fault shows.
    pub fn wait_ratio(&self, technique: &str, rival: &str) -> Option<Ratio> {
        let pairs = self.scores(technique).iter().zip(self.scores(rival));
        let waits = pairs.filter_map(|(own, other)| Some((1.0 - (*own)?, 1.0 - (*other)?)));
        Ratio::of(&waits.collect::<Vec<_>>())
    }

    /// Friedman's test of `techniques`, on the units where all of them have a score.
    pub fn friedman(&self, techniques: &[impl AsRef<str>]) -> Option<Friedman> {
        let rows: Vec<_> = techniques.iter().map(|name| self.scores(name.as_ref())).collect();
        let mut complete_units = Vec::new();
        for unit in 0..self.units.len() {
            let scores: Option<Vec<f64>> =
                rows.iter().map(|row| row.get(unit)?.map(rounded)).collect();
            complete_units.extend(scores);
        }
        friedman(&complete_units)
    }

    /// `technique` against every other, if it has a score.
    pub fn ranking(&self, technique: &str) -> Option<Ranking> {
        self.row_of(technique)?;
        let contenders = self.techniques.iter().filter(|name| *name != YARDSTICK);
        let rivals = contenders.clone().filter(|name| *name != technique);
        let mut leads: Vec<Lead> = rivals.filter_map(|it| self.lead(technique, it)).collect();
        let p_values: Vec<f64> = leads.iter().map(|lead| lead.paired.wilcoxon.p).collect();
        leads.iter_mut().zip(holm(&p_values)).for_each(|(lead, p)| lead.corrected_p = p);
        // The most lopsided result on n units has the chance 2 / 2^n.
        let least_p: Vec<f64> =
            leads.iter().map(|lead| (1.0 - lead.paired.units as f64).exp2()).collect();
        for (lead, p) in leads.iter_mut().zip(holm(&least_p)) {
            lead.too_few_units = p >= ALPHA && !lead.is_significant();
        }
        leads.sort_by(|a, b| a.paired.difference.total_cmp(&b.paired.difference));

        let complete = contenders.filter(|name| self.is_complete(name));
        let ranked: Vec<String> = complete.cloned().collect();
        Some(Ranking {
            technique: technique.into(),
            leads,
            friedman: self.friedman(&ranked),
            ranked,
        })
    }

    fn lead(&self, technique: &str, rival: &str) -> Option<Lead> {
        let pairs = self.scores(technique).iter().zip(self.scores(rival));
        let rival_mean = mean(pairs.filter_map(|(own, other)| own.and(*other)))?;
        let paired = self.paired(technique, rival)?;
        let corrected_p = paired.wilcoxon.p;
        Some(Lead { rival: rival.into(), rival_mean, paired, corrected_p, too_few_units: false })
    }

    fn row_of(&self, technique: &str) -> Option<usize> {
        self.techniques.iter().position(|name| name == technique)
    }
}

/// Sums that are equal on paper must tie, and not win by their last digit.
pub(crate) fn rounded(score: f64) -> f64 {
    (score * 1e12).round() / 1e12
}
