use super::measure::Measure;
use crate::Scoreboard;

/// What a [`RealStudy`](super::RealStudy) measured on one subject.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct RealScores {
    /// How many different faults the scored versions have, of those that a test detects.
    pub faults: usize,
    /// How many tests the largest suite has.
    pub tests: usize,
    /// In how many versions the detected faults differ in severity. In the others, severities change
    /// no score.
    pub mixed_versions: usize,
    /// A sentence for each thing that was left out or made up.
    pub notes: Vec<String>,
    /// One for each of [`Measure::ALL`].
    pub(super) boards: Vec<Scoreboard>,
}

impl RealScores {
    /// Each technique's mean over the shuffles, on each version that allows `measure`.
    pub fn board(&self, measure: Measure) -> &Scoreboard {
        let at = Measure::ALL.iter().position(|&it| it == measure);
        &self.boards[at.expect("every measure is listed")]
    }
}
