//! Stand-ins for the papers' subjects, whose data is not public in full.
//!
//! Their sizes are the papers'. Their rates are fitted to public measurements of the same or similar
//! programs, and never to the papers' conclusions.

mod bash;
mod ids;
mod space;
mod tree;

use prio_core::Subject;

/// A simulated subject. Each is one fixed data set, whatever the seed of a study on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simulation {
    /// The 2001 paper's: 136 functions, 50 branch-adequate suites of 148 to 166 tests, and ten
    /// versions with 33 faults.
    Space,
    /// The 2002 paper's: 1,168 tests, and the nine versions of its Table 1.
    Bash,
}

impl Simulation {
    /// Every simulated subject.
    pub const ALL: &[Self] = &[Self::Space, Self::Bash];

    /// `space` or `bash`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Space => "space",
            Self::Bash => "bash",
        }
    }

    /// Makes the data.
    pub fn subject(self) -> Subject {
        let subject = match self {
            Self::Space => space::subject(),
            Self::Bash => bash::subject(),
        };
        subject.expect("a simulation's parts fit together").simulated()
    }
}
