/// How a subject's faults came about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultOrigin {
    /// The program's developers made them by mistake.
    Real,
    /// People or a tool put them into the real program on purpose.
    Seeded,
    /// They are drawn at random, as the program is.
    Simulated,
}

impl FaultOrigin {
    /// Every origin.
    pub const ALL: &[Self] = &[Self::Real, Self::Seeded, Self::Simulated];

    /// `real`, `seeded` or `simulated`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Real => "real",
            Self::Seeded => "seeded",
            Self::Simulated => "simulated",
        }
    }
}

/// Where a subject's data comes from, for its reports to say.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Provenance {
    /// How the faults came about, if the subject says.
    pub faults: Option<FaultOrigin>,
    /// The year of the paper whose own program this is: 2001 or 2002.
    pub paper: Option<u16>,
    /// The techniques that were fixed before this subject was measured, and so not tuned on it.
    pub held_out: Vec<String>,
    /// Sentences on what was made or measured anew, and is not the original.
    pub regenerated: Vec<String>,
    /// Sentences on whatever else a reader should know, such as whom to credit.
    pub notes: Vec<String>,
}
