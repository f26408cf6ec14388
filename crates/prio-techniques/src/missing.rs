use prio_core::{Coverage, Evidence, Level};

/// What a technique needs and the evidence lacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MissingEvidence {
    /// Coverage at this level.
    #[error("needs {0} coverage")]
    Coverage(Level),
    /// A fault index, or code metrics to derive it from.
    #[error("needs a fault index or code metrics")]
    FaultIndex,
    /// The change.
    #[error("needs to know what changed")]
    Change,
    /// The tests' track records.
    #[error("needs a history of runs")]
    History,
    /// Coverage at any level.
    #[error("needs coverage")]
    AnyCoverage,
    /// The function that each element of this level lies in.
    #[error("needs to know which function each {0} lies in")]
    Functions(Level),
    /// Names that hold words.
    #[error("needs the names of tests")]
    Names,
}

pub(crate) fn coverage(evidence: &Evidence, level: Level) -> Result<&Coverage, MissingEvidence> {
    evidence.coverage(level).ok_or(MissingEvidence::Coverage(level))
}

pub(crate) fn finest_coverage(evidence: &Evidence) -> Result<(Level, &Coverage), MissingEvidence> {
    let level = evidence.finest_level().ok_or(MissingEvidence::AnyCoverage)?;
    Ok((level, coverage(evidence, level)?))
}
